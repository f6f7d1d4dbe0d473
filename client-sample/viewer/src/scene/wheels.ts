import { Color, Matrix4, Quaternion, Vector3 } from "three";
import type { Body, Received } from "tumble-client";

import type { Batches } from "./batches.js";
import { cylinder, up, vector } from "./shapes.js";

const tyreColour = new Color("#1b1e26");
const skidColour = new Color("#ff5a36");
const hubColour = new Color("#dfe5f2");

/** The slips, in m/s, at which a tyre starts to glow and glows most. */
const minSkid = 1.5;
const maxSkid = 10;

function axleOf(vehicle: Received.Vehicle): Vector3 {
  return up.clone().cross(vector(vehicle.forward ?? [0, 0, -1])).normalize();
}

/** Puts what is centred on the origin where a wheel is, steered and rolled. Undefined if the body lacks that wheel. */
export function wheelPose({ traits, drawnWheels }: Body, index: number): Matrix4 | undefined {
  if (!traits?.vehicle || index >= drawnWheels.length) return undefined;
  const { travel, steer, angle } = drawnWheels[index];
  const centre = vector(traits.vehicle.wheels[index].position).addScaledVector(up, travel);
  const roll = new Matrix4().makeRotationAxis(axleOf(traits.vehicle), angle);
  return new Matrix4().makeRotationY(steer).multiply(roll).setPosition(centre);
}

/** `pose` is the body's. The hub's stripe shows the spin. */
export function drawWheels(batches: Batches, body: Body, pose: Matrix4): void {
  const vehicle = body.traits?.vehicle;
  if (!vehicle) return;
  const onAxle = new Matrix4().makeRotationFromQuaternion(new Quaternion().setFromUnitVectors(up, axleOf(vehicle)));
  body.drawnWheels.forEach(({ slip, grounded }, i) => {
    const { radius, width = 0.6 * radius } = vehicle.wheels[i];
    const frame = wheelPose(body, i)!.multiply(onAxle).premultiply(pose);
    const disc = (across: number, along: number): Matrix4 => frame.clone().scale(new Vector3(across, along, across));
    const skid = grounded ? Math.min(Math.max((slip - minSkid) / (maxSkid - minSkid), 0), 1) : 0;
    batches.of(cylinder, "smooth").add(disc(radius, width / 2), tyreColour.clone().lerp(skidColour, skid / 2), body);
    batches.of(cylinder).add(disc(0.62 * radius, 0.54 * width), hubColour, body);
  });
}
