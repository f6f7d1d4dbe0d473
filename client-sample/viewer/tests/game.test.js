// The viewer in a world that has rules, and in a recording.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";

import {
  ball, car, connect, echo, floor, play, projectFolder, startReplay, startServer, until, weightless,
} from "../../../sdk/typescript/tests/harness.js";
import { clickAt, colourAt, inPage, inWorld, openViewer, press, startBrowser, toolsOffered } from "./browser.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

const football = { flags: ["--scene", join(projectFolder, "server/scenes/football.json")] };

/** The banner keeps its text once it has faded. */
const announced = (page, hasText) => page.locator("#banner", { hasText }).waitFor({ state: "attached" });

test("the viewer plays football: it is given a character, kicks, and shows the score", async (t) => {
  const server = await startServer(t, football);
  const page = await openViewer(t, browser, server, { settings: "name=Ada" });
  await announced(page, "You play for red");
  await inPage(page, () => tumble.stage.own?.name === "red 1" && tumble.client.world.find("ball").state.asleep);
  const [red, green, blue] = await colourAt(page, [-4, 0.7, 0]);
  assert.ok(red > 1.5 * green && red > 1.5 * blue, `${red} ${green} ${blue}`);

  await page.keyboard.down("KeyD");
  await until(async () => {
    await page.keyboard.press("KeyE");
    return page.evaluate(() => tumble.client.world.values.get("red") !== "0");
  });
  await page.keyboard.up("KeyD");
  await announced(page, "Goal for red, kicked by Ada");
  await page.locator("#values div", { hasText: /^red1$/ }).waitFor();

  const other = await connect(t, server);
  assert.equal((await other.join()).values.get("red"), "1");
  await assert.rejects(other.command({ type: "impulse", body: "ball", impulse: [9, 0, 0] }), /only run, jump and kick/);
});

test("the viewer draws edits and water, and hides a disabled body", async (t) => {
  const water = { type: "water", min: [3, 0, -2], max: [7, 1, 2] };
  const server = await startServer(t, { scene: { bodies: [floor], fields: [water] } });
  const owner = await play(t, server);
  const body = await owner.spawn(ball({ name: "red", position: [0, 0.5, 0], data: "#ff0000" }));
  const page = await openViewer(t, browser, server);
  await inWorld(page);
  const isRed = async (point) => colourAt(page, point).then(([red, green, blue]) => red > 2 * green && red > 2 * blue);
  assert.deepEqual([await isRed([0, 0.5, 0]), await isRed([-1.7, 0.5, 0])], [true, false]);
  await owner.command({ type: "set", body, shape: { type: "box", half_extents: [2, 0.5, 0.5] } });
  await until(() => isRed([-1.7, 0.5, 0]));
  await owner.command({ type: "set", body, enabled: false });
  await until(async () => !(await isRed([0, 0.5, 0])));
  const [wet, dry] = [await colourAt(page, [4, 1, 0]), await colourAt(page, [-4, 1, 0])];
  assert.ok(wet[2] > dry[2] + 20, `${wet} ${dry}`);
});

test("the keyboard drives the viewer's own vehicle", async (t) => {
  const page = await openViewer(t, browser, await startServer(t, { scene: { bodies: [floor] } }));
  await inWorld(page);
  await page.evaluate((def) => void tumble.client.spawn(def), car());
  await page.locator("#hint", { hasText: "Drive" }).waitFor({ state: "attached" });
  await page.keyboard.down("KeyW");
  await inPage(page, () => tumble.stage.own.state.velocity[2] < -2);
  await page.keyboard.down("KeyA");
  await inPage(page, () => tumble.stage.own.state.angular_velocity[1] > 0.2);
  await inPage(page, () => (tumble.stage.frame(performance.now()), tumble.stage.own.drawnWheels[0].steer > 0.2));
});

test("the viewer shows a value and a message as text", async (t) => {
  const server = await startServer(t, echo);
  const page = await openViewer(t, browser, server);
  await inWorld(page);
  const text = `<img src=x onerror="alert(1)">`;
  await (await play(t, server)).sendMessage("echo", text);
  await announced(page, text);
  await page.locator("#values", { hasText: text }).waitFor();
  assert.equal(await page.locator("img").count(), 1);
});

test("the viewer's slider takes a recording forward and back, and its button plays it to the end", async (t) => {
  const replay = await startReplay(t, { ...weightless, bodies: [ball({ name: "mover", velocity: [1, 0, 0] })] });
  const page = await openViewer(t, browser, replay);
  await inWorld(page);
  assert.deepEqual(await toolsOffered(page), ["Follow", "Fit"]);
  await clickAt(page, [0, 0, 0]);
  await press(page, "Follow");
  const timeline = page.locator("#timeline");
  for (const tick of [120, 30]) {
    await page.getByLabel("Time").fill(String(tick));
    await inPage(page, (x) => Math.abs(tumble.client.world?.find("mover").state.position[0] - x) < 0.005, tick / 60);
    await timeline.getByText(`0:0${(tick / 60).toFixed(1)} /`).waitFor();
    await page.locator("#details", { hasText: `Position${(tick / 60).toFixed(2)},` }).waitFor();
    assert.ok(await page.evaluate(() => tumble.stage.followed === tumble.client.world.find("mover")));
  }
  await timeline.getByRole("button", { name: "Play" }).click();
  await inPage(page, () => tumble.client.world?.paused && tumble.client.world.tick > 150);
  assert.ok(await page.locator("#notice").isHidden());
});

test("the viewer draws the rules' lines for an admin, and follows a move to another world", async (t) => {
  const rules = `
    function rules.tick() world.draw_point({0, 1, 0}, 0xff0000, 5) end
    function rules.message(player)
      world.create_world({name = "next", scene = "bounce"})
      world.move_player(player, "next")
    end`;
  const server = await startServer(t, { scene: { bodies: [floor], rules: "game.lua" }, files: { "game.lua": rules } });
  const page = await openViewer(t, browser, server, { settings: `admin=${encodeURIComponent(server.adminSecret)}` });
  await inWorld(page);
  await until(() => colourAt(page, [0, 1, 0]).then(([red, green, blue]) => red > 200 && green + blue < 60));
  await page.evaluate(() => tumble.client.sendMessage("go"));
  await inWorld(page, "next");
});
