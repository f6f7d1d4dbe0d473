import type { Quat, Vec3 } from "../body.js";
import { clamp, divided, largestOf, multiply } from "./arithmetic.js";
import { blankState, complete, maxPosition, maxRate, type Format, type PackedState } from "./state.js";

const unit = 2 ** 20;
const { floor } = Math;

function squareOf(v: Quat): number {
  return floor((v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) / unit);
}

/** One step of the series for sine or cosine. */
function term(square: number, inner: number, divisor: number): number {
  return unit - floor(floor((square * inner) / unit) / divisor);
}

/**
 * Extrapolates a body from two baseline states, for delta compression. It predicts zeros until from() is called. One
 * object is reused for every body, and each triple that it returns is overwritten by the next call.
 */
export class Prediction {
  private base = blankState(0n);
  private older = this.base;
  private age = 0;
  private gap = 0;
  /** age / gap, in 2^-16. */
  private ratio = 0;
  private readonly triple: Vec3 = [0, 0, 0];
  private readonly turn: Quat = [0, 0, 0, 1];
  /** In 2^-24 of a component's step. */
  private readonly quaternion: Quat = [0, 0, 0, 1];

  constructor(private readonly format: Format) {}

  /** `base` is `age` ticks old, and `older` is from `gap` ticks before that. */
  from(base: PackedState, age: number, older: PackedState, gap: number): void {
    this.base = base;
    this.older = older;
    this.age = age;
    this.gap = gap;
    this.ratio = gap > 0 ? floor((age * 65536) / gap) : 0;
    const rotation = this.fullQuaternion(base);
    const inverse = this.fullQuaternion(older);
    for (let i = 0; i < 3; i++) inverse[i] = -inverse[i];
    multiply(rotation, inverse, this.turn);
    this.stretchTurn();
    multiply(this.turn, rotation, this.quaternion);
  }

  /** `falling` is 1 or 0. */
  position(falling: number): Vec3 {
    const { base, older, age, triple } = this;
    for (let i = 0; i < 3; i++) {
      const drift = (base.position[i] - older.position[i]) * this.ratio;
      const fall = falling * this.format.fall[i] * age * (age + this.gap);
      triple[i] = clamp(base.position[i] + divided(drift + fall, 65536), maxPosition);
    }
    return triple;
  }

  velocity(falling: number): Vec3 {
    for (let i = 0; i < 3; i++) {
      this.triple[i] = clamp(this.base.velocity[i] + divided(falling * this.format.fall[i] * this.age, 4096), maxRate);
    }
    return this.triple;
  }

  /** The quaternion's largest component: the first, if several are equal. */
  get largest(): number {
    return largestOf(this.quaternion);
  }

  /** The components other than `largest`, with that one made positive. */
  rotation(largest: number): Vec3 {
    const sign = this.quaternion[largest] < 0 ? -1 : 1;
    for (let i = 0; i < 3; i++) {
      const component = sign * this.quaternion[i < largest ? i : i + 1];
      this.triple[i] = clamp(divided(component, 2 ** 24), this.format.maxComponent);
    }
    return this.triple;
  }

  /** The state's full quaternion, in sixteenths of a component's step. */
  private fullQuaternion(state: PackedState): Quat {
    const quaternion = complete(state, 16, 512 * this.format.maxComponent * this.format.maxComponent);
    quaternion[state.largest] = floor(quaternion[state.largest]);
    return quaternion;
  }

  /** Multiplies the turn's angle by the ratio, and leaves it in 2^-20. */
  private stretchTurn(): void {
    const { turn, ratio } = this;
    const scale = floor(2 ** 40 / (this.format.maxComponent * this.format.maxComponent)) * (turn[3] < 0 ? -1 : 1);
    for (let i = 0; i < 3; i++) turn[i] = floor((turn[i] * scale) / 2 ** 29);
    const arcsine = unit + floor(squareOf(turn) / 6);
    for (let i = 0; i < 3; i++) turn[i] = clamp(floor((floor((turn[i] * arcsine) / unit) * ratio) / 65536), 1.5 * unit);
    const square = squareOf(turn);
    const sine = term(square, term(square, term(square, unit, 42), 20), 6);
    for (let i = 0; i < 3; i++) turn[i] = floor((turn[i] * sine) / unit);
    turn[3] = term(square, term(square, term(square, unit, 30), 12), 2);
  }
}
