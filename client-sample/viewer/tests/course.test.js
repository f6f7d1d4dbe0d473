// The gallery's obstacle race, played by keyboard.
/* global runner, limbs:writable, shoves:writable, swam:writable */

import assert from "node:assert/strict";
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { projectFolder, startServer, temporaryFolder, until } from "../../../sdk/typescript/tests/harness.js";
import { inPage, openViewer, startBrowser } from "./browser.js";
import { holdKeys, readyToPlay } from "./playing.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

/** The game without bots, and with a message that moves the runner, since a busy machine cannot time its keys. */
function startCourse(t) {
  const folder = temporaryFolder();
  cpSync(join(projectFolder, "server/scenes"), folder, { recursive: true });
  appendFileSync(join(folder, "course.lua"), `
    local start = rules.start
    function rules.start() start{bots = false, seconds = 3600} end
    function rules.message(player, _, to) runners.stand(places.of(player), json.decode(to)) end`);
  return startServer(t, { flags: ["--scene", join(folder, "course.json")] });
}

test("a runner is knocked over, gets up, shoves, climbs, swims and wins, all by keyboard", async (t) => {
  const server = await startCourse(t);
  const page = await openViewer(t, browser, server, { settings: "name=Ada" });
  await readyToPlay(page);
  await page.evaluate(() => {
    const { world } = tumble.client;
    Object.assign(window, { runner: tumble.stage.own, limbs: 0, shoves: 0, swam: false });
    world.on("spawned", (body) => (limbs += body.tag === "limb"));
    world.on("control_event", ({ name }) => (shoves += name === "shove"));
    world.on("snapshot", () => (swam ||= runner.state.position[1] < -0.6 && runner.state.position[2] < -139));
  });
  const moveTo = (position) => page.evaluate((to) => tumble.client.sendMessage("move", JSON.stringify(to)), position);
  const tapUntil = (key, condition) => until(() => page.keyboard.press(key).then(() => page.evaluate(condition)));

  await holdKeys(page, ["KeyW"], () => runner.state.position[2] < -1);
  await moveTo([-2, 0, -10]);
  await inPage(page, () => limbs >= 6 && !tumble.client.world.find(`ragdoll of ${runner.id}`) && runner.enabled);
  await tapUntil("KeyE", () => shoves > 0);

  await moveTo([0, 0, -116]);
  await page.getByText("checkpoint 4 of 6").waitFor();
  await tapUntil("Space", () => runner.state.position[1] > 0.3);
  await page.keyboard.down("KeyW");
  await tapUntil("Space", () => runner.state.position[2] < -124);
  await inPage(page, () => swam);
  await tapUntil("Space", () => tumble.client.world.values.get("phase") === "over");
  await page.getByText("Ada wins!").waitFor({ state: "attached" });
  assert.doesNotMatch(server.log, /error/);
});
