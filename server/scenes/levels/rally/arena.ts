// What the cars and the ball meet: the pitch, its wall, the goals, the ramps and the boost pads.
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { box, cylinder, decoration, glow, hull, marker, mesh, sphere } from "../kit/parts.js";
import type { Material, Part, Vec3 } from "../kit/parts.js";
import { GOAL, HALF_LENGTH, HALF_WIDTH, HEIGHT, QUARTER, TEAMS } from "./pitch.js";
import { bankProfile, halfWidthAt, range, sweep, type Profile } from "./pitch.js";

type Team = (typeof TEAMS)[number];

const HIDDEN = { data: "#00000000" };
const GRIP = { friction: 1 };
const BALL_DIAMETER = 3;
const AMBER = "#ffb627";

/** Flat shapes, laid on the ground so that their +Y is -Z. Each `layer` is a little higher, so that none flickers. */
function paint(name: string, shapes: THREE.BufferGeometry[], layer: number, material: Material | string): Part {
  const geometry = mergeGeometries(shapes).rotateX(-Math.PI / 2);
  return decoration(mesh(name, geometry, { position: [0, 0.015 * layer, 0], material }));
}

function patch(x: number, z: number, width: number, length: number): THREE.BufferGeometry {
  return new THREE.PlaneGeometry(width, length).translate(x, -z, 0);
}

/** One of the 14 mown stripes, from wall to wall. */
function stripe(index: number): THREE.BufferGeometry {
  const edge = range(7).map((step) => ((index + step / 6) / 7 - 1) * HALF_LENGTH);
  const side = (sign: number): THREE.Vector2[] => edge.map((z) => new THREE.Vector2(sign * halfWidthAt(z), z));
  return new THREE.ShapeGeometry(new THREE.Shape([...side(1), ...side(-1).reverse()]));
}

function grass(): Part[] {
  const stripes = (first: number): THREE.BufferGeometry[] => range(7).map((pair) => stripe(2 * pair + first));
  const lines = [patch(0, 0, 2 * HALF_WIDTH, 0.35), new THREE.RingGeometry(8, 8.35, 64), new THREE.CircleGeometry(0.7)];
  for (const { side } of TEAMS) {
    lines.push(
      patch(0, side * HALF_LENGTH, 2 * GOAL.halfWidth, 0.35),
      patch(0, side * (HALF_LENGTH - 13), 24.35, 0.35),
      ...[-12, 12].map((x) => patch(x, side * (HALF_LENGTH - 6.5), 0.35, 13)),
      new THREE.RingGeometry(5, 5.35, 24, 1, 0, Math.PI).translate(0, 13 - HALF_LENGTH, 0).scale(side, side, 1),
    );
  }
  return [
    box("ground", [220, 2, 220], { position: [0, -1, 0], material: "#232a3d", extras: GRIP }),
    paint("light grass", stripes(0), 1, "#43a653"),
    paint("dark grass", stripes(1), 1, "#379347"),
    paint("lines", lines, 2, { color: "white", emissive: "#555555" }),
  ];
}

/** Each side is one mesh from post to post, so that nothing bumps on a seam. It also curves into the ceiling. */
function wall(): Part[] {
  const otherQuarter = QUARTER.slice(1).map((at) => ({ ...at, z: -at.z, angle: -at.angle })).reverse();
  const profile: Profile = (bank) =>
    [...bankProfile(bank), ...bankProfile(bank).map(([inward, y]): [number, number] => [inward, HEIGHT - y]).reverse()];
  const side = sweep([...otherQuarter, ...QUARTER], profile);
  return [
    ...[0, 180].map((turn) => mesh(`wall ${turn}`, side, { rotation: [0, turn, 0], extras: { ...HIDDEN, ...GRIP } })),
    box("ceiling", [2 * HALF_WIDTH, 2, 2 * HALF_LENGTH], { position: [0, HEIGHT + 1, 0], extras: HIDDEN }),
  ];
}

/** How the wall looks in a team's half: a painted bank with a lit edge, and glass above it. */
function wallLook({ name, turn, color, dark }: Team): Part[] {
  const bands: [string, Profile, Material][] = [
    ["bank", bankProfile, { color: dark, roughness: 0.6 }],
    ["stripe", (bank) => bankProfile(bank).slice(5, 7).map(([inward, y]) => [inward + 0.03, y]), { color }],
    ["edge", (bank) => [[0, bank], [0, bank + 0.35]], glow(color)],
    ["glass", (bank) => [[0, bank + 0.35], [0, HEIGHT - 5]], { color, opacity: 0.07, roughness: 0.2 }],
    ["rim", () => [[0, HEIGHT - 5], [0, HEIGHT - 4.85]], glow(color)],
  ];
  return bands.flatMap(([band, profile, material]) => [1, -1].map((mirror) => decoration(
    mesh(`${name} ${band}`, sweep(QUARTER, profile), { rotation: [0, turn, 0], scale: [mirror, 1, 1], material }))));
}

