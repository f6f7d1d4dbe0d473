// The models that the rules and the scene name as visuals. Each is about its body's origin, and faces -Z.
import * as THREE from "three";
import { capsule, cylinder, glow, group, hull, mesh, sphere } from "../kit/parts.js";
import type { Material, Part, Vec3 } from "../kit/parts.js";
import { around, gold, trim, type Paint } from "./blocks.js";

const tint: Material = { name: "tint", color: "white" };
const black = "#23242b";
const wood = "#8a5a2b";
const skin = "#f0bf98";

/** It hangs from the shoulder, and `pitch` raises it forward. */
function arm(name: string, x: number, pitch: number, held: Part[] = []): Part {
  return group(name, [
    capsule("Sleeve", 0.08, 0.56, { position: [0, -0.22, 0], material: tint }),
    sphere("Glove", 0.085, { position: [0, -0.52, 0], material: black }),
    ...held,
  ], { position: [x, 1.32, 0], rotation: [pitch, 0, 0] });
}

function leg(name: string, x: number): Part {
  return group(name, [
    capsule("Trousers", 0.11, 0.76, { position: [0, -0.32, 0], material: black }),
    trim(around(0, 0.19), [-0.75, -0.64], [-0.2, 0.11], "#e8e8e8"),
  ], { position: [x, 0.75, 0] });
}

/** `ending` tells the nodes of one figure from those of another. */
function robber(name: string, ending: string, arms: Part[]): Part {
  const round = (radius: number, height: number, y: number, material: Paint, scale: Vec3 = [1, 1, 1]): Part =>
    cylinder("Band", radius, height, { position: [0, y, 0], material, scale });
  return group(name, [
    leg(`Leg0${ending}`, -0.12),
    leg(`Leg1${ending}`, 0.12),
    capsule("Jumper", 0.25, 0.82, { position: [0, 1.06, 0], scale: [1, 1, 0.8], material: tint }),
    ...[0.92, 1.06, 1.2].map((y) => round(0.256, 0.06, y, "#f5f5f5", [1, 1, 0.8])),
    sphere("Head", 0.19, { position: [0, 1.59, 0], material: skin }),
    round(0.195, 0.09, 1.61, black),
    ...[-0.07, 0.07].map((x) => trim(around(x, 0.06), around(1.61, 0.04), [-0.2, -0.15], glow("white"))),
    sphere("Cap", 0.19, { position: [0, 1.69, 0], scale: [1, 0.7, 1], material: tint }),
    ...arms,
  ]);
}

const gun = [
  trim(around(0, 0.09), [-0.82, -0.46], [-0.16, -0.05], "#4a505c"),
  trim(around(0, 0.11), [-0.86, -0.8], [-0.17, -0.04], glow("#ffe08a")),
];

/** A cube of 0.7 m: a batten along each edge, round its contents. */
function crate(name: string, batten: string, width: number, contents: Part[]): Part {
  const [whole, at] = [around(0, 0.7), 0.352 - width / 2];
  const edges = [-at, at].flatMap((a) => [-at, at].flatMap((b) => [
    trim(whole, around(a, width), around(b, width), batten),
    trim(around(a, width), whole, around(b, width), batten),
    trim(around(a, width), around(b, width), whole, batten),
  ]));
  return group(name, [...edges, ...contents]);
}

const cube = (size: number, color: string): Part => trim(around(0, size), around(0, size), around(0, size), color);

const boards = [
  cube(0.64, "#d9a760"),
  ...[0, 90].map((turn) =>
    group("Brace", [trim(around(0, 0.82), around(0, 0.08), around(0, 0.68), wood)], { rotation: [0, turn, 45] })),
];

/** Four layers of three bars, each layer across the one below. */
const ingots = [0, 1, 2, 3].map((layer) => {
  const corners = [-1, 1].flatMap((x) =>
    [-1, 1].flatMap((z): Vec3[] => [[0.095 * x, 0, 0.33 * z], [0.06 * x, 0.125, 0.3 * z]]));
  const bars = [-0.215, 0, 0.215].map((x) => hull("Ingot", corners, { position: [x, 0, 0], material: gold }));
  return group("Layer", bars, { position: [0, 0.15 * layer - 0.31, 0], rotation: [0, 90 * layer, 0] });
});

/** Its hinge is at -X. */
const door = group("Door", [
  trim(around(0, 1.1), around(0, 2.7), around(0, 0.08), "#96602f"),
  trim(around(0, 0.76), [0.15, 1.1], around(0, 0.1), { color: "#9fd3e6", emissive: "#2a4d5c", roughness: 0.2 }),
  trim(around(0, 0.76), [-1.1, -0.35], around(0, 0.11), "#7a4a22"),
  trim([0.1, 0.5], around(-0.12, 0.09), around(0, 0.18), gold),
]);

const stash = group("Stash", [
  mesh("Ring", new THREE.RingGeometry(1.75, 2, 40), { position: [0, 0.03, 0], rotation: [-90, 0, 0], material: tint }),
  cylinder("Pad", 1.75, 0.04, { material: { ...tint, opacity: 0.4 } }),
  mesh("Beam", new THREE.CylinderGeometry(0.9, 0.9, 40, 20, 1, true), {
    position: [0, 20, 0],
    material: { ...tint, opacity: 0.5, doubleSided: true },
  }),
  cylinder("Core", 0.22, 37, { position: [0, 21.5, 0], material: glow("white") }),
]);

export const props: Part[] = [
  robber("Robber", "", [arm("Arm0", -0.31, 0), arm("GunArm", 0.3, 80, gun)]),
  robber("Carrier", ".001", [arm("RaisedArm", -0.3, 180), arm("RaisedArm", 0.3, 180)]),
  crate("Crate", wood, 0.085, boards),
  crate("Gold", "#5a6270", 0.04, [cube(0.54, "#4a2f00"), ...ingots]),
  door,
  stash,
  group("Grenade", [
    sphere("Shell", 0.15, { material: black }),
    cylinder("Stripe", 0.155, 0.08, { material: tint }),
    sphere("Fuse", 0.06, { position: [0, 0.17, 0], material: glow("#ffb84d") }),
  ]),
];
