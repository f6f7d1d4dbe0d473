// What the course has only for its looks.
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { luaNumber } from "../kit/lua.js";
import { box, cylinder, decoration, group, mesh, sphere, type Part, type Vec3 } from "../kit/parts.js";

const goo = luaNumber("course/runners.lua", "goo_height");
const bright = ["#ff5a5f", "#ffc93c", "#3ddc84", "#3d9bff", "#b06bff"];

export function cone(name: string, radius: number, height: number, position: Vec3, material: string): Part {
  return mesh(name, new THREE.ConeGeometry(radius, height, 12), { position, material });
}

/** A column from the goo up to a point. */
export function pillar([x, y, z]: Vec3, radius = 1.2): Part {
  const position: Vec3 = [x, (y + goo) / 2, z];
  return decoration(cylinder("Pillar", 1, 1, { position, scale: [radius, y - goo, radius], material: "#f4f0ff" }));
}

/** An arch over the track, high enough for the camera to pass below it. */
export function arch(position: Vec3, material: string): Part {
  const hoop = mesh("Hoop", new THREE.TorusGeometry(5.4, 0.28, 8, 24, Math.PI), { position: [0, 3, 0], material });
  const posts = [-5.4, 5.4].map((x) => cylinder("Post", 0.4, 4, { position: [x, 1, 0], material: "white" }));
  return decoration(group("Arch", [hoop, ...posts], { position }));
}

/** Paler squares on a floor 10 m wide, which show a runner its speed. Their edges are 2 m long. */
export function tiles(position: Vec3, rows: number): Part {
  const squares = Array.from({ length: 5 * rows }, (_, i) => i)
    .filter((i) => i % 2 === 0)
    .map((i) => new THREE.BoxGeometry(2, 0.02, 2).translate(2 * (i % 5) - 4, 0, 2 * Math.floor(i / 5) - rows + 1));
  return decoration(mesh("Tiles", mergeGeometries(squares), { position, material: "#a48cff" }));
}

/** Two rows of black and white squares, 10 m wide, that lie flat. */
export function chequers(position: Vec3, rotation: Vec3 = [0, 0, 0]): Part {
  const squares = Array.from({ length: 10 }, (_, i) =>
    box("Square", [1, 0.06, 0.7], { position: [i - 4.5, 0, i % 2 === 0 ? 0.35 : -0.35], material: "#26264a" }));
  const band = box("Band", [10, 0.04, 1.4], { material: "white" });
  return decoration(group("Chequers", [band, ...squares], { position, rotation }));
}

/** An arrowhead on the ground, which points along -Z until it is turned. With no `tilt` it stands, and points up. */
export function chevron(position: Vec3, turn: number, tilt = -90): Part {
  const outline = [[0, 0.6], [-0.9, -0.2], [-0.9, -0.7], [0, 0.1], [0.9, -0.7], [0.9, -0.2]] as const;
  const shape = new THREE.ShapeGeometry(new THREE.Shape(outline.map(([x, y]) => new THREE.Vector2(x, y))));
  return decoration(mesh("Chevron", shape, { position, rotation: [tilt, turn, 0], material: "white" }));
}

function balloon(position: Vec3, material: string): Part {
  return group("Balloon", [
    sphere("Envelope", 1, { scale: [2, 2.4, 2], material: { color: material, roughness: 0.35 } }),
    cone("Knot", 0.35, 0.5, [0, -2.5, 0], material),
    box("String", [0.06, 24, 0.06], { position: [0, -14.5, 0], material: "white" }),
  ], { position });
}

function island(position: Vec3): Part {
  return group("Island", [
    sphere("Hill", 1, { scale: [9, 4, 9], material: "#7be08a" }),
    cone("Tree", 1.8, 5, [-2, 6, 0], "#1fa66a"),
    cone("Tree", 1.8, 5, [2.5, 5.2, 3], "#2bbf7a"),
  ], { position });
}

/** The lake of goo below the course, and what stands in it on both sides and behind the podium. */
export const surroundings = [
  box("Goo", [900, 1, 900], { position: [0, goo - 0.5, -90], material: { color: "#ff8ac2", roughness: 0.6 } }),
  ...Array.from({ length: 11 }, (_, i) => {
    const side = i % 2 === 0 ? 1 : -1;
    return [
      balloon([side * (14 + (i % 3) * 3), 6 + (i % 4) * 2, -12 - i * 19], bright[i % bright.length]),
      island([-side * (30 + (i % 3) * 9), goo, -10 - i * 21]),
    ];
  }).flat(),
  ...bright.map((colour, i) => balloon([(i - 2) * 5, 3 - Math.abs(i - 2), -210 + 2 * Math.abs(i - 2)], colour)),
].map(decoration);
