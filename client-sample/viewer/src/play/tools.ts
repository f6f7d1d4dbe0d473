import type { Body } from "tumble-client";

import type { Context } from "../context.js";
import { byId, setPressed, setText } from "../ui/dom.js";
import { showError } from "../ui/notice.js";
import { CharacterController } from "./character_controller.js";
import { noPermissions, type Permissions } from "./permissions.js";
import { isFixed, shapes, type ShapeName } from "./prefabs.js";

const hints = {
  drag: "Drag a body to pull it, or click it to inspect it",
  shoot: "Click to shoot a ball",
  spawn: "Click to drop a body",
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
  update(granted: Permissions): void {
    const { world, role } = this.context.client;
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
    this.character.update();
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
    const hint = tool === "drag" && !permissions.push ? "Click a body to inspect it" : hints[tool];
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
    if (!stage.followed && !body) showError("Click a body first, and the camera will follow it.");
    stage.followed = stage.followed ? undefined : body;
    this.show();
  }
}
