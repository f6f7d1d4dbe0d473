import type { BodyState, Quat, Vec3 } from "../../body.js";
import { divided, mix } from "../arithmetic.js";
import type { BaselineState } from "../baselines.js";
import type { Format as FirstFormat } from "../state.js";
import { byAxis, Rotations } from "./spaces.js";

/** A steady motion that server and client both follow, so that nothing need be sent while the body keeps to it. */
export class Trajectory {
  static readonly maxSpeed = 2 ** 18 - 1;
  static readonly maxAcceleration = 2 ** 13 - 1;
  static readonly maxElapsed = 511;

  /** Half of the whole acceleration, in 2^-17 steps a tick squared. */
  readonly curvature: Vec3;
  /** At its start, in steps in `scale` ticks. */
  speed: Vec3 = [0, 0, 0];

  /** `fall` is given if gravity adds to the acceleration. */
  constructor(readonly scale: number, readonly acceleration: Vec3, readonly fall?: number[]) {
    this.curvature = byAxis((i) => (acceleration[i] * 2 ** 16) / (scale * scale) + 2 * (fall?.[i] ?? 0));
  }

  /** How far it leads in that many ticks from its start, in 256ths of a step. */
  displacement(ticks: number): Vec3 {
    return byAxis((i) => divided(((this.speed[i] * 2 ** 17) / this.scale + this.curvature[i] * ticks) * ticks, 512));
  }

  velocity(ticks: number): Vec3 {
    return byAxis((i) => divided((this.speed[i] * 2 ** 17) / this.scale + 2 * this.curvature[i] * ticks, 512));
  }
}

/** A body's position or its rotation: a point of the grid, or a trajectory that starts at one. */
export interface Track<Point> {
  /** Where the body is. */
  point: Point;
  /** The point of the grid. */
  origin: Point;
  trajectory: Trajectory | undefined;
  /** Ticks since the trajectory's start. */
  elapsed: number;
  /** The velocity or the spin. */
  rate: Vec3;
}

export const Flag = { still: 1, asleep: 2, grounded: 4, notKept: 8 } as const;

export interface PackedState extends BaselineState {
  generation: number;
  /** All but `notKept`. */
  flags: number;
  still: boolean;
  position: Track<Vec3>;
  rotation: Track<Quat>;
}

/** The quantisation settings that the server gave on joining. Only a rotation's step differs from version 1. */
export class Format {
  readonly fall: number[];
  readonly velocities: boolean;
  readonly rotations: Rotations;

  constructor(private readonly first: FirstFormat) {
    this.fall = first.fall;
    this.velocities = first.velocities;
    this.rotations = new Rotations(first.maxComponent);
  }

  /** Converts a quantised state to the world's units. */
  restore({ position, rotation, flags }: PackedState, tick: number): BodyState {
    const { step, velocityStep, spinStep } = this.first;
    const [x, y, z, w] = rotation.point;
    const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    return {
      tick,
      position: byAxis((i) => (position.point[i] / 256) * step),
      rotation: [x * scale, y * scale, z * scale, w * scale],
      velocity: byAxis((i) => position.rate[i] * velocityStep),
      angular_velocity: byAxis((i) => rotation.rate[i] * spinStep),
      asleep: (flags & Flag.asleep) !== 0,
      grounded: (flags & Flag.grounded) !== 0,
    };
  }
}

/** A signed 32-bit number, whose sums wrap as the unsigned ones do. */
export function checksumOf(state: PackedState): number {
  let hash = mix(state.slot, state.generation);
  for (const value of state.position.point) hash = mix(hash, value);
  for (const value of state.rotation.point) hash = mix(hash, value);
  return mix(hash, state.flags & ~Flag.still);
}
