// Plays the gallery's rally in the viewer.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { connect, startServer } from "../../../sdk/typescript/tests/harness.js";
import { inPage, openViewer, startBrowser } from "./browser.js";
import { fingersOn, holdKeys, readyToPlay } from "./playing.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

/** Two idle players come first, so Ann gets the car from which a straight run scores. */
async function startMatch(t, device) {
  const server = await startServer(t);
  const admin = await connect(t, server, { adminSecret: server.adminSecret });
  await admin.createWorld("match", { scene: "rally", params: JSON.stringify({ bots: false }) });
  for (const name of ["Bob", "Cy"]) await (await connect(t, server, { name })).join("match");
  const page = await openViewer(t, browser, server, { settings: "world=match&name=Ann", ...device });
  await readyToPlay(page);
  await inPage(page, isInPlay);
  await remember(page);
  return page;
}

/** Keeps the extremes of what the server says, since a test that polls could miss a jump. */
function remember(page) {
  return page.evaluate(() => {
    const seen = (window.seen = { height: 0, rightward: 0, boosts: 0, goals: [] });
    tumble.client.world.on("snapshot", () => {
      const { position, angular_velocity } = tumble.stage.own.state;
      seen.height = Math.max(seen.height, position[1]);
      seen.rightward = Math.max(seen.rightward, -angular_velocity[1]);
    });
    tumble.client.world.on("control_event", ({ name }) => (seen.boosts += name === "boost"));
    tumble.client.on("message", ({ topic, data }) => topic === "goal" && seen.goals.push(data));
  });
}

// A jump rises 1.5 m from the 0.6 m at which the car stands.
const hasJumped = () => window.seen.height > 1.8;
const isInPlay = () => tumble.client.world.values.get("phase") === "play";
const hasTurnedRight = () => window.seen.rightward > 1;
const hasBoosted = () => window.seen.boosts > 0;
const isPredicted = () => (tumble.stage.frame(performance.now()), tumble.stage.predictor.body === tumble.stage.own);
const hasScored = () => window.seen.goals.length > 0;

async function checkGoal(page) {
  assert.deepEqual(await page.evaluate(() => window.seen.goals), ["Goal for red, by Ann"]);
  await page.locator("#values div", { hasText: /red\s*1/i }).waitFor();
  assert.equal(await page.locator("#player-status").textContent(), "You drive for red");
  await inPage(page, isPredicted);
}

/** Waits for the next kick-off, and forgets how the goal's blast threw the car. */
async function playOn(page) {
  await inPage(page, () => tumble.stage.own.state.position[2] > 30);
  await inPage(page, isInPlay);
  await page.evaluate(() => Object.assign(window.seen, { height: 0, rightward: 0 }));
}

test("a player scores, jumps, steers and boosts by keyboard", async (t) => {
  const page = await startMatch(t);
  await holdKeys(page, ["KeyW"], hasScored);
  await checkGoal(page);
  await playOn(page);
  await holdKeys(page, ["Space"], hasJumped);
  await holdKeys(page, ["KeyW", "KeyD"], hasTurnedRight);
  await holdKeys(page, ["ShiftLeft"], hasBoosted);
});

test("a player scores, jumps, steers and boosts by touch", async (t) => {
  const page = await startMatch(t, { hasTouch: true, viewport: { width: 667, height: 375 } });
  await page.touchscreen.tap(330, 150);
  const fingers = await fingersOn(page);
  await fingers.pushStick(0, 1);
  await inPage(page, hasScored);
  await fingers.releaseStick();
  await checkGoal(page);
  await playOn(page);
  await fingers.tapButton("Jump");
  await inPage(page, hasJumped);
  await fingers.pushStick(0.7, 0.7);
  await inPage(page, hasTurnedRight);
  await fingers.holdButton("Boost");
  await inPage(page, hasBoosted);
});
