import type { Body } from "tumble-client";

import type { Context } from "../context.js";
import { byId, setPressed, setText } from "../ui/dom.js";
import { showError } from "../ui/notice.js";
import { CharacterController } from "./character_controller.js";
import { noPermissions, type Permissions } from "./permissions.js";
import { isFixed, shapes, type ShapeName } from "./prefabs.js";

const click = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";
const hints = {
  drag: `${click} a body to inspect it, or drag it to pull it`,
  shoot: `${click} to shoot a ball`,
  spawn: `${click} to drop a body`,
};
type Tool = keyof typeof hints;

/** The toolbar. It offers only what the server could accept. */
export class Tools {
  /** What may be done now. */
  permissions = noPermissions;
  private chosen: Tool = "drag";
  private readonly buttons = [...document.querySelectorAll<HTMLButtonElement>("[data-tool]")];
  private readonly shapeList = byId<HTMLSelectElement>("shapes");
  private readonly character: CharacterController;

  constructor(private readonly context: Context) {
    const { stage } = context;
    this.character = new CharacterController(context, () => this.show());
    for (const button of this.buttons) button.addEventListener("click", () => this.choose(button.dataset.tool as Tool));
    this.shapeList.addEventListener("change", () => this.choose("spawn"));
    byId("undo").addEventListener("click", () => {
      context.client.command({ type: "despawn", body: this.newestOwn()?.id }).catch(showError);
    });
    byId("follow").addEventListener("click", () => this.toggleFollowing());
    byId("fit").addEventListener("click", () => {
      stage.followed = undefined;
      stage.fit();
    });
  }

  get tool(): Tool {
    return this.permissions.spawn ? this.chosen : "drag";
  }

  get shape(): ShapeName {
    return this.shapeList.value as ShapeName;
  }

  /** Whether dragging that body would pull it. */
  pulls({ motion, owner }: Body): boolean {
    const ours = owner === 0n || owner === this.context.client.player;
    return this.tool === "drag" && this.permissions.push && motion === "dynamic" && ours;
  }

  /** Call it several times a second. */
  update(permitted: Permissions): void {
    const { client, stage } = this.context;
    const { world, role } = client;
    this.character.update();
    // The chase camera has the pointer to itself.
    const granted = stage.chasing ? noPermissions : permitted;
    // A paused world refuses all but an admin. The tools are only disabled then, so that the toolbar keeps still.
    this.permissions = world?.paused && role !== "admin" ? noPermissions : granted;
    for (const control of [...this.buttons, this.shapeList]) {
      control.hidden = !granted.spawn;
      control.disabled = !this.permissions.spawn;
    }
    byId("walk").hidden = !granted.spawn_character;
    byId("undo").hidden = !granted.spawn || !granted.despawn;
    byId<HTMLButtonElement>("undo").disabled = !this.permissions.despawn || !this.newestOwn();
    this.listShapes(granted);
    this.show();
  }

  private listShapes({ spawn_fixed: fixed }: Permissions): void {
    const names = (Object.keys(shapes) as ShapeName[]).filter((name) => fixed || !isFixed(name));
    if (names.length === this.shapeList.length) return;
    const { shape } = this;
    this.shapeList.replaceChildren(...names.map((name) => new Option(name, name, false, name === shape)));
  }

  private show(): void {
    const { tool, permissions } = this;
    for (const button of this.buttons) setPressed(button, button.dataset.tool === tool);
    setPressed(byId("follow"), this.context.stage.followed !== undefined);
    const hint = tool === "drag" && !permissions.push ? `${click} a body to inspect it` : hints[tool];
    setText(byId("hint"), this.context.client.world ? (this.character.hint ?? hint) : "");
  }

  private choose(tool: Tool): void {
    this.chosen = tool;
    this.show();
  }

  /** The body that Undo removes, which is never the one that the user drives. */
  private newestOwn(): Body | undefined {
    const { client, stage } = this.context;
    const bodies = [...(client.world?.bodies.values() ?? [])];
    return bodies.filter((body) => body.owner === client.player && body !== stage.own).at(-1);
  }

  private toggleFollowing(): void {
    const { stage } = this.context;
    const body = stage.selected ?? stage.own;
    if (!stage.followed && !body) showError(`${click} a body first, and the camera will follow it.`);
    stage.followed = stage.followed ? undefined : body;
    this.show();
  }
}
