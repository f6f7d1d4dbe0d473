/** Reads the world value `viewer`, in which rules describe their game. See docs/viewer-games.md. */

import type { Replica } from "tumble-client";

import { colour, list, matching, number, oneOf, optional, record, table, text, vec3, type Read } from "./readers.js";

/** The gamepad's buttons, by their index in the standard mapping. */
export const padButtons = {
  A: 0, B: 1, X: 2, Y: 3, LB: 4, RB: 5, LT: 6, RT: 7, LS: 10, RS: 11, Up: 12, Down: 13, Left: 14, Right: 15,
};
export type PadButton = keyof typeof padButtons;

/** Any KeyboardEvent.code that a game could want, except those that move. */
const keyCodes = new RegExp(
  "^(Key(?![WASD])[A-Z]|Digit\\d|Numpad\\w+|F\\d\\d?|(Shift|Control|Alt|Bracket)(Left|Right)|Mouse[012]|Space|" +
    "Enter|Tab|Backspace|CapsLock|Backquote|Minus|Equal|Backslash|Semicolon|Quote|Comma|Period|Slash|Insert|" +
    "Delete|Home|End|Page(Up|Down))$",
);

const effectKeys = {
  type: oneOf("flame", "tracer", "blast", "sparks"),
  position: optional(vec3),
  to: optional(vec3),
  color: optional(colour),
  size: optional(number(0, 1000)),
  seconds: optional(number(0.01, 10)),
};
const readEffect = record({ ...effectKeys, body: optional((value) => String(value)) });

const readCamera = record({
  follow: optional(oneOf("free", "heading"), "free"),
  distance: optional(number(0, 200), 6),
  height: optional(number(-100, 100), 1.8),
  side: optional(number(-100, 100), 0),
  pitch: optional(number(-1.4, 1.4), 0.25),
  target: optional(text),
});

const readButton = record({
  name: text,
  key: matching(keyCodes, 'a key\'s code such as "KeyE", "Space" or "Mouse0", other than those that move'),
  pad: optional(oneOf(...(Object.keys(padButtons) as PadButton[]))),
});

const readMeter = record({ name: text, memory: text, max: optional(number(1e-9, 1e15)), color: optional(colour) });

const readGame = record({
  camera: optional(readCamera, readCamera({}, "")),
  drives: optional(text),
  aim: optional(oneOf("move", "camera"), "move"),
  speed: optional(number(0, 100), 6),
  predict_radius: optional(number(0, 1e6), 0),
  facing: optional(oneOf("move", "body"), "move"),
  buttons: optional(list(readButton, 8), []),
  meters: optional(list(readMeter, 6), []),
  effects: optional(table(record(effectKeys)), new Map()),
  scoreboard: optional(list(text, 8)),
  help: optional(text, ""),
  sky: optional(oneOf("day", "dusk", "night"), "day"),
});

export type Game = Read<typeof readGame>;
export type Button = Read<typeof readButton>;
export type Effect = Read<typeof readEffect>;

/** What holds in a world that describes no game. */
export const sandbox: Game = {
  ...readGame({}, ""),
  buttons: ["KeyE", "KeyF", "KeyQ", "ShiftLeft"].map((key, i) => ({ name: `Button ${i + 1}`, key, pad: undefined })),
};

function parse(json: string, path: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new TypeError(`${path}: is not JSON`);
  }
}

let last: { json?: string; game?: Game; problem?: string } = {};

function describe(world: Replica | undefined): typeof last {
  const json = world?.values.get("viewer");
  if (json === last.json) return last;
  try {
    last = { json, game: json === undefined ? undefined : readGame(parse(json, "viewer"), "viewer") };
  } catch (error) {
    last = { json, problem: `The game's description is ignored. ${(error as Error).message}` };
  }
  return last;
}

/** The same object for as long as the value stays the same. Undefined if there is none, or it has a mistake. */
export const gameOf = (world: Replica | undefined): Game | undefined => describe(world).game;

export const mistakeIn = (world: Replica | undefined): string | undefined => describe(world).problem;

/** The effect that an event or a message stands for, if any. Throws if its data has a mistake. */
export function effectOf(game: Game | undefined, name: string, data: string): Effect | undefined {
  const effect = game?.effects.get(name);
  const path = `effect "${name}"`;
  return effect && readEffect({ ...effect, ...(data ? (parse(data, path) as object) : {}) }, path);
}
