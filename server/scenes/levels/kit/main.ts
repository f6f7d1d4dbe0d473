// `npm run levels -- [--check] [GAME...]` writes the games' .glb files, or with --check fails if one is out of date.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { glb } from "./glb.js";
import type { Files } from "./parts.js";

const scenes = "server/scenes";
const games = readdirSync(join(scenes, "levels")).filter((file) => file.endsWith(".ts")).map((f) => basename(f, ".ts"));
const { values, positionals } = parseArgs({ options: { check: { type: "boolean" } }, allowPositionals: true });

function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

async function make(game: string): Promise<void> {
  const script = (await import(`../${game}.ts`)) as { default: Files };
  for (const [file, parts] of Object.entries(script.default)) {
    const path = join(scenes, file);
    const bytes = await glb(parts);
    if (!values.check) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, bytes);
      console.log(`${path}: ${Math.ceil(bytes.length / 1000)} kB`);
    } else if (!existsSync(path) || !readFileSync(path).equals(bytes)) {
      fail(`${path} is out of date: run ./dev levels ${game}`);
    }
  }
}

for (const game of positionals.length > 0 ? positionals : games) {
  if (games.includes(game)) await make(game);
  else fail(`no game is called ${game}: there are ${games.join(", ")}`);
}
