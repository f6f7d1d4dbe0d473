import { Color, Matrix4, Quaternion, Vector3 } from "three";
import type { Body } from "tumble-client";

import type { Batches } from "./batches.js";
import { cylinder, up, vector } from "./shapes.js";

const tyreColour = new Color("#1b1e26");
const skidColour = new Color("#ff5a36");
const hubColour = new Color("#dfe5f2");

/** The slips, in m/s, at which a tyre starts to glow and glows most. */
const minSkid = 1.5;
const maxSkid = 10;

/** `pose` is the body's. The hub's stripe shows the spin. */
export function drawWheels(batches: Batches, body: Body, pose: Matrix4): void {
  const vehicle = body.traits?.vehicle;
  if (!vehicle) return;
  const left = up.clone().cross(vector(vehicle.forward ?? [0, 0, -1])).normalize();
  const onAxle = new Quaternion().setFromUnitVectors(up, left);
  body.drawnWheels.forEach(({ travel, steer, angle, slip, grounded }, i) => {
    const { position, radius, width = 0.6 * radius } = vehicle.wheels[i];
    const centre = vector(position).addScaledVector(up, travel);
    const turn = new Quaternion().setFromAxisAngle(up, steer);
    turn.multiply(new Quaternion().setFromAxisAngle(left, angle)).multiply(onAxle);
    const disc = (across: number, along: number): Matrix4 =>
      new Matrix4().compose(centre, turn, new Vector3(across, along, across)).premultiply(pose);
    const skid = grounded ? Math.min(Math.max((slip - minSkid) / (maxSkid - minSkid), 0), 1) : 0;
    batches.of(cylinder, "smooth").add(disc(radius, width / 2), tyreColour.clone().lerp(skidColour, skid / 2), body);
    batches.of(cylinder).add(disc(0.62 * radius, 0.54 * width), hubColour, body);
  });
}
