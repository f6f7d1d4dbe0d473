// The yard round the bank, the town beyond it, and the lobby's terrace.
import { cylinder, decoration, glow, group, marker, sphere, type Part } from "../kit/parts.js";
import { around, barrier, block, trim } from "./blocks.js";

const concrete = "#a9a69e";

export const yard: Part[] = [
  block("Ground", [-45, 45], [-1, 0], [-34, 34], "#6b717c"),
  trim([-300, 300], [-1, -0.05], [-300, 300], "#4c5560"),
  trim([-15, 15], [0, 0.01], [-11.5, 11.5], concrete),
];

function van(color: string): Part {
  const wheels = [-1.4, 1.4].flatMap((z) => [-0.95, 0.95].map((x) =>
    decoration(cylinder("Tyre", 0.42, 0.3, { position: [x, 0.42, z], rotation: [0, 0, 90], material: "#1d1d22" }))));
  return group("Van", [
    block("Van", [-1, 1], [0.3, 2.4], [-1.3, 2.3], color),
    block("Bonnet", [-1, 1], [0.3, 1.3], [-2.3, -1.3], color),
    trim([-1.02, 1.02], [1.45, 2.1], [-1.32, -0.4], "#1f2f40"),
    trim([-1.02, 1.02], [0.95, 1.15], [-2.32, 2.32], "white"),
    ...wheels,
  ], { position: [-26.6, 0, -5] });
}

function lamp(x: number, z: number): Part {
  return group("Lamp", [
    cylinder("Post", 0.08, 4.2, { position: [0, 2.1, 0], material: "#2b2f38" }),
    decoration(sphere("Light", 0.28, { position: [0, 4.3, 0], material: glow("#ffe9b0") })),
  ], { position: [x, 0, z] });
}

function hedge(x: number, z: number): Part[] {
  return [
    block("Planter", around(x, 1.8), [0, 1.15], around(z, 1.8), concrete),
    trim(around(x, 1.5), [1.15, 1.4], around(z, 1.5), "#3f8f4f"),
  ];
}

/** A house with rows of lit windows. */
function house(x: number, z: number, storeys: number, color: string): Part {
  const floors = Array.from({ length: storeys }, (_, floor) => around(3 * floor + 2, 1.1));
  return group("House", [
    trim(around(0, 9), [0, 3 * storeys + 1], around(0, 9), color),
    ...floors.flatMap((y) => [
      trim(around(0, 7), y, around(0, 9.1), glow("#c99a55")),
      trim(around(0, 9.1), y, around(0, 7), glow("#c99a55")),
    ]),
  ], { position: [x, 0, z] });
}

/** The western yard and the northern lane. */
export function yardHalf(team: string, color: string): Part[] {
  return [
    block("Fence", [-28.4, -28], [0, 2], [-17, 17], "#7c7468"),
    block("Fence", [-28.4, 28.4], [0, 2], [-17.4, -17], "#7c7468"),
    barrier([-28.4, -28], [2, 20], [-17, 17]),
    barrier([-28.4, 28.4], [2, 20], [-17.4, -17]),
    trim([-24.5, -15], [0, 0.01], around(0, 2.4), color),
    ...[0, -2.2, 2.2].map((z) =>
      marker("Start", [-22.5, 0, z], { rotation: [0, -90, 0], extras: { tag: `${team} start` } })),
    van(color),
    ...hedge(-19.5, -8.5),
    ...hedge(-19.5, 8.5),
    ...hedge(-6, -15.6),
    ...hedge(6, -15.6),
    lamp(-27.3, 16.3),
    lamp(-27.3, -16.3),
    lamp(0, -16.5),
    house(-38, -12, 3, "#6d5a6e"),
    house(-38, 0, 4, "#58657d"),
    house(-38, 12, 2, "#80665a"),
    house(-22, -27, 3, "#80665a"),
    house(-11, -28, 4, "#58657d"),
    house(11, -28, 2, "#6d5a6e"),
    house(22, -27, 4, "#5d7470"),
  ];
}

/** Where the lobby's guests wait, with a view into the bank. */
export const terrace: Part[] = [
  block("Terrace", [-6, 6], [0, 11], [18, 25], "#6b6f7e"),
  ...[3.5, 6, 8.5].map((y) => trim([-5, 5], around(y, 1.1), [17.95, 25.05], glow("#c99a55"))),
  ...[3.5, 6, 8.5].map((y) => trim([-6.05, 6.05], around(y, 1.1), [19, 24], glow("#c99a55"))),
  trim([-5.7, 5.7], [11, 11.02], [18.3, 24.7], "#a67c52"),
  trim([-6, 6], [11.9, 11.96], [18, 18.06], "white"),
  ...[-6, -3, 0, 3, 6].map((x) => trim(around(x * 0.99, 0.05), [11, 11.9], [18, 18.05], "white")),
  barrier([-6, 6], [11, 15], [17.6, 18]),
  barrier([-6, 6], [11, 15], [25, 25.4]),
  barrier([-6.4, -6], [11, 15], [18, 25]),
  barrier([6, 6.4], [11, 15], [18, 25]),
  ...[-0.8, 0.8, -2.4, 2.4, -4, 4].map((x) => marker("Lobby", [x, 11, 18.8], { extras: { tag: "lobby" } })),
];
