// The gallery's heist, from its lobby into a match and back.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { collect, connect, projectFolder, startServer, until } from "../../../sdk/typescript/tests/harness.js";
import { inPage, inWorld, openViewer, startBrowser } from "./browser.js";
import { holdKeys, ownState, readyToPlay } from "./playing.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

const tagged = (world, tag) => [...world.bodies.values()].filter((body) => body.tag === tag);
const valueIs = (page, ...pair) => inPage(page, ([key, value]) => tumble.client.world?.values.get(key) === value, pair);
const worldOf = (page) => inPage(page, () => tumble.client.world?.info.name);
const statusIs = (page, hasText) => page.locator("#meters", { hasText }).waitFor();

/** Red's camera looks along +X, so W walks that way and D along +Z. Each tap of a key covers most of what is left. */
async function walk(page, ...points) {
  const keys = [["KeyS", "KeyW"], ["KeyA", "KeyD"]];
  for (const [x, z] of points) {
    await until(async () => {
      const { position, velocity } = await ownState(page);
      if (Math.hypot(...velocity) > 0.5) return false;
      const gaps = [x - position[0], z - position[2]];
      const axis = Math.abs(gaps[0]) > Math.abs(gaps[1]) ? 0 : 1;
      if (Math.abs(gaps[axis]) < 0.4) return true;
      await page.keyboard.press(keys[axis][+(gaps[axis] > 0)], { delay: 150 * Math.abs(gaps[axis]) });
      return false;
    });
  }
}

test("choosing heist in the gallery leads through a lobby into a match with bots", async (t) => {
  const server = await startServer(t);
  const page = await openViewer(t, browser, server);
  await inWorld(page);
  await page.getByRole("button", { name: "Gallery" }).click();
  await page.getByRole("button", { name: "heist" }).click();
  await statusIs(page, "This is the lobby");
  await valueIs(page, "phase", "ready");
  assert.match(await worldOf(page), /^heist-\d+$/);
  await inPage(page, () => [...tumble.client.world.bodies.values()].filter((body) => body.character).length === 6);
  assert.doesNotMatch(server.log, /error/i);
});

test("the keyboard and the mouse rob the vault, and the winner returns to a lobby that had gone", async (t) => {
  const server = await startServer(t);
  const admin = await connect(t, server, { adminSecret: server.adminSecret });
  await admin.createWorld("hall", { scene: "heist", params: JSON.stringify({ wait: 2, bots: false }) });
  const page = await openViewer(t, browser, server, { settings: "world=hall" });
  await valueIs(page, "phase", "play");
  await readyToPlay(page);
  const match = await worldOf(page);
  await admin.controlWorld("hall", "delete");

  // Through the front doors, and shoot the vault's brick wall down.
  await walk(page, [-9, 0], [-9, 2]);
  await page.mouse.move(380, 240);
  await page.mouse.down();
  await inPage(page, () => tumble.client.world.find("West vault wall 1")?.tag !== "brick");
  await page.mouse.up();

  // Crawl in through the vent, and carry the gold out through the hole.
  await walk(page, [-9, -2.5]);
  await holdKeys(page, ["ShiftLeft", "KeyW"], () => tumble.stage.own.state.position[0] > -4.4);
  await walk(page, [-3, -2.5], [-3, 1.2]);
  await holdKeys(page, ["KeyW"], () => tumble.client.world.memory.get("load") === 3);
  await statusIs(page, "Carry it to your stash");
  const stash = await inPage(page, () =>
    [...tumble.client.world.bodies.values()].find((body) => body.tag === "stash").state.position);
  await walk(page, [-3, 2.5], [-7.5, 2.5], [-7.5, 0], [-16, 0], [-16, stash[2]], [stash[0] + 1, stash[2]]);
  await page.locator("#values div", { hasText: /^red3$/ }).waitFor();

  await page.keyboard.press("KeyQ");
  await inPage(page, () => tumble.client.world.memory.get("charge") < 100);

  await admin.controlWorld(match, "pause");
  await admin.controlWorld(match, "step", 160 * 60);
  await inWorld(page, "hall");
  await statusIs(page, "This is the lobby");
  assert.doesNotMatch(server.log, /error/i);
});

test("a rival's client is sent nothing of a stash, in a match that a scene file started", async (t) => {
  const server = await startServer(t, { flags: ["--scene", join(projectFolder, "server/scenes/heist.json")] });
  const admin = await connect(t, server, { adminSecret: server.adminSecret });
  const rival = await connect(t, server);
  const messages = collect(rival, "message");
  await rival.join("main");
  await admin.controlWorld("main", "pause");
  await admin.controlWorld("main", "step", 9 * 60);
  const match = await until(() => rival.world?.values.has("phase") && rival.world.complete && rival.world);
  const bodies = [...match.bodies.values()];
  const values = [...match.values];
  match.on("spawned", (body) => bodies.push(body));
  match.on("value", (...pair) => values.push(pair));

  const truth = await admin.join(match.info.name, { observe: true });
  await admin.controlWorld(match.info.name, "pause");
  await admin.controlWorld(match.info.name, "step", 40 * 60);
  await until(() => Number(match.values.get("blue")) > 0 && truth.paused && match.tick === truth.tick);

  // Blue's side is +X.
  const secrets = [...tagged(truth, "stash"), ...tagged(truth, "loot")].filter((body) => body.state.position[0] > 0);
  const [stash] = secrets;
  assert.ok(secrets.length > 1);
  assert.equal(tagged(match, "stash").length, 1);
  assert.deepEqual(bodies.filter((body) => secrets.some(({ id }) => id === body.id)), []);

  const [x, , z] = stash.state.position.map((metres) => Math.abs(metres).toFixed(1).replace(".0", ""));
  const position = new RegExp(`${x}(\\.0)?,0(\\.0)?,-?${z}\\b`);
  assert.match(JSON.stringify(stash.state.position.map((metres) => Number(metres.toFixed(1)))), position);
  assert.doesNotMatch(JSON.stringify([values, messages]), position);
  assert.deepEqual(match.info.files.map(({ name }) => name).sort(), ["heist/bank.glb", "heist/props.glb"]);
  for (const { name } of match.info.files) {
    assert.doesNotMatch(await (await fetch(rival.fileUrl(name))).text(), /hideout/i);
  }
});
