import { BoxGeometry, Color, Matrix4, PlaneGeometry } from "three";
import type { Received } from "tumble-client";

import type { Batches } from "./batches.js";
import { vector, type Model } from "./shapes.js";

const waterColour = new Color("#2a9df4");

/** Each of these models lies within 0 to 1 on every axis. */
const volume: Model = { key: "water", material: "water", make: () => new BoxGeometry().translate(0.5, 0.5, 0.5) };
const surface: Model = {
  key: "surface",
  material: "surface",
  make: () => new PlaneGeometry().rotateX(-Math.PI / 2).translate(0.5, 1, 0.5),
};

export function drawWater(batches: Batches, { min, max }: Received.Water, flat: boolean): void {
  const [low, high] = [vector(min), vector(max)];
  // In 2D the box may have no depth, and its front must cover the bodies in it.
  if (flat) [low.z, high.z] = [-40, 40];
  const matrix = new Matrix4().makeScale(...high.sub(low).toArray()).setPosition(low);
  for (const model of [volume, surface]) batches.of(model).add(matrix, waterColour);
}
