// The bank: a hall at each end, a gallery on each side, and the vault in the middle.
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { cylinder, decoration, glow, group, marker, mesh, sphere, type Part, type Vec3 } from "../kit/parts.js";
import { around, block, gold, trim, type Span } from "./blocks.js";

const height = 3.4;
const depth = around(0, 0.4);
const proud = around(0, 0.5);
const plaster = "#efe4cd";
const steel = "#a3b2c4";
const dark = "#39404d";

/** What fills a gap in a wall that runs along X. The gap is centred on `at`, and is `top` high. */
interface Opening {
  at: number;
  width: number;
  top: number;
  parts: Part[];
}

function frame(width: number, top: number, color: string): Part[] {
  const edge = width / 2 - 0.01;
  return [
    ...[-1, 1].map((side) => trim([side * edge, side * (edge + 0.16)], [0, top - 0.01], around(0, 0.56), color)),
    trim(around(0, width + 0.3), [top - 0.01, top + 0.16], around(0, 0.56), color),
  ];
}

function doors(at: number): Opening {
  const leaves = [-1, 1].map((side) =>
    marker("Door", [side * 1.2, 0, 0], { rotation: [0, side < 0 ? 0 : 180, 0], extras: { prefab: "door" } }));
  return { at, width: 2.4, top: 2.85, parts: [...leaves, ...frame(2.4, 2.85, "#5b3a21")] };
}

/** Only a crouching figure fits. */
function vent(at: number): Opening {
  const stripes = [-0.6, -0.2, 0.2, 0.6].map((x) => trim(around(x, 0.2), [1.18, 1.37], around(0, 0.58), "#1d1d22"));
  return { at, width: 1.6, top: 1.2, parts: [...frame(1.6, 1.2, "#ffcf26"), ...stripes] };
}

function bricks(at: number, wall: string): Opening {
  const colors = ["#b5482f", "#c65d3b", "#9c3d2a"];
  const joints = [[-1.5, -0.75, 0, 0.75, 1.5], [-1.5, -1.1, -0.37, 0.37, 1.1, 1.5]];
  const extras = { tag: "brick", data: wall, motion: "static", mass: 12 };
  const parts: Part[] = [];
  for (let row = 0; row < 5; row++) {
    const edges = joints[row % 2];
    for (let i = 1; i < edges.length; i++) {
      const x: Span = [edges[i - 1] + 0.004, edges[i] - 0.004];
      const y: Span = [row * 0.57, (row + 1) * 0.57];
      const z = around(0, 0.3 + 0.04 * ((row + i) % 2));
      parts.push(block(`${wall} ${parts.length + 1}`, x, y, z, colors[(2 * row + i) % 3], extras));
    }
  }
  return { at, width: 3, top: 2.85, parts };
}

/** A wall along X with a dark skirting and coping. The openings are in order. */
function wall([from, to]: Span, color: string, openings: Opening[]): Part[] {
  const parts = [trim([from - 0.01, to + 0.01], [height, height + 0.12], proud, dark)];
  const solid = (x: Span): void => {
    parts.push(block("Wall", x, [0, height], depth, color));
    parts.push(trim([x[0] - 0.005, x[1] + 0.005], [0, 0.3], around(0, 0.46), dark));
  };
  let start = from;
  for (const { at, width, top, parts: filling } of openings) {
    solid([start, at - width / 2]);
    parts.push(block("Lintel", around(at, width), [top, height], depth, color));
    parts.push(group("Opening", filling, { position: [at, 0, 0] }));
    start = at + width / 2;
  }
  solid([start, to]);
  return parts;
}

function alongX(z: number, parts: Part[]): Part {
  return group("Side", parts, { position: [0, 0, z] });
}

/** Stands parts that were made along X at this x, so that they run along Z and their +Z faces west. */
function alongZ(x: number, parts: Part[]): Part {
  return group("Side", parts, { position: [x, 0, 0], rotation: [0, -90, 0] });
}

const words = {
  bank: [
    "###   ##  #   # #  #",
    "#  # #  # ##  # # # ",
    "###  #### # # # ##  ",
    "#  # #  # #  ## # # ",
    "###  #  # #   # #  #",
  ],
  vault: [
    "# #  #  # # #   ###",
    "# # # # # # #    # ",
    "# # ### # # #    # ",
    "# # # # # # #    # ",
    " #  # # ### ###  # ",
  ],
};

/** Lit letters that face +Z, made of square dots of this size. */
function sign(rows: string[], size: number, position: Vec3): Part {
  const middle = (rows[0].length - 1) / 2;
  const dots = rows.flatMap((row, y) =>
    [...row].flatMap((dot, x) => (dot === "#" ? [new THREE.PlaneGeometry(1, 1).translate(x - middle, 2 - y, 0)] : [])));
  return decoration(mesh("Sign", mergeGeometries(dots).scale(size, size, 1), { position, material: glow("#ffd970") }));
}

