// The track. It runs along -Z, and its floor is at a height of 0. A runner's jump is 1.6 m high and 4.8 m long.
import {
  box, capsule, cylinder, decoration, group, marker, sphere, wedge, type Options, type Part, type Vec3,
} from "../kit/parts.js";
import { layer } from "./layers.js";
import { arch, chequers, chevron, cone, pillar, tiles } from "./scenery.js";

const [yellow, red, green, blue, violet, orange] = ["#ffc93c", "#ff3b4e", "#1fbf6b", "#3d9bff", "#8a6bff", "#ff8c2e"];
const ice = { material: { color: "#c4f1ff", roughness: 0.15 }, extras: { friction: 0.012 } };

/** A slab 1 m thick, given by the middle of its top. */
function slab(name: string, [x, y, z]: Vec3, width: number, length: number, options: Options): Part {
  return box(name, [width, 1, length], { position: [x, y - 0.5, z], ...options });
}

/** A hidden trigger that only runners set off. */
function zone(name: string, tag: string, size: Vec3, position: Vec3, bit = layer("zone")): Part {
  const extras = { tag, trigger: true, layer: bit, mask: layer("runner"), data: "#00000000" };
  return box(name, size, { position, extras });
}

function checkpoint(number: number, z: number, y = 0): Part[] {
  return [
    slab(`Pad ${number}`, [0, y, z], 10, 6, { material: violet }),
    tiles([0, y, z], 3),
    zone(`Checkpoint ${number}`, "checkpoint", [10, 6, 6], [0, y + 3, z]),
    marker(`Checkpoint ${number}`, [0, y, z + 1]),
    arch([0, y, z + 2.5], green),
    pillar([0, y - 1, z]),
  ];
}

/** A striped bar along its own X, which knocks over any runner that it touches. `spin` is in rad/s. */
function bar(name: string, length: number, position: Vec3, spin: Vec3, rotation: Vec3 = [0, 0, 0]): Part {
  const lying: Vec3 = [0, 0, 90];
  const stripes = [-0.4, -0.25, -0.1, 0.1, 0.25, 0.4].map((share) =>
    cylinder("Stripe", 0.24, 0.55, { position: [share * length, 0, 0], rotation: lying, material: "white" }));
  return group(name, [capsule("Pole", 0.22, length, { rotation: lying, material: red }), ...stripes.map(decoration)], {
    position, rotation, extras: { motion: "kinematic", tag: "bar", layer: layer("bar"), angular_velocity: spin },
  });
}

function spinner(number: number, z: number, spin: number): Part[] {
  return [
    cylinder(`Disc ${number}`, 6, 1, { position: [0, -0.5, z], material: yellow }),
    decoration(cylinder("Ring", 4, 0.02, { position: [0, 0.01, z], material: "#ffe28a" })),
    cylinder(`Hub ${number}`, 0.6, 1, { position: [0, 0.5, z], material: blue }),
    bar(`Spinner ${number}`, 11.4, [0, 0.4, z], [0, spin, 0]),
    pillar([0, -1, z], 2),
  ];
}

/** A belt that runs at 3 m/s: forward at a `turn` of 0 degrees, to the left at 90 and backward at 180. */
function belt(name: string, [x, z]: [number, number], [width, length]: [number, number], turn: 0 | 90 | 180): Part[] {
  const kinds = { 0: [green, [0, 0, -3]], 90: [orange, [-3, 0, 0]], 180: [red, [0, 0, 3]] } as const;
  const [material, surface_velocity] = kinds[turn];
  const arrows = [-3, 0, 3].map((along) => chevron(turn === 90 ? [x + along, 0.02, z] : [x, 0.02, z + along], turn));
  return [slab(name, [x, 0, z], width, length, { material, extras: { surface_velocity } }), ...arrows];
}

function snowman(x: number, z: number): Part[] {
  return [
    capsule("Snowman", 0.6, 2, { position: [x, 0.3, z], material: "white" }),
    ...[
      sphere("Snowball", 0.42, { position: [x, 1.55, z], material: "white" }),
      cone("Hat", 0.36, 0.7, [x, 2.2, z], red),
      sphere("Nose", 0.09, { position: [x, 1.52, z + 0.44], material: orange }),
      ...[-0.15, 0.15].map((side) => sphere("Coal", 0.05, { position: [x + side, 1.68, z + 0.37], material: "black" })),
    ].map(decoration),
  ];
}

/** A platform that the rules move between its own place and that of its marker. */
function ferry(number: number, x: number, z: number, seconds: number, material: string): Part[] {
  const name = `Ferry ${number}`;
  return [
    slab(name, [x, 0, z], 5, 4, { material, extras: { motion: "kinematic" } }),
    marker(name, [-x, -0.5, z], { extras: { tag: "ferry", seconds } }),
    decoration(box("Rail", [11, 0.3, 0.5], { position: [0, -1.15, z], material: "white" })),
    pillar([0, -1.3, z], 0.4),
  ];
}

function shelf(number: number, z: number): Part {
  return box(`Shelf ${number}`, [10, 0.12, 3], {
    position: [0, 1.2 * number - 0.06, z], material: { color: yellow, opacity: 0.7 }, extras: { one_way: [0, 1, 0] },
  });
}

