// How the car and the ball look. Their shapes and masses are in rally.json.
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { box, cylinder, glow, group, hull, mesh, type Part, type Vec3 } from "../kit/parts.js";
import { range } from "./pitch.js";

const PAINT = { name: "tint", color: "white", roughness: 0.35, metalness: 0.1 };
const GLASS = { color: "#101a2b", roughness: 0.15 };
const TRIM = "#1b1d24";

/** The hull of some points and of their mirror images on the car's left. */
function shell(name: string, right: Vec3[], material: Part["material"]): Part {
  return hull(name, right.flatMap(([x, y, z]): Vec3[] => [[x, y, z], [-x, y, z]]), { material });
}

function wheel(index: number): Part {
  const spokes = range(3).map((step) => new THREE.BoxGeometry(0.4, 0.56, 0.09).rotateX((step * Math.PI) / 3));
  return mesh(`Wheel${index}`, new THREE.CylinderGeometry(0.42, 0.42, 0.36, 18).rotateZ(Math.PI / 2), {
    position: [index % 2 === 0 ? -0.88 : 0.88, -0.22, index < 2 ? -1 : 1],
    material: TRIM,
    children: [mesh("spokes", mergeGeometries(spokes), { material: "#d5d9e2" })],
  });
}

/** Its nose is at -Z. */
export const car = group("Car", [
  shell("body", [
    [0.6, -0.3, -1.5], [0.62, -0.02, -1.6], [0.78, -0.32, -1.1], [0.8, 0.14, -1.15], [0.66, 0.27, -0.55],
    [0.82, -0.32, 1.2], [0.84, 0.2, 1.2], [0.7, 0.33, 1.45], [0.72, -0.18, 1.55], [0.72, 0.2, 1.55],
  ], PAINT),
  shell("windows", [[0.62, 0.25, -0.65], [0.48, 0.66, -0.1], [0.48, 0.66, 0.6], [0.64, 0.3, 1.15]], GLASS),
  shell("roof", [[0.5, 0.65, -0.14], [0.44, 0.71, -0.05], [0.44, 0.71, 0.55], [0.5, 0.65, 0.64]], PAINT),
  box("stripe", [0.26, 0.02, 0.62], { position: [0, 0.715, 0.25], material: "white" }),
  box("splitter", [1.5, 0.07, 0.4], { position: [0, -0.3, -1.45], material: TRIM }),
  box("bumper", [1.5, 0.2, 0.2], { position: [0, -0.18, 1.5], material: TRIM }),
  box("wing", [1.8, 0.06, 0.4], { position: [0, 0.7, 1.45], rotation: [-10, 0, 0], material: PAINT }),
  cylinder("jet", 0.17, 0.3, { position: [0, 0.02, 1.58], rotation: [90, 0, 0], material: "#596070" }),
  ...[-1, 1].flatMap((side) => [
    box("strut", [0.06, 0.4, 0.18], { position: [side * 0.55, 0.5, 1.4], material: TRIM }),
    box("headlight", [0.3, 0.1, 0.12], { position: [side * 0.43, -0.04, -1.56], material: glow("#fff6d8") }),
    box("tail light", [0.36, 0.11, 0.06], { position: [side * 0.48, 0.1, 1.56], material: glow("#ff2a2a") }),
  ]),
  ...range(4).map(wheel),
]);

/** Twelve pentagons, one at each corner of an icosahedron. */
function pentagons(radius: number): THREE.BufferGeometry {
  const top = new THREE.SphereGeometry(radius, 5, 3, Math.PI / 2, 2 * Math.PI, 0, 0.36);
  const ring = range(5).map((step) => top.clone().rotateY(Math.PI).rotateX(Math.atan(2)).rotateY(step * 0.4 * Math.PI));
  const half = mergeGeometries([top, ...ring]);
  return mergeGeometries([half, half.clone().rotateX(Math.PI)]);
}

export const ball = mesh("Ball", new THREE.SphereGeometry(1.48, 28, 18), {
  material: { color: "white", emissive: "#404040", roughness: 0.45 },
  children: [mesh("pentagons", pentagons(1.515), { material: "#1d2333" })],
});
