// The viewer's prediction, over a slow link.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { car, dashing, floor, startServer, until, walker } from "../../../sdk/typescript/tests/harness.js";
import { startRelay } from "../../../sdk/typescript/tests/relay.js";
import { inPage, inWorld, openViewer, startBrowser } from "./browser.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

/** Opens the viewer 300 ms from a server, with a body of its own. */
async function openWith(t, world, def, settings) {
  const relay = await startRelay(t, await startServer(t, world), { delayMs: 150 });
  const page = await openViewer(t, browser, relay, { settings });
  await inWorld(page);
  await page.evaluate((def) => void tumble.client.spawn(def), def);
  await inPage(page, () => tumble.stage.own?.state.grounded || tumble.stage.own?.state.asleep);
  return page;
}

/** Waits until the user's body is predicted, and stands still. */
function standing(page) {
  return inPage(page, () => {
    const { predictor, own } = tumble.stage;
    predictor.update();
    return predictor.body === own && Math.hypot(...predictor.state(own).velocity, ...own.state.velocity) < 0.01;
  });
}

/** A stall of this machine holds the input clock back and makes a press stale, so a try may be spoilt. */
function someTry(page, code, condition) {
  return until(async () => (await standing(page), condition(await frameAfter(page, code))));
}

/**
 * Taps a key for the frame that follows 1/60 s later, and draws that. The page handles no message meanwhile, so
 * nothing that the server says can be the cause of a change.
 */
function frameAfter(page, code) {
  return page.evaluate((code) => {
    const { stage } = tumble;
    const now = performance.now();
    stage.predictor?.update(now);
    const from = [...stage.own.drawn.position];
    dispatchEvent(new KeyboardEvent("keydown", { code }));
    stage.frame(now + 1000 / 60);
    dispatchEvent(new KeyboardEvent("keyup", { code }));
    const moved = Math.hypot(...stage.own.drawn.position.map((x, i) => x - from[i]));
    return { moved, steer: stage.own.drawnWheels[0]?.steer, dashed: stage.predictor?.memory.get("dashed") };
  }, code);
}

test("a key moves the player's character on the next frame, by the world's control script", async (t) => {
  const page = await openWith(t, dashing, walker());
  // At 6 m/s it goes 0.1 m in a tick. The input clock may run 5% fast or slow, and the key falls within a tick.
  await someTry(page, "KeyD", ({ moved }) => (t.diagnostic(`moved ${moved} m`), moved > 0.09 && moved < 0.21));
  await someTry(page, "KeyE", ({ dashed }) => dashed);
  await someTry(page, "KeyE", () => page.evaluate(() => tumble.client.world.memory.get("dashed")));
  assert.ok(await page.locator("#problem").isHidden());
});

test("a key turns a vehicle's wheels on the next frame", async (t) => {
  const page = await openWith(t, { scene: { bodies: [floor] } }, car());
  await someTry(page, "KeyA", ({ steer }) => steer > 0);
});

test("with prediction off, the key waits for the server", async (t) => {
  const page = await openWith(t, dashing, walker(), "predict=off");
  await page.evaluate(() => tumble.stage.frame(performance.now()));
  assert.ok((await frameAfter(page, "KeyD")).moved < 0.01);
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.doesNotMatch(fetched.join(), /\.wasm/);
});

test("the viewer says why it does not predict", async (t) => {
  const page = await openWith(t, dashing, walker());
  await page.evaluate(() => tumble.stage.predictor.close());
  await page.locator("#problem", { hasText: "nothing is predicted" }).waitFor();
});
