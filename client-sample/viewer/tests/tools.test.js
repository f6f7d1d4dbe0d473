// The viewer's tools: what is offered to whom, and what they remember.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";

import {
  connect, floor, projectFolder, startServer, until, weightless,
} from "../../../sdk/typescript/tests/harness.js";
import { clickAt, inPage, inWorld, openViewer, press, spotOf, startBrowser, toolsOffered } from "./browser.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

const crate = { name: "crate", shape: { type: "box", half_extents: [1, 1, 1] }, position: [0, 1, 0], mass: 10 };
const yard = { bodies: [floor, crate] };

async function enter(t, server, { settings = "", ...device } = {}) {
  const page = await openViewer(t, browser, server, { settings: `predict=off&${settings}`, ...device });
  await inWorld(page);
  return page;
}

/** Waits for the answers to all that the page has sent, and gives the types of shape that it then owns. */
function owned(page) {
  return page.evaluate(async () => {
    const { client } = tumble;
    for (let i = 0; i < 2; i++) await client.command({ type: "ray_cast", from: [0, 9, 0], to: [0, 10, 0] });
    const own = [...client.world.bodies.values()].filter(({ owner }) => owner === client.player);
    return own.map(({ shape }) => shape.type);
  });
}

async function letTicksPass(page, count) {
  const end = count + (await page.evaluate(() => tumble.client.world.tick));
  await inPage(page, (end) => tumble.client.world.tick > end, end);
}

test("shots are counted in each world by itself", async (t) => {
  const page = await enter(t, await startServer(t, { scene: { bodies: [floor] } }));
  await press(page, "Shoot");
  for (let i = 0; i < 13; i++) await clickAt(page, [i / 4, 0, 0]);
  assert.equal((await owned(page)).length, 12);

  // These boxes get the ids that the balls had.
  await page.evaluate(async (crate) => {
    await tumble.client.createWorld("next");
    await tumble.client.join("next");
    for (let i = 0; i < 14; i++) await tumble.client.spawn({ ...crate, name: `crate${i}`, position: [3 * i, 0, 0] });
  }, { ...crate, gravity_scale: 0 });
  await clickAt(page, [0, 0, 0]);
  assert.deepEqual(await owned(page), [...Array(14).fill("box"), "sphere"]);
});

test("a reset of football shows its player no error", async (t) => {
  const server = await startServer(t, { flags: ["--scene", join(projectFolder, "server/scenes/football.json")] });
  const page = await enter(t, server);
  const admin = await connect(t, server, { adminSecret: server.adminSecret });
  await inPage(page, () => tumble.client.world.inputReport);
  const old = await page.evaluate(() => {
    const { client, stage } = tumble;
    window.refusals = new Set();
    client.world.on("snapshot", () => window.refusals.add(client.world.inputReport.refusal));
    return String(stage.own.id);
  });
  await admin.controlWorld("main", "reset");
  await inPage(page, (old) => ![old, "0"].includes(String(tumble.client.world.inputReport.body)), old);
  assert.deepEqual(await page.evaluate(() => [...window.refusals]), [""]);
  assert.ok(await page.locator("#notice").isHidden());

  assert.deepEqual(await page.locator("#values dt").allTextContents(), ["red", "phase", "blue"]);
  assert.deepEqual(await toolsOffered(page), []);
  await press(page, "Gallery");
  assert.equal(await page.locator("#games button", { hasText: "football" }).count(), 1);
  assert.equal(await page.locator("#games button", { hasText: "pyramid" }).count(), 0);
});

test("a followed body that is dragged stops at the pointer", async (t) => {
  const page = await enter(t, await startServer(t, { scene: { ...weightless, bodies: [crate] } }));
  await clickAt(page, [0, 1, 0]);
  await press(page, "Follow");
  await page.evaluate(() => tumble.stage.frame(performance.now()));
  const { x, y } = await spotOf(page, [0, 1, 0]);
  await page.mouse.move(x, y);
  await page.mouse.down();
  let tremor = 0;
  await until(async () => {
    await page.mouse.move(x + 80, y + (tremor ^= 1));
    return page.evaluate((x) => {
      const { stage } = tumble;
      stage.frame(performance.now());
      const { position, velocity } = stage.followed.state;
      return Math.abs(stage.project(position).x - x) < 10 && Math.hypot(...velocity) < 0.2;
    }, x + 80);
  });
});

test("a pinch zooms, and neither spawns nor drags", async (t) => {
  const page = await enter(t, await startServer(t, { scene: yard }), { hasTouch: true });
  const browserInput = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => browserInput.send("Input.dispatchTouchEvent", { type, touchPoints });
  const distance = () => page.evaluate(() => tumble.stage.cameras.distance);
  await page.evaluate(() => {
    const command = tumble.client.command.bind(tumble.client);
    window.commands = [];
    tumble.client.command = (action) => (window.commands.push(action.type), command(action));
  });
  for (const [tool, slide] of [["Spawn", 0], ["Drag", 20]]) {
    await press(page, tool);
    const [{ x, y }, before] = [await spotOf(page, [0, 1, 0]), await distance()];
    await touch("touchStart", { id: 0, x, y });
    await touch("touchStart", { id: 0, x, y }, { id: 1, x: x + 60, y });
    await touch("touchMove", { id: 0, x: x - slide, y }, { id: 1, x: x + 90, y });
    await until(async () => (await distance()) < 0.8 * before);
    await letTicksPass(page, 6);
    await touch("touchEnd");
  }
  await owned(page);
  assert.deepEqual(await page.evaluate(() => window.commands), ["ray_cast", "ray_cast"]);
});

test("a spawned plane can be inspected and despawned, or undone", async (t) => {
  const server = await startServer(t, { scene: yard });
  const page = await enter(t, server, { settings: `admin=${server.adminSecret}` });
  await page.getByLabel("Shape").selectOption("Plane");
  for (const remover of ["Despawn", "Undo"]) {
    await press(page, "Spawn");
    await clickAt(page, [-3, 0, 1]);
    assert.deepEqual(await owned(page), ["plane"]);
    await press(page, "Drag");
    await clickAt(page, [-3, 0, 1]);
    await page.locator("#details", { hasText: "Shapeplane" }).waitFor();
    await press(page, remover);
    assert.deepEqual(await owned(page), []);
  }
});

test("only the tools that the policy allows are offered, and the inspector's text can be selected", async (t) => {
  const scene = { ...weightless, bodies: [{ ...crate, angular_velocity: [0, 1, 0], velocity: [0.05, 0, 0] }] };
  const config = 'policy.spawn_character = "admins"\nworlds.shut.spawn = "admins"';
  const server = await startServer(t, { scene, config });
  const page = await enter(t, server);
  assert.deepEqual(await toolsOffered(page), ["Drag", "Shoot", "Spawn", "Undo", "Follow", "Fit"]);
  assert.equal(await page.locator("#shapes option", { hasText: "Plane" }).count(), 0);

  await clickAt(page, [0, 1, 0]);
  await page.locator("#details dd").first().click({ clickCount: 3 });
  const id = await page.evaluate(() => String(tumble.stage.selected.id));
  await letTicksPass(page, 30);
  assert.equal(await page.evaluate(() => String(getSelection()).trim()), id);

  const admin = await connect(t, server, { adminSecret: server.adminSecret });
  await admin.controlWorld("main", "pause");
  await page.locator("[data-tool=shoot]:disabled").waitFor();
  await admin.createWorld("shut");
  await page.getByLabel("World", { exact: true }).selectOption("shut");
  await inWorld(page, "shut");
  assert.deepEqual(await toolsOffered(page), ["Follow", "Fit"]);
});
