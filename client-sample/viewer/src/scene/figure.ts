import { MathUtils, Matrix4, Quaternion, type Box3, type Vector3 } from "three";
import type { Body, BodyState, Replica } from "tumble-client";

import type { Limb } from "./gltf_file.js";
import { localBoundsOf } from "./obstacles.js";
import { easing, noseOf, turnToward, yawOf } from "./poses.js";
import { vector } from "./shapes.js";

/** A capsule that is lower than this share of its model is crouching. */
const crouchShare = 0.85;
/** Slower than this, in m/s, a character keeps facing as it did. */
const minWalkingSpeed = 0.4;
/** Metres from one step of a foot to its next. */
const strideLength = 2.6;
/** Radians. */
const maxSwing = 0.8;

/** A character's level velocity over its ground, so that it does not seem to walk when it is carried. */
function walkOf({ velocity, ground }: BodyState, world: Replica): Vector3 {
  const walk = vector(velocity);
  const carrier = ground === undefined ? undefined : world.bodies.get(ground);
  if (carrier) {
    walk.sub(vector(carrier.state.velocity));
    walk.sub(vector(carrier.traits?.surface_velocity).applyQuaternion(new Quaternion(...carrier.state.rotation)));
  }
  return walk.setY(0);
}

/** How a character carries itself. The engine never turns or bends one, so this follows from how it moves. */
export class Figure {
  /** The way that it faces, as a turn of -Z about Y. */
  yaw: number;
  /** Whether it would look different a moment later, even if its body stood still. */
  animating = false;
  private squash = 1;
  private swing = 0;
  private phase = 0;

  constructor(private readonly body: Body) {
    this.yaw = yawOf(noseOf(body));
  }

  /** Without `facing`, it turns the way that it walks. `model` is the box about its visual. */
  advance(seconds: number, state: BodyState, world: Replica, facing?: Vector3, model?: Box3): void {
    const walk = walkOf(state, world);
    const speed = walk.length();
    const way = facing ?? (speed > minWalkingSpeed ? walk : undefined);
    const yaw = way ? turnToward(this.yaw, yawOf(way), 1) : this.yaw;
    const { min, max } = localBoundsOf(this.body);
    const share = model && !model.isEmpty() ? (max.y - min.y) / (model.max.y - model.min.y) : 1;
    const squash = share < crouchShare ? share : 1;
    const swing = maxSwing * Math.min(speed / 4, 1);
    const step = easing(seconds, 0.07);
    this.animating = Math.abs(yaw - this.yaw) + Math.abs(squash - this.squash) + Math.abs(swing - this.swing) > 0.01;
    this.yaw = MathUtils.lerp(this.yaw, yaw, step);
    this.squash = MathUtils.lerp(this.squash, squash, step);
    this.swing = MathUtils.lerp(this.swing, swing, step);
    if (state.grounded) this.phase += (2 * Math.PI * speed * seconds) / strideLength;
  }

  /** The transform from the frame of its model, whose box is `model`, to the world's. */
  pose(model: Box3, out: Matrix4): Matrix4 {
    const [x, y, z] = this.body.drawn.position;
    // As it crouches, its feet go to the bottom of its capsule, wherever that now is.
    const crouched = Math.min((1 - this.squash) / (1 - crouchShare), 1);
    const rise = crouched > 0 ? crouched * (localBoundsOf(this.body).min.y - this.squash * model.min.y) : 0;
    return out.makeRotationY(this.yaw).scale(vector([1, this.squash, 1])).setPosition(x, y + rise, z);
  }

  /** Puts what is centred on the origin where a leg or an arm is joined, and swings it. */
  limbPose({ kind, index, pivot }: Limb): Matrix4 {
    const sign = (kind === "Leg") === (index % 2 === 0) ? 1 : -1;
    return new Matrix4().makeRotationX(sign * this.swing * Math.sin(this.phase)).setPosition(pivot);
  }
}
