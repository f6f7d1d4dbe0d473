// Reads the figures that a level shares with its game's Lua, so that each is written only once.
import { readFileSync } from "node:fs";

/** The number in the file's one `name = 12.5`. The file's path is from server/scenes. */
export function luaNumber(file: string, name: string): number {
  const source = readFileSync(`server/scenes/${file}`, "utf8");
  const found = [...source.matchAll(new RegExp(`\\b${name} = (-?[\\d.]+) *(,|}|--|$)`, "gm"))];
  if (found.length !== 1) throw new Error(`${file}: must set ${name} to a plain number, once`);
  return Number(found[0][1]);
}
