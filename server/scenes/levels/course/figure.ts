// The runner: a little figure 1.5 m tall, with its feet at the origin. The same parts make its model and its ragdoll.
import { box, capsule, decoration, group, sphere, type Material, type Part, type Vec3 } from "../kit/parts.js";
import { layer } from "./layers.js";

const suit: Material = { name: "tint", color: "white", roughness: 0.5 };
const skin = "#ffe0bd";
const dark = "#26264a";

/** A part of the figure, about its joint. Its first piece is its collider in a ragdoll. */
interface Limb {
  name: string;
  joint: Vec3;
  mass: number;
  pieces: [Part, ...Part[]];
}

const sides = [-1, 1];

const limbs: Limb[] = [
  {
    name: "Trunk", joint: [0, 0.75, 0], mass: 32,
    pieces: [
      capsule("Suit", 0.25, 0.68, { material: suit }),
      box("Number", [0.22, 0.2, 0.06], { position: [0, 0.03, 0.23], material: "white" }),
    ],
  },
  {
    name: "Head", joint: [0, 1.05, 0], mass: 10,
    pieces: [
      sphere("Helmet", 0.26, { position: [0, 0.21, 0.01], material: suit }),
      sphere("Face", 0.22, { position: [0, 0.17, -0.07], material: skin }),
      sphere("Bobble", 0.07, { position: [0, 0.5, 0.02], material: "white" }),
      ...sides.map((side) => sphere("Eye", 0.035, { position: [side * 0.08, 0.2, -0.265], material: dark })),
    ],
  },
  ...sides.flatMap((side, index): Limb[] => [
    {
      name: `Arm${index}`, joint: [side * 0.29, 0.94, 0], mass: 5,
      pieces: [
        capsule("Sleeve", 0.08, 0.44, {
          position: [side * 0.04, -0.16, 0], rotation: [0, 0, side * 14], material: suit,
        }),
        sphere("Hand", 0.095, { position: [side * 0.09, -0.37, 0], material: "white" }),
      ],
    },
    {
      name: `Leg${index}`, joint: [side * 0.125, 0.5, 0], mass: 9,
      pieces: [
        capsule("Trousers", 0.1, 0.54, { position: [0, -0.21, 0], material: dark }),
        sphere("Shoe", 0.11, { position: [0, -0.42, -0.05], scale: [1, 0.72, 1.5], material: "white" }),
      ],
    },
  ]),
];

export const runner = [
  group("Runner", limbs.map(({ name, joint, pieces }) => group(name, pieces, { position: joint }))),
];

/** A body for each limb. The joints between them are in course.json. */
export const ragdoll = limbs.map(({ name, joint, mass, pieces: [collider, ...details] }) =>
  group(name, [collider, ...details.map(decoration)], {
    position: joint,
    extras: { mass, tag: "limb", layer: layer("ragdoll"), mask: layer("course") | layer("bar"), angular_damping: 1 },
  }));
