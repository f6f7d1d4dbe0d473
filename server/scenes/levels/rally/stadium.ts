// What stands around the pitch, and is only drawn: the stands, the crowd and the floodlights.
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { box, decoration, glow, mesh, type Part } from "../kit/parts.js";
import { GOAL, HALF_LENGTH, HALF_WIDTH, range, TEAMS } from "./pitch.js";

const STAND = { width: 14, rows: 7, tread: 1.7, rise: 1.15, seats: 9 };
const STEEL = "#39425c";

/** The front of a row, in the frame of a stand that faces -Z. */
function rowAt(row: number): { y: number; z: number } {
  return { y: 2.5 + row * STAND.rise, z: row * STAND.tread };
}

/** One mesh of heads, and one of bodies for each colour of shirt. */
function crowd(shirts: string[]): Part[] {
  const seats = range(STAND.rows * STAND.seats).map((index) => {
    const { y, z } = rowAt(Math.floor(index / STAND.seats));
    const x = ((index % STAND.seats) - 4) * 1.4 + 0.3 * Math.sin(index * 12.9);
    return { x, y: y + 0.15 * Math.sin(index * 7.7), z: z + 0.8, shirt: ((index * index) % 23) % shirts.length };
  });
  const seated = (shape: THREE.BufferGeometry, at: typeof seats): THREE.BufferGeometry =>
    mergeGeometries(at.map(({ x, y, z }) => shape.clone().translate(x, y, z)));
  const torso = new THREE.CylinderGeometry(0.3, 0.48, 1.1, 4, 1, true).translate(0, 0.45, 0);
  const head = new THREE.SphereGeometry(0.33, 4, 3).translate(0, 1.2, 0);
  return [
    mesh("heads", seated(head, seats), { material: "#d9a984" }),
    ...shirts.map((material, shirt) =>
      mesh("shirts", seated(torso, seats.filter((seat) => seat.shirt === shirt)), { material })),
  ];
}

function stand(x: number, z: number, turn: number): Part {
  const { color, dark } = TEAMS[z > 0 ? 0 : 1];
  const steps = range(STAND.rows).map(rowAt).map((row) =>
    new THREE.BoxGeometry(STAND.width, row.y, STAND.tread).translate(0, row.y / 2, row.z + STAND.tread / 2));
  const top = rowAt(STAND.rows);
  return mesh("stand", mergeGeometries(steps), {
    position: [x, 0, z],
    rotation: [0, turn, 0],
    material: STEEL,
    children: [
      ...crowd([color, "#f2f2f2", "#ffd24a"]),
      box("back", [STAND.width, top.y + 4, 0.5], { position: [0, top.y / 2 + 2, top.z], material: dark }),
      box("roof", [STAND.width, 0.4, 8], {
        position: [0, top.y + 4.6, top.z - 3.5],
        rotation: [9, 0, 0],
        material: STEEL,
      }),
      box("lamps", [STAND.width - 3, 0.3, 0.3], { position: [0, top.y + 5, top.z - 7.5], material: glow("#fff4d6") }),
    ],
  });
}

function floodlight(x: number, z: number): Part {
  const lamps = range(8).map((index) =>
    new THREE.CircleGeometry(0.8, 12).translate(((index % 4) - 1.5) * 2, index < 4 ? 1 : -1, 0.3));
  const head = box("head", [8.4, 4.4, 0.5], {
    position: [0, 12, 0.8],
    rotation: [20, 0, 0],
    material: STEEL,
    children: [mesh("lamps", mergeGeometries(lamps), { material: glow("#fffbe8") })],
  });
  const rotation = [0, THREE.MathUtils.radToDeg(Math.atan2(-x, -z)), 0] as const;
  return box("mast", [0.9, 24, 0.9], { position: [x, 12, z], rotation, material: STEEL, children: [head] });
}

export const stadium = [-1, 1].flatMap((side) => [
  ...range(6).map((index) => stand(side * (HALF_WIDTH + 6), (index - 2.5) * STAND.width, side * 90)),
  ...range(4).map((index) => stand((index - 1.5) * STAND.width, side * (HALF_LENGTH + GOAL.depth + 5), 90 - side * 90)),
  ...[-1, 1].map((end) => floodlight(side * (HALF_WIDTH + 7), end * (HALF_LENGTH + 7))),
]).map(decoration);
