/** The bodies that the tools make. */

import type { Sent, Vec3 } from "tumble-client";

const around = (count: number, point: (angle: number, i: number) => Vec3): Vec3[] =>
  Array.from({ length: count }, (_, i) => point((2 * Math.PI * i) / count, i));

const weight: Sent.Shape = { type: "sphere", radius: 0.35 };
const hill = [-2, -1, 0, 1, 2];

/** One of each kind of shape. */
export const shapes = {
  Box: { type: "box", half_extents: [0.5, 0.5, 0.5] },
  Sphere: { type: "sphere", radius: 0.5 },
  Capsule: { type: "capsule", start: [-0.45, 0, 0], end: [0.45, 0, 0], radius: 0.35 },
  Cylinder: { type: "cylinder", radius: 0.45, half_height: 0.5 },
  Hull: {
    type: "hull",
    points: [[0, 0.65, 0], [0, -0.65, 0], ...around(6, (angle) => [0.6 * Math.cos(angle), 0, 0.6 * Math.sin(angle)])],
  },
  Compound: {
    type: "compound",
    children: [
      { shape: weight, position: [-0.6, 0, 0] },
      { shape: weight, position: [0.6, 0, 0] },
      { shape: { type: "box", half_extents: [0.4, 0.1, 0.1] } },
    ],
  },
  "Upright box": { type: "aabb", half_extents: [0.4, 0.6, 0.4] },
  Mesh: {
    type: "mesh",
    vertices: [[0, 1, 0], ...around(4, (angle) => [2 * Math.sin(angle), 0, 2 * Math.cos(angle)])],
    triangles: [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]],
  },
  "Height field": {
    type: "height_field",
    heights: hill.map((z) => ({ values: hill.map((x) => 1.2 * Math.exp(-(x * x + z * z) / 2)) })),
  },
  Plane: { type: "plane", normal: [0, 1, 0] },
} satisfies Record<string, Sent.Shape>;

export type ShapeName = keyof typeof shapes;

/** Whether a body of that shape can only be static. */
export const isFixed = (name: ShapeName): boolean => ["mesh", "height_field", "plane"].includes(shapes[name].type);

/** In metres. A plane lies this far above the point, so that it is not hidden in the ground that it was put on. */
const planeLift = 0.05;

/** A static shape is placed at the point. A dynamic one is dropped from 2 m above it, except in a 2D world. */
export function bodyAt(name: ShapeName, [x, y, z]: Vec3, flat: boolean): Sent.BodyDef {
  const shape: Sent.Shape = shapes[name];
  if (shape.type === "height_field") return { shape, position: [x - 2, y, z - 2] };
  if (isFixed(name)) return { shape, position: [x, shape.type === "plane" ? y + planeLift : y, z] };
  return { shape, position: [x, flat ? y : y + 2, z], mass: 10, restitution: 0.2, angular_damping: 0.2 };
}

export function shot(position: Vec3, velocity: Vec3): Sent.BodyDef {
  return { shape: { type: "sphere", radius: 0.3 }, position, velocity, mass: 20, restitution: 0.3, bullet: true };
}

export function character([x, y, z]: Vec3): Sent.BodyDef {
  const shape: Sent.Shape = { type: "capsule", start: [0, -0.5, 0], end: [0, 0.5, 0], radius: 0.4 };
  return { shape, position: [x, y + 1.2, z], character: {} };
}
