import { Ray } from "three";
import type { Body, Replica } from "tumble-client";

import type { Context } from "../context.js";
import { up, vector } from "../scene/shapes.js";
import type { Pick } from "../scene/stage.js";
import { showError } from "../ui/notice.js";
import { Drag } from "./drag.js";
import { bodyAt, shot } from "./prefabs.js";
import type { Tools } from "./tools.js";

/** A press that moves further, in CSS pixels, is not a click. */
const clickSlop = 5;
/** m/s */
const shotSpeed = 30;
/** m */
const maxShotRange = 14;
/** How many of the user's balls stay in the world. The oldest is despawned first. */
const maxShots = 12;

interface Press {
  first: PointerEvent;
  latest: PointerEvent;
  pick: Pick;
  moved: boolean;
  /** The body that moving pulls, in place of turning the camera. */
  gripped?: Body;
  drag?: Drag;
}

/** What the mouse or a finger does in one world, until `signal` says that the world is left. */
export class PointerTools {
  private press?: Press;
  private shots: bigint[] = [];

  constructor(
    private readonly context: Context,
    private readonly world: Replica,
    private readonly tools: Tools,
    private readonly signal: AbortSignal,
  ) {
    // Listens in the capture phase, to run before the camera's controls.
    context.stage.canvas.addEventListener("pointerdown", (event) => this.down(event), { capture: true, signal });
    addEventListener("pointermove", (event) => this.move(event), { signal });
    addEventListener("pointerup", (event) => this.up(event), { signal });
    addEventListener("pointercancel", (event) => this.up(event), { signal });
    signal.addEventListener("abort", () => this.release());
  }

  private down(event: PointerEvent): void {
    if (!event.isTrusted) return;
    const { stage } = this.context;
    const before = this.release();
    if (!event.isPrimary) {
      // A second finger makes a pinch, which is the camera's. It has yet to hear of a first finger that gripped.
      if (before?.gripped) stage.canvas.dispatchEvent(new PointerEvent("pointerdown", before.latest));
    } else if (event.button === 0) {
      const pick = stage.pick(event);
      const gripped = pick.body && this.tools.pulls(pick.body) ? pick.body : undefined;
      this.press = { first: event, latest: event, pick, moved: false, gripped };
      if (gripped) event.stopImmediatePropagation();
    }
  }

  private move(event: PointerEvent): void {
    const { press } = this;
    if (event.pointerId !== press?.first.pointerId) return;
    press.latest = event;
    press.moved ||= Math.hypot(event.clientX - press.first.clientX, event.clientY - press.first.clientY) > clickSlop;
    if (!press.moved || !press.gripped) return;
    press.drag ??= new Drag(this.context, press.gripped, press.pick.point);
    press.drag.aim(this.context.stage.pointerRay(event).ray);
  }

  private up(event: PointerEvent): void {
    if (event.pointerId !== this.press?.first.pointerId) return;
    const { moved, pick } = this.release()!;
    if (!moved && event.type === "pointerup") this.click(pick).catch(showError);
  }

  /** Ends the press, and returns it. */
  private release(): Press | undefined {
    const { press } = this;
    this.press = undefined;
    press?.drag?.release();
    return press;
  }

  private async click(pick: Pick): Promise<void> {
    const { client, stage } = this.context;
    const { tool, shape } = this.tools;
    if (tool === "shoot") return this.shoot(pick);
    if (tool === "spawn") {
      await client.spawn(bodyAt(shape, pick.point.toArray(), stage.cameras.isFlat));
      return;
    }
    // The scene's own planes are the background, on which a click clears the selection.
    const { body } = pick;
    const background = body?.shape?.type === "plane" && (body.owner === 0n || body === stage.selected);
    stage.selected = background ? undefined : body;
    stage.invalidate();
  }

  /** The ball starts a little way from its target, and inside any walls, on an arc that ends there. */
  private async shoot({ ray, point }: Pick): Promise<void> {
    const { client, stage } = this.context;
    const { settings, bodies } = this.world;
    const back = stage.cameras.isFlat ? vector([-1, 0, 0]).addScaledVector(up, 0.3) : ray.direction.clone().negate();
    const clearance = stage.clearanceAlong(new Ray(point, back.normalize())) - 0.5;
    const range = Math.min(clearance, ray.origin.distanceTo(point), maxShotRange);
    const start = point.clone().addScaledVector(back, range);
    const speed = Math.min(shotSpeed, 0.9 * settings.max_speed);
    const velocity = back.multiplyScalar(-speed).addScaledVector(vector(settings.gravity), -range / speed / 2);
    const id = await client.spawn(shot(start.toArray(), velocity.toArray()));
    if (this.signal.aborted || !this.tools.permissions.despawn) return;
    this.shots = [...this.shots.filter((old) => bodies.has(old)), id];
    if (this.shots.length > maxShots) await client.command({ type: "despawn", body: this.shots.shift() });
  }
}
