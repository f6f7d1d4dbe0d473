// The WebAssembly build against the native one.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";

import { startBrowser } from "../../client-sample/viewer/tests/browser.js";
import { projectFolder, temporaryFolder } from "../../sdk/typescript/tests/harness.js";
import { native, playTape } from "./probe.js";

const ticks = 600;
const gallery = join(projectFolder, "server/scenes");
const yard = join(projectFolder, "tests/web/scenes/yard.json");
const scenes = readdirSync(gallery).filter((name) => name.endsWith(".json")).map((name) => join(gallery, name));

let browser, page;
before(async () => (page = await (browser = await startBrowser()).newPage()));
after(() => browser.close());

for (const scene of [...scenes, yard]) {
  test(`every tick of ${basename(scene)} has the native hash, in Node and in Chromium`, async () => {
    const tape = join(temporaryFolder(), "tape");
    const expected = native("record", scene, `${ticks}`, tape);
    assert.equal(expected.length, ticks);
    for (const [where, options] of Object.entries({ Node: {}, Chromium: { page } })) {
      const { hashes, memory } = await playTape(tape, options);
      const first = expected.findIndex((hash, tick) => hash !== hashes[tick]);
      assert.equal(first, -1, `${where} differs from the step of tick ${first} on`);
      // The yard's script raises 20 errors a tick, and each would leak kilobytes if destructors were skipped.
      if (scene === yard) assert.ok(memory.at(-1) - memory[ticks / 3] < 2 << 20, `${memory.at(-1)} bytes`);
    }
  });
}

test("the shipped module is under 700 KB gzipped, and imports nothing", () => {
  const module = readFileSync(join(projectFolder, "sdk/typescript/dist/src/predict/predict.wasm"));
  const size = gzipSync(module, { level: 9 }).length;
  assert.ok(size < 700_000, `${size} bytes`);
  assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(module)), []);
});
