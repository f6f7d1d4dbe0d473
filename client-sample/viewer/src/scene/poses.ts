import { Matrix4, Quaternion, Vector3 } from "three";
import type { Body } from "tumble-client";

import { vector } from "./shapes.js";

const turn = new Quaternion();

/** The transform from a body's frame to the world's, as the body is drawn. */
export function poseOf({ drawn }: Body, out = new Matrix4()): Matrix4 {
  return out.makeRotationFromQuaternion(turn.fromArray(drawn.rotation)).setPosition(...drawn.position);
}

/** The way that a body points: along a vehicle's `forward`, and otherwise along its -Z. */
export function noseOf({ traits, drawn }: Body): Vector3 {
  return vector(traits?.vehicle?.forward ?? [0, 0, -1]).normalize().applyQuaternion(turn.fromArray(drawn.rotation));
}

/** The turn about Y that takes -Z toward a direction. */
export const yawOf = ({ x, z }: Vector3): number => Math.atan2(-x, -z);

/** Moves an angle a share of the way to another, the short way round. */
export function turnToward(from: number, to: number, share: number): number {
  return from + share * Math.atan2(Math.sin(to - from), Math.cos(to - from));
}

/** The share of a gap that closes in this time, if the gap falls to 1/e in `lag`. */
export const easing = (seconds: number, lag: number): number => 1 - Math.exp(-seconds / lag);
