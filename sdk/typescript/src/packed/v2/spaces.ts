/** Positions and rotations in whole numbers, as docs/packed.md defines them. */

import type { Quat, Vec3 } from "../../body.js";
import { clamp, divided, largestOf, multiply } from "../arithmetic.js";
import { maxPosition } from "../state.js";

const { abs, floor, trunc } = Math;
const unit = 2 ** 24;
const tanOfEighthPi = 6_949_350;
const halfPi = 26_353_589;

export function byAxis<T>(component: (axis: number) => T): [T, T, T] {
  return [component(0), component(1), component(2)];
}

/** How many bits a magnitude takes. */
export function widthOf(value: number): number {
  const size = abs(value);
  return size < 2 ** 32 ? 32 - Math.clz32(size) : 64 - Math.clz32(size / 2 ** 32);
}

export function longest(v: Vec3): number {
  return Math.max(abs(v[0]), abs(v[1]), abs(v[2]));
}

/** A body moves in two spaces, which are coded alike. Displacements and coordinates are in 256ths of a step. */
export interface Space<Point> {
  /** 0 for positions and 1 for rotations. */
  readonly index: number;
  /** The most whole steps that a coordinate may have. */
  readonly limit: number;
  /** A velocity's or a spin's unit, in 256ths of a step a tick. */
  readonly rateUnit: number;
  point(steps: Vec3, largest: number): Point;
  coordinates(point: Point, largest: number): Vec3;
  moved(from: Point, by: Vec3): Point;
  between(from: Point, to: Point): Vec3;
}

export const positions: Space<Vec3> = {
  index: 0,
  limit: maxPosition,
  rateUnit: 32,
  point: (steps) => byAxis((i) => 256 * steps[i]),
  coordinates: (point) => point,
  moved: (from, by) => byAxis((i) => clamp(from[i] + by[i], 256 * maxPosition)),
  between: (from, to) => byAxis((i) => clamp(to[i] - from[i], 2 ** 29)),
};

/** A point is a quaternion, in which 2^24 stands for 1. */
export class Rotations implements Space<Quat> {
  readonly index = 1;
  readonly rateUnit = 4;
  readonly limit: number;
  /** 2 to the power of the bits in a component. */
  private readonly range: number;

  constructor(maxComponent: number) {
    this.limit = floor((577 * maxComponent) / 1024) + 1;
    this.range = 2 * (maxComponent + 1);
  }

  point(steps: Vec3, largest: number): Quat {
    const p = byAxis((i) => trunc((steps[i] * tanOfEighthPi) / this.limit));
    const scale = floor((2 * unit * unit) / (unit + floor((p[0] * p[0] + p[1] * p[1] + p[2] * p[2]) / unit)));
    const q: Quat = [0, 0, 0, 0];
    for (let i = 0; i < 3; i++) q[i < largest ? i : i + 1] = divided(p[i] * scale, unit);
    q[largest] = scale - unit;
    return q;
  }

  coordinates(point: Quat, largest: number): Vec3 {
    const perUnit = floor((this.limit * 2 ** 32) / tanOfEighthPi);
    const scale = floor((perUnit * unit) / (unit + abs(point[largest]))) * (point[largest] < 0 ? -1 : 1);
    return byAxis((i) => divided(point[i < largest ? i : i + 1] * scale, unit));
  }

  moved(from: Quat, by: Vec3): Quat {
    const [x, y, z] = byAxis((i) => clamp(by[i], 2 ** 25));
    const length = floor(Math.sqrt(x * x + y * y + z * z));
    if (length === 0) return from;
    const angle = (((length * 2 ** 18) / this.range + halfPi) % (2 * halfPi)) - halfPi;
    const square = floor((angle * angle) / unit);
    const term = (inner: number, divisor: number): number => unit - trunc(floor((square * inner) / unit) / divisor);
    const sine = trunc((angle * term(term(term(term(unit, 72), 42), 20), 6)) / length);
    const cosine = term(term(term(term(unit, 56), 30), 12), 2);
    const q = multiply([divided(x * sine, unit), divided(y * sine, unit), divided(z * sine, unit), cosine], from);
    for (let i = 0; i < 4; i++) q[i] = divided(q[i], unit);
    return q;
  }

  between(from: Quat, to: Quat): Vec3 {
    const turn = multiply(to, [-from[0], -from[1], -from[2], from[3]]);
    const w = floor(abs(turn[3]) / unit);
    const scale = floor(((19 * unit + 11 * w) * unit) / (3 * floor(((unit + w) * (4 * unit + w)) / unit)));
    return byAxis((i) => divided(divided(turn[i], unit) * (turn[3] < 0 ? -scale : scale), 2 ** 42 / this.range));
  }

  /** The indices of the two greatest magnitudes, and the width of their difference. */
  ranking(point: Quat): { first: number; second: number; lead: number } {
    const first = largestOf(point);
    const rest: Quat = [...point];
    rest[first] = 0;
    const second = largestOf(rest);
    return { first, second, lead: widthOf(floor(((abs(point[first]) - abs(rest[second])) * this.range) / 2 ** 25)) };
  }
}
