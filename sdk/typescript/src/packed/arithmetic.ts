/** The arithmetic that both versions of the packed encoding use. Every product stays within 53 bits, so is exact. */

import type { Quat } from "../body.js";

export function clamp(value: number, limit: number): number {
  return value < -limit ? -limit : value > limit ? limit : value;
}

/** Divides and rounds to the nearest integer, with halves going up. */
export function divided(value: number, divisor: number): number {
  return Math.floor((value + divisor / 2) / divisor);
}

export function multiply(a: Quat, b: Quat, out: Quat = [0, 0, 0, 0]): Quat {
  out[0] = a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1];
  out[1] = a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0];
  out[2] = a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3];
  out[3] = a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2];
  return out;
}

/** The index of the greatest magnitude: the first, if several are equal. */
export function largestOf(q: Quat): number {
  let largest = 0;
  for (let i = 1; i < 4; i++) if (Math.abs(q[i]) > Math.abs(q[largest])) largest = i;
  return largest;
}

/** One step of a state's checksum. */
export function mix(hash: number, value: number): number {
  return Math.imul(((hash << 13) | (hash >>> 19)) ^ value, 0x9e3779b1);
}