/** It bobs and tilts, but stays in its place. */
function raft(number: number, x: number, z: number): Part {
  return cylinder(`Raft ${number}`, 1.5, 0.5, {
    position: [x, -0.2, z], material: yellow,
    extras: { mass: 250, lock_position: [true, false, true], inertia: [900, 900, 900], angular_damping: 2 },
  });
}

const start = [
  slab("Start", [0, 0, 1], 10, 10, { material: violet }),
  tiles([0, 0, 1], 5),
  marker("Checkpoint 0", [0, 0, 1]),
  chequers([0, 0, -1]),
  arch([0, 0, -1], blue),
  pillar([0, -1, 1]),
];

const spinners = [
  ...[-4.5, -16.5, -28.5].map((z, i) => slab(`Link ${i + 1}`, [0, -0.04, z], 6, 3, { material: violet })),
  ...spinner(1, -10, 1.1),
  ...spinner(2, -23, -1.5),
];

const belts = [
  ...[-3, 0, 3].flatMap((x, lane) => [
    ...belt(`Belt ${lane + 1}`, [x, -39.5], [3, 9], x === 0 ? 0 : 180),
    ...belt(`Belt ${lane + 4}`, [x, -48.5], [3, 9], x === 0 ? 180 : 0),
  ]),
  ...belt("Belt 7", [0, -56], [9, 6], 90),
  pillar([0, -1, -47]),
];

const rink = [
  ...[-1, 3, -1].flatMap((x, i) => [
    slab(`Ice ${i + 1}`, [x, 0, -69 - 8 * i], 8, 8, ice),
    pillar([x, -1, -69 - 8 * i]),
  ]),
  ...snowman(-2.5, -71),
  ...snowman(0, -77),
  ...snowman(2.4, -86),
];

const ferries = [
  ...ferry(1, -2.5, -98.5, 2.5, yellow),
  ...ferry(2, 2.5, -104, 3, blue),
  ...ferry(3, -2.5, -109.5, 2, green),
];

const small: Vec3 = [0.6, 0.6, 1];
const climb = [
  slab("Foot", [0, 0, -121], 10, 4, { material: violet }),
  box("Wall", [10, 4.8, 6], { position: [0, 1.4, -126], material: blue }),
  ...[1, 2, 3].map((number) => shelf(number, -121.5)),
  ...[-3, 0, 3].flatMap((x) => [0.6, 1.8, 3].map((y) => ({ ...chevron([x, y, -122.98], 0, 0), scale: small }))),
];

/** The water itself is a field in course.json. */
const pool = [
  wedge("Slope", [10, 4.8, 10], { position: [0, 2.4, -134], rotation: [0, 180, 0], material: green }),
  box("Pool's end", [10, 3.5, 10], { position: [0, -1.75, -134], material: "white" }),
  slab("Pool's floor", [0, -2.5, -150], 10, 22, { material: "#7fe3ff" }),
  ...[-5.25, 5.25].map((x) => box("Pool's side", [0.5, 4, 22], { position: [x, -1.5, -150], material: "white" })),
  wedge("Beach", [10, 2.5, 5], { position: [0, -1.25, -158.5], material: "#ffe28a" }),
  zone("Pool", "water", [10, 1.8, 22], [0, -1.6, -150], layer("water")),
  raft(1, -1, -142.5), raft(2, 1, -147), raft(3, -1, -151.5), raft(4, 0.5, -156),
  pillar([0, -3.5, -134], 2),
  pillar([0, -3.5, -150], 2),
];

const windmill = [
  slab("Bridge", [0, 0, -173], 4.5, 12, { material: yellow }),
  ...[0, 90].map((angle, i) => bar(`Sail ${i + 1}`, 9.4, [0, 5, -173], [0, 0, 1.2], [0, 0, angle])),
  ...[
    sphere("Axle", 0.7, { position: [0, 5, -173], material: blue }),
    box("Beam", [12, 0.4, 0.4], { position: [0, 5, -173.6], material: "white" }),
  ].map(decoration),
  ...[-6, 6].map((x) => pillar([x, 5.4, -173.6], 0.4)),
];

const finish = [
  slab("Home", [0, 0, -186], 10, 14, { material: violet }),
  tiles([0, 0, -186], 7),
  zone("Finish", "finish", [10, 6, 12], [0, 3, -187]),
  marker("Finish", [0, 0, -184]),
  chequers([0, 0, -181]),
  chequers([0, 6, -180.6], [90, 0, 0]),
  arch([0, 0, -181], red),
  ...([[0, 1.2, "gold"], [-2, 0.8, "silver"], [2, 0.4, "peru"]] as const).flatMap(([x, height, material], i) => [
    box(`Podium ${i + 1}`, [2, height, 2], { position: [x, height / 2, -190], material }),
    marker(`Podium ${i + 1}`, [x, height, -190]),
  ]),
  pillar([0, -1, -186], 2),
];

export const track = [
  ...start, ...spinners,
  ...checkpoint(1, -32), ...belts,
  ...checkpoint(2, -62), ...rink,
  ...checkpoint(3, -92), ...ferries,
  ...checkpoint(4, -116), ...climb,
  ...checkpoint(5, -126, 4.8), ...pool,
  ...checkpoint(6, -164), ...windmill,
  ...finish,
];