function net(): THREE.BufferGeometry {
  const { halfWidth, height, depth } = GOAL;
  const cord = (size: Vec3, at: Vec3): THREE.BufferGeometry => new THREE.BoxGeometry(...size).translate(...at);
  return mergeGeometries([
    ...range(11).map((step) => (step / 5 - 1) * halfWidth).flatMap((x) =>
      [cord([0.07, height, 0.07], [x, height / 2, depth]), cord([0.07, 0.07, depth], [x, height, depth / 2])]),
    ...range(4).map((step) => ((step + 1) / 4) * height).flatMap((y) => [
      cord([2 * halfWidth, 0.07, 0.07], [0, y, depth]),
      ...[-halfWidth, halfWidth].map((x) => cord([0.07, 0.07, depth], [x, y, depth / 2])),
    ]),
  ]);
}

function goal({ name, side, turn, color, dark }: Team): Part[] {
  const { halfWidth, height, depth } = GOAL;
  const at = (x: number, y: number, behind: number): Vec3 => [x, y, side * (HALF_LENGTH + behind)];
  const solid = (part: string, size: Vec3, position: Vec3): Part =>
    box(`${name} ${part}`, size, { position, extras: { ...HIDDEN, ...GRIP } });
  const material = glow(color);
  return [
    solid("back", [2 * halfWidth + 4, height, 2], at(0, height / 2, depth + 1)),
    solid("lintel", [2 * halfWidth + 4, HEIGHT - height, depth + 2], at(0, (HEIGHT + height) / 2, depth / 2 + 1)),
    ...[-1, 1].flatMap((x) => [
      solid(`side ${x}`, [2, height, depth], at(x * (halfWidth + 1), height / 2, depth / 2)),
      decoration(cylinder("post", 0.3, height, { position: at(x * halfWidth, height / 2, 0), material })),
    ]),
    // The trigger starts a ball's width behind the line, since the whole ball must cross it.
    box(`${name} goal`, [2 * halfWidth, height, depth - BALL_DIAMETER], {
      position: at(0, height / 2, (depth + BALL_DIAMETER) / 2),
      extras: { ...HIDDEN, trigger: true, tag: "goal" },
    }),
    decoration(cylinder("crossbar", 0.3, 2 * halfWidth + 0.6, {
      position: at(0, height, 0),
      rotation: [0, 0, 90],
      material,
    })),
    decoration(mesh("net", net(), { position: at(0, 0, 0), rotation: [0, turn, 0], material: glow("#c8d0e0") })),
    decoration(box("backdrop", [2 * halfWidth, height, 0.1], {
      position: at(0, height / 2, depth + 0.2),
      material: { ...material, opacity: 0.45 },
    })),
    paint("goalmouth", [patch(0, side * (HALF_LENGTH + depth / 2), 2 * halfWidth, depth)], 1, dark),
  ];
}

/** A hump that slopes on every side, so that it stops neither a car nor the ball. */
function ramp(x: number): Part {
  const corners = (width: number, y: number, length: number): Vec3[] =>
    [-width, width].flatMap((across): Vec3[] => [[across, y, -length], [across, y, length]]);
  const bar = (z: number): Part => decoration(box("bar", [3.2, 0.04, 0.45], {
    position: [0, 1.5 - (Math.abs(z) - 0.3) * (1.5 / 5.7), z],
    rotation: [Math.sign(z) * 14.7, 0, 0],
    material: glow(AMBER),
  }));
  return hull(`ramp ${x}`, [...corners(5, 0, 6), ...corners(1.8, 1.5, 0.3)], {
    position: [x, 0, 0],
    material: "#8a93ad",
    extras: GRIP,
    children: [-4.5, -3, -1.5, 1.5, 3, 4.5].map(bar),
  });
}

/** A pad's `data` is how much boost it gives. Its ring stays on the grass while the pad itself is gone. */
function pad([x, z, boost]: Vec3): Part[] {
  const material = glow(AMBER);
  const shape = { type: "cylinder", radius: 1.6, half_height: 1.2 };
  const extras = { trigger: true, tag: "pad", data: `${boost}`, shape };
  const options = { position: [x, 0.9, z], material, extras } as const;
  const name = `pad ${x} ${z}`;
  const ring = paint("pad ring", [new THREE.RingGeometry(1.15, 1.4, 24)], 3, material);
  return [
    boost === 100 ? sphere(name, 0.75, options) : mesh(name, new THREE.OctahedronGeometry(0.38), options),
    { ...ring, position: [x, ring.position![1], z] },
  ];
}

const PADS: Vec3[] = [[-18, 30, 100], [18, 30, 100], [-12, 15, 30], [12, 15, 30], [0, 18, 30]];
const KICK_OFF_SPOTS = [[-14, 22], [1, 38], [12, 30]];

function half(team: Team): Part[] {
  const { name, side, turn } = team;
  return [
    ...wallLook(team),
    ...goal(team),
    ramp(side * 17),
    ...PADS.flatMap(([x, z, boost]) => pad([side * x, side * z, boost])),
    ...KICK_OFF_SPOTS.map(([x, z], index) => marker(`${name} ${index + 1}`, [side * x, 0.65, side * z], {
      rotation: [0, turn + THREE.MathUtils.radToDeg(Math.atan2(x, z)), 0],
    })),
  ];
}

export const arena = [...grass(), ...wall(), ...TEAMS.flatMap(half), marker("centre", [0, BALL_DIAMETER / 2, 0])];
