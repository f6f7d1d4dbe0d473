// Plays the gallery's rally in the viewer.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { connect, startServer } from "../../../sdk/typescript/tests/harness.js";
import { inPage, openViewer, startBrowser } from "./browser.js";
import { fingersOn, holdKeys, readyToPlay } from "./playing.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

/** Ann is alone on the pitch. `lineUp` puts her car at rest, facing the blue goal, and the ball at some place. */
async function startMatch(t, device) {
  const server = await startServer(t);
  const admin = await connect(t, server, { adminSecret: server.adminSecret });
  await admin.createWorld("match", { scene: "rally", params: JSON.stringify({ bots: false }) });
  await admin.join("match", { observe: true });
  const page = await openViewer(t, browser, server, { settings: "world=match&name=Ann", ...device });
  await readyToPlay(page);
  await inPage(page, () => tumble.client.world.values.get("phase") === "play");

  const atRest = { rotation: [0, 0, 0, 1], velocity: [0, 0, 0], angular_velocity: [0, 0, 0] };
  async function lineUp(ball) {
    await admin.command({ type: "set", body: "red 1", position: [0, 0.6, -22], ...atRest });
    await admin.command({ type: "set", body: "ball", position: ball, ...atRest });
    await inPage(page, () => Math.abs(tumble.stage.own.state.position[2] + 22) < 0.1);
  }
  await lineUp([20, 1.5, 20]);
  await remember(page);
  return { page, lineUp };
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
const hasLanded = () => tumble.stage.own.state.position[1] < 0.7;
const hasTurnedRight = () => window.seen.rightward > 1;
const hasScored = () => window.seen.goals.length > 0;
const beforeTheGoal = [0, 1.5, -34];

async function checkGoal(page) {
  const { goals, boosts } = await page.evaluate(() => window.seen);
  assert.equal(goals[0], "Goal for red, by Ann");
  assert.ok(boosts > 0, "the car boosted");
  await page.locator("#values div", { hasText: /red\s*1/i }).waitFor();
  assert.equal(await page.locator("#player-status").textContent(), "You drive for red");
  assert.equal(await page.evaluate(() => tumble.stage.predictor.body === tumble.stage.own), true);
}

test("a player jumps, steers, boosts and scores by keyboard", async (t) => {
  const { page, lineUp } = await startMatch(t);
  await holdKeys(page, ["Space"], hasJumped);
  await inPage(page, hasLanded);
  await holdKeys(page, ["KeyW", "KeyD"], hasTurnedRight);
  await inPage(page, () => Math.hypot(...tumble.stage.own.state.velocity) < 0.1);
  await lineUp(beforeTheGoal);
  await holdKeys(page, ["ShiftLeft", "KeyW"], hasScored);
  await checkGoal(page);
});

test("a player jumps, steers, boosts and scores by touch", async (t) => {
  const { page, lineUp } = await startMatch(t, { hasTouch: true, viewport: { width: 667, height: 375 } });
  await page.touchscreen.tap(330, 150);
  const fingers = await fingersOn(page);
  await fingers.tapButton("Jump");
  await inPage(page, hasJumped);
  await inPage(page, hasLanded);
  await fingers.pushStick(0.7, 0.7);
  await inPage(page, hasTurnedRight);
  await fingers.releaseStick();
  await inPage(page, () => Math.hypot(...tumble.stage.own.state.velocity) < 0.1);
  await lineUp(beforeTheGoal);
  await fingers.holdButton("Boost");
  await fingers.pushStick(0, 1);
  await inPage(page, hasScored);
  await checkGoal(page);
});
