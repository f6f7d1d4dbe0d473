import { Plane, Vector3, type Ray } from "three";
import type { Body } from "tumble-client";

import type { Context } from "../context.js";
import { vector } from "../scene/shapes.js";
import { showError } from "../ui/notice.js";

const pullsPerSecond = 30;
/** m/s^2 */
const maxAcceleration = 50;

/** Pulls a body toward the pointer with forces, as a damped spring would, so the world can still stop it. */
export class Drag {
  private readonly plane = new Plane();
  private readonly target: Vector3;
  /** From the body's origin to where it was gripped. */
  private readonly grip: Vector3;
  private readonly timer = setInterval(() => this.pull(), 1000 / pullsPerSecond);
  private lastPull = performance.now();

  constructor(
    private readonly context: Context,
    private readonly body: Body,
    point: Vector3,
  ) {
    this.target = point.clone();
    this.grip = point.clone().sub(vector(body.drawn.position));
    this.plane.setFromNormalAndCoplanarPoint(context.stage.cameras.camera.getWorldDirection(new Vector3()), point);
  }

  aim(ray: Ray): void {
    ray.intersectPlane(this.plane, this.target);
  }

  release(): void {
    clearInterval(this.timer);
    this.context.stage.tether = undefined;
    this.context.stage.invalidate();
  }

  private pull(): void {
    const { client, stage } = this.context;
    const { body } = this;
    if (client.world?.bodies.get(body.id) !== body) return this.release();
    stage.tether = { body, end: this.target };
    stage.invalidate();

    // Each force lasts as long as the wait since the last, so that they neither overlap nor leave a pause.
    const { tick_rate: tickRate, gravity } = client.world.settings;
    const now = performance.now();
    const ticks = Math.round(((now - this.lastPull) * tickRate) / 1000);
    if (ticks < 1 || client.status.state !== "connected") return;
    this.lastPull = Math.max(this.lastPull + (1000 * ticks) / tickRate, now - 1000 / tickRate);
    const lasting = Math.min(ticks, Math.ceil(tickRate / 4));

    // The force is computed from an old state, so the spring's period must be long beside that lag to stay stable.
    const lag = client.roundTrip / 1000 + 1 / client.world.info.snapshot_rate + lasting / tickRate;
    const frequency = Math.min(6, 0.4 / lag);
    const acceleration = this.target.clone().sub(this.grip).sub(vector(body.state.position));
    acceleration.multiplyScalar(frequency ** 2).addScaledVector(vector(body.state.velocity), -1.7 * frequency);
    acceleration.sub(vector(gravity)).clampLength(0, maxAcceleration);
    const force = acceleration.multiplyScalar(body.mass).toArray();
    client.command({ type: "force", body: body.id, force, ticks: lasting }).catch((error: unknown) => {
      this.release();
      showError(error);
    });
  }
}
