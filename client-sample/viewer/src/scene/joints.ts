import { Color, Vector3 } from "three";
import type { Received, Replica } from "tumble-client";

import type { Batches } from "./batches.js";
import { localBoundsOf } from "./obstacles.js";
import { poseOf } from "./poses.js";
import { ball, box, cylinder, rodBetween, sphereAt, vector } from "./shapes.js";

const jointColour = new Color("#ffb454");

export function drawRod(batches: Batches, from: Vector3, to: Vector3, radius: number, colour = jointColour): void {
  if (from.distanceTo(to) >= radius) batches.of(cylinder, "smooth").add(rodBetween(from, to, radius), colour);
}

export function drawJoint(batches: Batches, joint: Received.JointInfo, world: Replica): void {
  const [a, b] = [world.bodies.get(joint.a), world.bodies.get(joint.b)];
  if (!a?.enabled || (!b?.enabled && joint.b !== 0n)) return;
  const anchorA = vector(joint.anchor_a).applyMatrix4(poseOf(a));
  const anchorB = b ? vector(joint.anchor_b).applyMatrix4(poseOf(b)) : vector(joint.anchor_b);
  const size = localBoundsOf(a).getSize(new Vector3());
  const radius = Math.min(0.06 * size.length(), 0.1);
  // The flat camera would not see a joint that lies inside its bodies.
  if (world.settings.dimensions === 2) anchorA.z = anchorB.z = size.z;

  const knob = joint.kind === "generic" ? batches.of(box) : batches.of(ball, "smooth");
  const drawKnob = (centre: Vector3): void => knob.add(sphereAt(centre, radius), jointColour);
  drawRod(batches, anchorA, anchorB, 0.35 * radius);
  drawKnob(anchorB);
  if (joint.kind === "distance") return drawKnob(anchorA);
  drawRod(batches, vector(a.drawn.position), anchorA, 0.35 * radius);
  if (b && b.motion !== "static") drawRod(batches, vector(b.drawn.position), anchorB, 0.35 * radius);
  if (joint.kind === "hinge" || joint.kind === "slider" || joint.kind === "generic") {
    const axis = vector(joint.axis_a).transformDirection(poseOf(a)).multiplyScalar(4 * radius);
    drawRod(batches, anchorA.clone().sub(axis), anchorA.clone().add(axis), 0.7 * radius);
  }
}
