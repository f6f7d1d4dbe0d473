// The pitch's measures in metres, and the shape of its wall.
import * as THREE from "three";
import { ParametricGeometry } from "three/addons/geometries/ParametricGeometry.js";
import { luaNumber } from "../kit/lua.js";

export const HALF_WIDTH = luaNumber("rally/pitch.lua", "half_width");
export const HALF_LENGTH = luaNumber("rally/pitch.lua", "half_length");
export const HEIGHT = 16;
export const GOAL = { halfWidth: luaNumber("rally/pitch.lua", "goal_half_width"), height: 6.5, depth: 7 };
const CORNER_RADIUS = 14;
const BANK_RADIUS = 5;

/** Red defends the goal at +Z. Blue's half is red's, turned about the centre spot. */
export const TEAMS = [
  { name: "red", side: 1, turn: 0, color: "#ff5340", dark: "#8f3038" },
  { name: "blue", side: -1, turn: 180, color: "#2f9bff", dark: "#24508f" },
] as const;

/** A place along the wall, where it faces `angle` radians from -X towards -Z, and meets the floor in a `bank`. */
export interface Station {
  x: number;
  z: number;
  angle: number;
  bank: number;
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** From the halfway line to the post, in the quarter at +X and +Z. The bank dwindles to leave the goal's mouth open. */
export const QUARTER: Station[] = [
  { x: HALF_WIDTH, z: 0, angle: 0, bank: BANK_RADIUS },
  ...range(9).map((step) => {
    const angle = (step / 8) * (Math.PI / 2);
    const x = HALF_WIDTH - CORNER_RADIUS * (1 - Math.cos(angle));
    const z = HALF_LENGTH - CORNER_RADIUS * (1 - Math.sin(angle));
    return { x, z, angle, bank: BANK_RADIUS - 0.5 * Math.max(step - 4, 0) };
  }),
  { x: GOAL.halfWidth + 3, z: HALF_LENGTH, angle: Math.PI / 2, bank: 1.7 },
  { x: GOAL.halfWidth, z: HALF_LENGTH, angle: Math.PI / 2, bank: 0.1 },
];

/** How far it is from the pitch's long axis to its wall. */
export function halfWidthAt(z: number): number {
  const intoCorner = THREE.MathUtils.clamp(Math.abs(z) - HALF_LENGTH + CORNER_RADIUS, 0, CORNER_RADIUS);
  return HALF_WIDTH - CORNER_RADIUS + Math.sqrt(CORNER_RADIUS ** 2 - intoCorner ** 2);
}

/** A cut through the wall, from the bottom up: how far in and how high each point is. */
export type Profile = (bank: number) => [number, number][];

export const bankProfile: Profile = (bank) => range(9).map((step) => {
  const angle = (step / 8) * (Math.PI / 2);
  return [bank * (1 - Math.sin(angle)), bank * (1 - Math.cos(angle))];
});

/** The surface that a profile sweeps out along some stations. It faces the pitch. */
export function sweep(stations: Station[], profile: Profile): THREE.BufferGeometry {
  const rows = stations.map(({ x, z, angle, bank }) => profile(bank).map(([inward, y]) =>
    new THREE.Vector3(x - inward * Math.cos(angle), y, z - inward * Math.sin(angle))));
  const [along, up] = [rows.length - 1, rows[0].length - 1];
  const surface = new ParametricGeometry(
    (u, v, point) => point.copy(rows[Math.round(u * along)][Math.round(v * up)]), along, up);
  surface.computeVertexNormals();
  return surface;
}
