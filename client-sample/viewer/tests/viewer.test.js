// The viewer in headless Chromium, driven by mouse and keyboard.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import {
  ball, connect, floor, launch, play, startKeyedServer, startServer, until,
} from "../../../sdk/typescript/tests/harness.js";
import { clickAt, colourAt, inPage, inState, inWorld, openViewer, press, spotOf, startBrowser } from "./browser.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

const slab = { type: "box", half_extents: [0.3, 1.5, 2] };
const post = { name: "post", shape: slab, position: [3, 1.5, 0], motion: "static" };
const yard = { bodies: [floor, post, ball({ name: "marker", position: [-4, 0.5, -2] })] };

async function enter(t, server, options) {
  const page = await openViewer(t, browser, server, options);
  await inWorld(page);
  return page;
}

test("what one page spawns and drags, another and a UDP client see move and collide", async (t) => {
  const server = await startServer(t, { scene: yard });
  const [actor, watcher] = [await enter(t, server), await enter(t, server)];
  const udp = launch(t, "tumble-client", server.address, "--transport", "udp", "--json");
  await until(() => udp.lines.length > 0);

  const bare = await colourAt(watcher, [-1, 0.9, 0]);
  await press(actor, "Stats");
  await press(actor, "Spawn");
  await clickAt(actor, [-1, 0, 0]);
  const { name, position } = await inPage(actor, () => {
    tumble.client.world.interpolate();
    const body = [...tumble.client.world.bodies.values()].find(({ owner }) => owner === tumble.client.player);
    return body?.state.asleep && body.drawn.position[1] < 0.51 && { name: body.name, position: body.state.position };
  });
  assert.ok(Math.abs(position[0] + 1) < 0.2, `${position}`);
  await inPage(watcher, (name) => tumble.client.world.find(name)?.state.asleep, name);
  assert.notDeepEqual(await colourAt(watcher, [-1, 0.9, 0]), bare);

  await press(actor, "Drag");
  const [from, to] = [await spotOf(actor, position), await spotOf(actor, [4, 1, -1])];
  await actor.mouse.move(from.x, from.y);
  await actor.mouse.down();
  await actor.mouse.move(to.x, to.y, { steps: 3 });
  await inPage(watcher, (name) => {
    tumble.client.world.interpolate();
    return tumble.client.world.find(name)?.drawn.position[0] > 1.5;
  }, name);
  await watcher.locator("#event-log li", { hasText: "hit post" }).first().waitFor();
  await until(() => udp.lines.some((line) => line.event === "contact_begin" && line.a === "post" && line.b === name));
  await until(() => udp.lines.at(-1).bodies?.some((body) => body.name === name && body.position[0] > 1.5));
  await actor.mouse.up();
  await watcher.locator("figure", { hasText: /Clients\s*3/ }).waitFor();
});

test("it spawns every shape, shoots, walks, and starts a flat world from the gallery", async (t) => {
  const server = await startServer(t, { scene: yard });
  const page = await enter(t, server, { settings: `admin=${server.adminSecret}` });
  assert.ok(!page.url().includes(server.adminSecret));
  await press(page, "Stats");
  await press(page, "Shoot");
  await clickAt(page, [-4, 0.5, -2]);
  await inPage(page, () => Math.abs(tumble.client.world.find("marker").state.position[2] + 2) > 1);

  await press(page, "Walk");
  const start = await inPage(page, () => tumble.stage.followed?.state.grounded && tumble.stage.followed.state.position);
  await page.keyboard.down("KeyS");
  await inPage(page, (start) => tumble.stage.followed.state.position[2] > start[2] + 1, start);
  await page.keyboard.up("KeyS");
  await press(page, "Walk");

  for (const shape of await page.locator("#shapes option").allTextContents()) {
    await page.getByLabel("Shape").selectOption(shape);
    await page.mouse.click(380, 330);
  }
  await inPage(page, () => {
    return new Set([...tumble.client.world.bodies.values()].map(({ shape }) => shape?.type)).size === 10;
  });
  await page.evaluate(() => tumble.stage.frame(performance.now()));

  await press(page, "Gallery");
  await press(page, "pinball");
  await inWorld(page, "pinball");
  assert.ok(await page.evaluate(() => tumble.stage.cameras.camera.isOrthographicCamera));
  await page.getByLabel("World", { exact: true }).selectOption("main");
  await inWorld(page);
});

test("an admin pauses, steps and resets, and a player only sees that", async (t) => {
  const server = await startServer(t, { scene: yard });
  const [admin, player] = [await enter(t, server, { settings: `admin=${server.adminSecret}` }), await enter(t, server)];
  const markerId = () => String(tumble.client.world.find("marker")?.id);
  const first = await player.evaluate(markerId);
  await press(admin, "Pause");
  await player.getByText("Paused at tick").waitFor();
  assert.ok(await player.locator("#admin").isHidden());
  const { tick } = (await (await connect(t, server)).listWorlds()).worlds[0];
  await press(admin, "Step");
  await player.getByText(`Paused at tick ${tick + 1}`).waitFor();
  await press(admin, "Reset");
  await until(async () => ![first, "undefined"].includes(await player.evaluate(markerId)));
  await admin.getByText(`Paused at tick ${tick + 2}`).waitFor();
  await press(admin, "Pause");
  await player.locator("#pace").waitFor({ state: "hidden" });
});

test("another user's name for a body stays text", async (t) => {
  const server = await startServer(t, { scene: yard });
  const page = await enter(t, server);
  const name = `<img src=x onerror="alert(1)">`;
  await (await play(t, server)).spawn(ball({ name, position: [0, 0.6, 0] }));
  await inPage(page, (name) => tumble.client.world.find(name) !== undefined, name);
  await clickAt(page, [0, 0.55, 0]);
  await page.locator("#inspected", { hasText: name }).waitFor();
  await page.locator("#event-log", { hasText: name }).waitFor();
  assert.equal(await page.locator("img").count(), 1);
});

test("a tab that has had no frames or timers stays connected, and its next frame is current", async (t) => {
  const scene = { world: { gravity: [0, 0, 0] }, bodies: [ball({ name: "mover", velocity: [1, 0, 0] })] };
  const page = await enter(t, await startServer(t, { scene, config: "limits.timeout_seconds = 3" }));
  const behind = await page.evaluate(async () => {
    const { world } = tumble.client;
    window.requestAnimationFrame = () => 0;
    for (let timer = setTimeout(() => {}); timer > 0; timer--) clearInterval(timer);
    const end = world.tick + 240;
    await new Promise((resolve) => world.on("snapshot", (tick) => tick > end && resolve()));
    tumble.stage.frame(performance.now());
    const { state, drawn } = world.find("mover");
    return state.position[0] - drawn.position[0];
  });
  assert.ok(behind >= 0 && behind < 1.1, `${behind} m`);
});

test("it asks for a token over TLS, and says why it was refused", async (t) => {
  const keyed = await startKeyedServer(t, { scene: yard });
  const page = await openViewer(t, browser, keyed);
  await inState(page, "token_needed");
  await page.getByLabel("Token").fill(keyed.mint());
  await press(page, "Connect");
  await inWorld(page);

  const full = await startServer(t, { config: "limits.clients = 1" });
  await connect(t, full);
  const other = await openViewer(t, browser, full);
  await inState(other, "refused");
  assert.match(await other.locator("#status-detail").textContent(), /server full/);
});