/** A barred window, on both faces of a wall. */
function pane(x: number): Part[] {
  return [
    trim(around(x, 1.5), [1.2, 2.8], around(0, 0.44), dark),
    ...[-0.45, 0, 0.45].map((bar) => trim(around(x + bar, 0.37), [1.3, 2.7], around(0, 0.47), glow("#86b6d6"))),
  ];
}

/** A bank of safe-deposit boxes, on the vault's northern wall. */
function lockers(x: number): Part[] {
  const fronts = Array.from({ length: 20 }, (_, i) =>
    new THREE.PlaneGeometry(0.5, 0.42).translate(0.58 * ((i % 5) - 2), 0.5 * Math.floor(i / 5), 0));
  return [
    trim(around(x, 3), [0.5, 2.6], [-4.8, -4.74], dark),
    decoration(mesh("Lockers", mergeGeometries(fronts), { position: [x, 0.8, -4.73], material: gold })),
  ];
}

function porch(color: string): Part[] {
  return [
    trim(around(0, 6.4), [3.4, 4.9], [-0.3, 0.9], dark),
    trim(around(0, 6.8), [4.9, 5.1], [-0.4, 1.05], plaster),
    sign(words.bank, 0.2, [0, 4.15, 0.92]),
    ...[-1, 1].flatMap((side) => [
      cylinder("Column", 0.3, height, { position: [side * 2.7, height / 2, 0.55], material: "white" }),
      trim(around(side * 4.2, 0.9), [1, 3.2], [0.2, 0.25], color),
      ...pane(side * 8.4),
    ]),
  ];
}

function plant(x: number, z: number): Part {
  return group("Plant", [
    cylinder("Pot", 0.35, 0.6, { position: [0, 0.3, 0], material: "#a8623f" }),
    decoration(sphere("Leaves", 0.55, { position: [0, 1.05, 0], material: "#3f8f4f" })),
  ], { position: [x, 0, z] });
}

function counter(z: number): Part[] {
  return [
    block("Counter", around(-9, 0.8), [0, 1.15], around(z, 1.8), "#7a4e2d"),
    trim(around(-9, 1), [1.15, 1.22], around(z, 2), "#f4f1ea"),
  ];
}

function shelf(x: number, z: number, points: number): Part[] {
  return [
    marker("Shelf", [x, 0.36, z], { extras: { tag: "shelf", points } }),
    trim(around(x, 1.1), [0, 0.04], around(z, 1.1), points > 1 ? "#8c2f39" : "#d8c9a3"),
  ];
}

function tiles(): Part {
  const squares = Array.from({ length: 40 }, (_, i) => [i % 4, Math.floor(i / 4)] as const)
    .filter(([x, z]) => (x + z) % 2 === 0)
    .map(([x, z]) => new THREE.PlaneGeometry(2, 2).rotateX(-Math.PI / 2).translate(2 * x - 12, 0.03, 2 * z - 9));
  return decoration(mesh("Tiles", mergeGeometries(squares), { material: "#9aa7ad" }));
}

/** The western hall and the northern gallery. `side` starts the names of their brick walls. */
export function bankHalf(side: string, color: string): Part[] {
  const windows = [-10, -6.8, 6.8, 10].flatMap(pane);
  return [
    alongZ(-13, [...wall([-9.8, 9.8], plaster, [vent(-6), doors(0)]), ...porch(color)]),
    alongZ(-5, [
      ...wall([-9.8, -5.2], plaster, [doors(-7.5)]),
      ...wall([-5.2, 5.2], steel, [vent(-2.5), bricks(2.5, `${side} vault wall`)]),
      trim(around(-2, 3.4), around(2.4, 1.1), [0.2, 0.24], dark),
      sign(words.vault, 0.15, [-2, 2.4, 0.25]),
      ...wall([5.2, 9.8], plaster, [doors(7.5)]),
    ]),
    alongX(-10, [...wall([-13.2, 13.2], plaster, [bricks(0, `${side} gallery wall`)]), ...windows]),
    alongX(-5, wall([-4.8, 4.8], steel, [doors(0)])),
    trim([-13, -5], [0, 0.02], [-10, 10], "#dfe3e0"),
    tiles(),
    trim([-5, 5], [0, 0.02], [-10, -5], "#2f7d68"),
    ...counter(-4.6),
    ...counter(5.6),
    plant(-12.1, -9.1),
    plant(-12.1, 9.1),
    ...shelf(-2.6, -9, 1),
    ...shelf(2.6, -9, 1),
    ...shelf(-2.6, -6, 1),
    ...shelf(1.2, -1.2, 3),
    ...[-3.1, 3.1].flatMap(lockers),
  ];
}

export const vault: Part[] = [
  trim([-5, 5], [0, 0.02], [-5, 5], "#7c8494"),
  decoration(mesh("Ring", new THREE.RingGeometry(2.9, 3.1, 40), {
    position: [0, 0.03, 0],
    rotation: [-90, 0, 0],
    material: gold,
  })),
];
