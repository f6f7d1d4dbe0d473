/** States in whole numbers, as docs/packed-v1.md defines them. */

import type { BodyState, Quat, Vec3 } from "../body.js";
import type { Received } from "../wire/messages.js";
import { mix } from "./arithmetic.js";
import type { BaselineState } from "./baselines.js";

export const maxPosition = 2 ** 30 - 1;
export const maxRate = 2 ** 24 - 1;

export interface PackedState extends BaselineState {
  generation: number;
  position: Vec3;
  velocity: Vec3;
  /** The quaternion without its largest component. */
  rotation: Vec3;
  spin: Vec3;
  largest: number;
  still: boolean;
  asleep: boolean;
  grounded: boolean;
}

export const zero: Vec3 = [0, 0, 0];

/** What a body with no baseline is predicted to be. */
export function blankState(id: bigint): PackedState {
  return {
    id,
    slot: Number(id & 0xffffffffn),
    generation: Number(id >> 32n),
    position: zero,
    velocity: zero,
    rotation: zero,
    spin: zero,
    largest: 3,
    still: false,
    asleep: false,
    grounded: false,
    kept: true,
  };
}

/** The quantisation settings that the server gave on joining. */
export class Format {
  readonly maxComponent: number;
  readonly fall: number[];
  readonly velocities: boolean;
  readonly step: number;
  readonly velocityStep: number;
  readonly spinStep: number;
  private readonly componentStep: number;

  constructor({ fall, velocities }: Received.Joined, settings: Received.WorldSettings) {
    this.fall = fall;
    this.velocities = velocities;
    const componentBits = (settings.rotation_bits - 2) / 3;
    this.maxComponent = 2 ** (componentBits - 1) - 1;
    this.step = settings.position_precision;
    this.velocityStep = (this.step * settings.tick_rate) / 8;
    this.spinStep = settings.tick_rate / 2 ** (componentBits + 3);
    this.componentStep = 1 / (Math.SQRT2 * this.maxComponent);
  }

  /** Converts a quantised state to the world's units. */
  restore(state: PackedState, tick: number): BodyState {
    return {
      tick,
      position: scaled(state.position, this.step),
      rotation: complete(state, this.componentStep, 1),
      velocity: scaled(state.velocity, this.velocityStep),
      angular_velocity: scaled(state.spin, this.spinStep),
      asleep: state.asleep,
      grounded: state.grounded,
    };
  }
}

function scaled(triple: Vec3, factor: number): Vec3 {
  return [triple[0] * factor, triple[1] * factor, triple[2] * factor];
}

/** The whole quaternion, from its smaller components times `factor` and the square of its length. */
export function complete({ rotation, largest }: PackedState, factor: number, square: number): Quat {
  const a = rotation[0] * factor;
  const b = rotation[1] * factor;
  const c = rotation[2] * factor;
  const d = Math.sqrt(Math.max(square - a * a - b * b - c * c, 0));
  return largest === 0 ? [d, a, b, c] : largest === 1 ? [a, d, b, c] : largest === 2 ? [a, b, d, c] : [a, b, c, d];
}

/** A signed 32-bit number, whose sums wrap as the unsigned ones do. */
export function checksumOf(state: PackedState): number {
  let hash = mix(state.slot, state.generation);
  for (let i = 0; i < 3; i++) hash = mix(hash, state.position[i]);
  for (let i = 0; i < 3; i++) hash = mix(hash, state.rotation[i]);
  return mix(hash, state.largest + (state.asleep ? 4 : 0) + (state.grounded ? 8 : 0));
}
