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
const statusIs = (page, hasText) => page.locator("#meters", { hasText }).waitFor();

async function enter(t, params) {
  const server = await startServer(t);
  const admin = await connect(t, server, { adminSecret: server.adminSecret });
  await admin.createWorld("game", { scene: "heist", params: JSON.stringify(params) });
  return openViewer(t, browser, server, { settings: "world=game" });
}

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
  await valueIs(page, "phase", "play");
  assert.match(await page.evaluate(() => tumble.client.world.info.name), /^heist-\d+$/);
  await inPage(page, () => [...tumble.client.world.bodies.values()].filter((body) => body.character).length === 6);
  assert.doesNotMatch(server.log, /error/i);
});

test("the keyboard and the mouse rob the vault", async (t) => {
  const page = await enter(t, { wait: 1, seconds: 1800, bots: false });
  await valueIs(page, "phase", "play");
  await readyToPlay(page);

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
});

test("after a match its players return to their lobby, even if that has gone", async (t) => {
  const page = await enter(t, { mode: "match", seconds: 1, lobby: "hall", wait: 600 });
  await inWorld(page, "hall");
  await statusIs(page, "This is the lobby");
});

test("a rival's client is sent nothing of a stash, in a match that a scene file started", async (t) => {
  const server = await startServer(t, { flags: ["--scene", join(projectFolder, "server/scenes/heist.json")] });
  const admin = await connect(t, server, { adminSecret: server.adminSecret });
  const rival = await connect(t, server);
  const messages = collect(rival, "message");
  await rival.join("main");
  const match = await until(() => rival.world?.values.has("phase") && rival.world.complete && rival.world);
  const bodies = [...match.bodies.values()];
  const values = [...match.values];
  match.on("spawned", (body) => bodies.push(body));
  match.on("value", (...pair) => values.push(pair));

  const truth = await admin.join(match.info.name, { observe: true });
  const ofBlue = (tag) => tagged(truth, tag).find((body) => body.state.position[0] > 0);
  const secrets = [await until(() => ofBlue("loot")), ofBlue("stash")];
  const { tick } = truth;
  await until(() => match.tick > tick);
  assert.equal(tagged(match, "stash").length, 1);
  assert.deepEqual(bodies.filter((body) => secrets.some(({ id }) => id === body.id)), []);

  // Every hideout has a coordinate such as 24.5. Only hits and blasts, which all can see, may have a position.
  const said = [...values, ...messages.map(({ topic, data }) => [topic, data])];
  const texts = said.filter(([key]) => !["hit", "blast"].includes(key)).map(([, text]) => text);
  assert.deepEqual(texts.filter((text) => /\d\d\.\d/.test(text)), []);

  assert.deepEqual(match.info.files.map(({ name }) => name).sort(), ["heist/bank.glb", "heist/props.glb"]);
  for (const { name } of match.info.files) {
    assert.doesNotMatch(await (await fetch(rival.fileUrl(name))).text(), /hideout/i);
  }
});
