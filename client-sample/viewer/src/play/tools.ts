import { Ray } from "three";

import type { Context } from "../context.js";
import { up, vector } from "../scene/shapes.js";
import type { Pick } from "../scene/stage.js";
import { byId, setPressed } from "../ui/dom.js";
import { showError } from "../ui/notice.js";
import { CharacterController } from "./character_controller.js";
import { Drag } from "./drag.js";
import { bodyAt, shapes, shot, type ShapeName } from "./prefabs.js";

const hints = {
  drag: "Drag a body to pull it, or click it to inspect it",
  shoot: "Click to shoot a ball",
  spawn: "Click to drop a body",
};
type Tool = keyof typeof hints;

/** A press that moves further, in CSS pixels, is not a click. */
const clickSlop = 5;
/** m/s */
const shotSpeed = 30;
/** m */
const maxShotRange = 14;
/** How many of the user's balls stay in the world. The oldest is despawned first. */
const maxShots = 12;

/** The toolbar, and what the pointer does in the world. */
export class Tools {
  private tool: Tool = "drag";
  private readonly buttons = [...document.querySelectorAll<HTMLElement>("[data-tool]")];
  private readonly shapeList = byId<HTMLSelectElement>("shapes");
  private readonly character: CharacterController;
  private press?: { event: PointerEvent; pick: Pick; moved: boolean; drag?: Drag };
  private shots: bigint[] = [];

  constructor(private readonly context: Context) {
    const { stage } = context;
    this.character = new CharacterController(context, () => this.show());
    for (const button of this.buttons) button.addEventListener("click", () => this.choose(button.dataset.tool as Tool));
    this.shapeList.append(...Object.keys(shapes).map((name) => new Option(name)));
    this.shapeList.addEventListener("change", () => this.choose("spawn"));
    byId("follow").addEventListener("click", () => this.toggleFollowing());
    byId("fit").addEventListener("click", () => {
      stage.followed = undefined;
      stage.fit();
    });
    // Listens in the capture phase, to run before the camera's controls.
    stage.canvas.addEventListener("pointerdown", (event) => this.down(event), { capture: true });
    addEventListener("pointermove", (event) => this.move(event));
    addEventListener("pointerup", (event) => this.up(event));
    addEventListener("pointercancel", (event) => this.up(event));
    this.show();
  }

  private show(): void {
    for (const button of this.buttons) setPressed(button, button.dataset.tool === this.tool);
    setPressed(byId("follow"), this.context.stage.followed !== undefined);
    byId("hint").textContent = this.character.hint ?? hints[this.tool];
  }

  /** Call it several times a second. */
  update(): void {
    this.character.update();
    this.show();
  }

  private choose(tool: Tool): void {
    this.tool = tool;
    this.show();
  }

  private toggleFollowing(): void {
    const { stage } = this.context;
    if (!stage.followed && !stage.selected) showError("Click a body first, and the camera will follow it.");
    stage.followed = stage.followed ? undefined : stage.selected;
    this.show();
  }

  private down(event: PointerEvent): void {
    if (event.button !== 0 || !event.isPrimary) return;
    this.press?.drag?.release();
    this.press = { event, pick: this.context.stage.pick(event), moved: false };
    if (this.grips(this.press.pick)) event.stopImmediatePropagation();
  }

  private grips({ body }: Pick): boolean {
    return this.tool === "drag" && body?.motion === "dynamic";
  }

  private move(event: PointerEvent): void {
    const { press } = this;
    if (event.pointerId !== press?.event.pointerId) return;
    press.moved ||= Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > clickSlop;
    if (!press.moved || !this.grips(press.pick)) return;
    press.drag ??= new Drag(this.context, press.pick.body!, press.pick.point);
    press.drag.aim(this.context.stage.pointerRay(event).ray);
  }

  private up(event: PointerEvent): void {
    const { press } = this;
    if (event.pointerId !== press?.event.pointerId) return;
    this.press = undefined;
    press.drag?.release();
    if (!press.moved && event.type === "pointerup") this.click(press.pick).catch(showError);
  }

  private async click(pick: Pick): Promise<void> {
    const { client, stage } = this.context;
    if (this.tool === "shoot") return this.shoot(pick);
    if (this.tool === "spawn") {
      await client.spawn(bodyAt(this.shapeList.value as ShapeName, pick.point.toArray(), stage.cameras.isFlat));
      return;
    }
    stage.selected = pick.body?.shape?.type === "plane" ? undefined : pick.body;
    stage.invalidate();
  }

  /** The ball starts a little way from its target, and inside any walls, on an arc that ends there. */
  private async shoot({ ray, point }: Pick): Promise<void> {
    const { client, stage } = this.context;
    const { world } = client;
    if (!world) return;
    const back = stage.cameras.isFlat ? vector([-1, 0, 0]).addScaledVector(up, 0.3) : ray.direction.clone().negate();
    const clearance = stage.clearanceAlong(new Ray(point, back.normalize())) - 0.5;
    const range = Math.min(clearance, ray.origin.distanceTo(point), maxShotRange);
    const start = point.clone().addScaledVector(back, range);
    const speed = Math.min(shotSpeed, 0.9 * world.settings.max_speed);
    const velocity = back.multiplyScalar(-speed).addScaledVector(vector(world.settings.gravity), -range / speed / 2);
    const id = await client.spawn(shot(start.toArray(), velocity.toArray()));
    this.shots = [...this.shots.filter((old) => world.bodies.get(old)?.owner === client.player), id];
    if (this.shots.length > maxShots) await client.command({ type: "despawn", body: this.shots.shift() });
  }
}
