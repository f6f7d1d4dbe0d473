// Times a rollback of ten ticks with a car and 30 moving bodies: natively, in Node and in Chromium.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { startBrowser } from "../../client-sample/viewer/tests/browser.js";
import { projectFolder } from "../../sdk/typescript/tests/harness.js";
import { native, playTape } from "./probe.js";

const ahead = 10;
/** The first two seconds are left out, in which the engine compiles the module's hot functions again. */
const warmUp = 120;

const folder = mkdtempSync(join(tmpdir(), "tumble-bench-"));
const browser = await startBrowser();
try {
  const tape = join(folder, "tape");
  native("record", join(projectFolder, "tests/web/scenes/rollback.json"), "1200", tape);
  const page = await browser.newPage();
  const runs = {
    native: native("rollback", tape, `${ahead}`).map(Number),
    [`Node ${process.versions.node}`]: (await playTape(tape, { ahead })).times,
    [`Chromium ${browser.version()}`]: (await playTape(tape, { page, ahead })).times,
  };
  const meanOf = (times) => times.reduce((sum, time) => sum + time) / times.length;
  console.log("| ms | mean | median | p99 | mean to native's | mean while warming up |\n|---|---|---|---|---|---|");
  for (const [name, all] of Object.entries(runs)) {
    const times = all.slice(warmUp).sort((a, b) => a - b);
    const at = (share) => times[Math.floor(share * times.length)];
    const ratio = meanOf(times) / meanOf(runs.native.slice(warmUp));
    const figures = [meanOf(times), at(0.5), at(0.99), ratio, meanOf(all.slice(0, warmUp))];
    console.log(`| ${name} | ${figures.map((figure) => figure.toFixed(2)).join(" | ")} |`);
  }
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
