// Playing a game that describes itself: keyboard, mouse, gamepad and touch, the chase camera, and what the page shows.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { car, floor, startServer, until, walker } from "../../../sdk/typescript/tests/harness.js";
import { colourAt, inPage, inWorld, openViewer, startBrowser } from "./browser.js";
import { cameraPosition, fingersOn, holdKeys, ownState, readyToPlay, setGamepad } from "./playing.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

const glow = { type: "tracer", color: "#00ff00", position: [-2, 0, 0], to: [4, 0, 0], size: 1, seconds: 10 };
const description = {
  camera: { distance: 5, height: 1.5, pitch: 0, target: "goal" },
  aim: "camera",
  speed: 4,
  buttons: [{ name: "Dash", key: "ShiftLeft" }, { name: "Fire", key: "Mouse0" }],
  meters: [{ name: "Dashes", memory: "dashes" }],
  effects: { dash: glow, shot: { type: "tracer" } },
  help: "Find the wall",
};

/** The rules give each player a body, show its input as values, and run whatever command a message holds. */
const files = {
  "game.lua": `
    local function spawn(player) world.spawn(state.body, player) end
    function rules.start(params) state.body = params.body; world.set_value("viewer", params.viewer) end
    rules.join = spawn
    function rules.input(player, input)
      world.set_value("held", input.held)
      world.set_value("aim", input.aim)
    end
    function rules.message(player, topic, data)
      if topic == "respawn" then world.despawn("me"); spawn(player)
      elseif topic == "command" then world.apply(json.decode(data))
      else world.send(player, topic, data) end
    end`,
  "move.lua": `
    function control(body, input, memory)
      if input.pressed & 1 ~= 0 then memory.dashes = (memory.dashes or 0) + 1; world.emit("dash") end
      if body.character then world.move{body = body.id, velocity = input.move, jump = input.jump} end
      if body.tag == "marble" then world.force{body = body.id, force = input.move * body.mass} end
    end`,
};

/** Its near face is at z = 2, behind the player. */
const slab = { type: "box", half_extents: [3, 3, 0.5] };
const wall = { name: "wall", tag: "goal", shape: slab, position: [0, 3, 2.5], motion: "static" };

async function enter(t, { viewer = description, body = walker(), control = "move.lua", ...options } = {}) {
  const params = { viewer, body: { name: "me", ...body } };
  const scene = { rules: "game.lua", control, bodies: [floor, wall], params };
  const page = await openViewer(t, browser, await startServer(t, { scene, files }), options);
  await readyToPlay(page);
  return page;
}

const tell = (page, topic, data = "") => page.evaluate((both) => tumble.client.sendMessage(...both), [topic, data]);
const command = (page, action) => tell(page, "command", JSON.stringify(action));
const valueIs = (page, ...pair) => inPage(page, ([key, value]) => tumble.client.world.values.get(key) === value, pair);
const isNear = (a, b, within) => Math.hypot(...a.map((x, i) => x - b[i])) < within;
const movesAt = (page, velocity) => until(async () => isNear((await ownState(page)).velocity, velocity, 0.1));
const aimOf = async (page) => JSON.parse(await inPage(page, () => tumble.client.world.values.get("aim")));

const cameraComesTo = (page, point) => until(async () => isNear(await cameraPosition(page), point, 0.05));

test("a game's player can drive a body that is neither a character nor a vehicle", async (t) => {
  const marble = { tag: "marble", shape: { type: "sphere", radius: 0.5 }, position: [0, 0.5, 0] };
  const page = await enter(t, { viewer: { drives: "marble" }, body: marble });
  await holdKeys(page, ["KeyW"], () => tumble.stage.own.state.position[2] < -2);
  const [camera, { position }] = [await cameraPosition(page), await ownState(page)];
  assert.ok(camera[2] > position[2] && camera[2] < position[2] + 12, `the camera is at ${camera}`);
});

test("the keyboard and the mouse play, and the page shows the game's help, meters, effects and messages", async (t) => {
  const page = await enter(t);
  await page.locator("#help", { hasText: /Find the wall.*Shift:.Dash · Click:.Fire/s }).waitFor({ state: "attached" });
  await page.locator("#crosshair").waitFor();
  await page.locator("#arrow").waitFor();
  await page.keyboard.down("KeyW");
  await movesAt(page, [0, 0, -4]);
  await inPage(page, () => tumble.stage.own.state.position[2] < -4);
  await page.keyboard.up("KeyW");
  await movesAt(page, [0, 0, 0]);

  await holdKeys(page, ["ShiftRight"], () => tumble.client.world.values.get("held") === "1");
  // A stall of this machine makes a press stale, so it is repeated.
  await until(async () => {
    await page.keyboard.press("ShiftLeft");
    const [red, green, blue] = await colourAt(page, (await ownState(page)).position);
    return green > red + 30 && green > blue + 30;
  });
  await page.locator("#meters label", { hasText: /Dashes[1-9]/ }).waitFor();

  await page.mouse.move(300, 200);
  await page.mouse.down();
  await valueIs(page, "held", "2");
  await page.mouse.move(400, 200);
  await until(async () => (await aimOf(page))[0] > 0.1);
  await page.mouse.up();
  await valueIs(page, "held", "0");

  await tell(page, "status", "<b>You have the key</b>");
  await tell(page, "shot", `{"to": "there"}`);
  await page.locator("#meters", { hasText: "<b>You have the key</b>" }).waitFor();
  await page.locator("#notice", { hasText: `effect "shot".to: must be three numbers` }).waitFor({ state: "attached" });
  assert.equal(await page.locator("#banner").textContent(), "");
});

test("a gamepad walks, looks, jumps and presses the game's buttons", async (t) => {
  const page = await enter(t);
  // Halfway from the dead zone to the rim.
  await setGamepad(page, { axes: [-0.575, 0, 0.1, 0] });
  await movesAt(page, [-2, 0, 0]);
  await page.locator("#help", { hasText: "A: Jump · X: Dash · RT: Fire" }).waitFor({ state: "attached" });
  await setGamepad(page, { buttons: [2, 7] });
  await valueIs(page, "held", "3");
  let presses = 0;
  await until(async () => {
    await setGamepad(page, { buttons: presses++ % 2 ? [] : [0] });
    await cameraPosition(page);
    return (await ownState(page)).position[1] > 0.3;
  });
  await setGamepad(page, { axes: [0, 0, 0, -1] });
  await until(async () => (await aimOf(page))[1] > 0.9);
  await page.evaluate(() => (navigator.getGamepads = () => []));
  await movesAt(page, [0, 0, 0]);
  assert.ok((await cameraPosition(page))[1] > 0.1, "the camera is above the floor");
});

test("a gamepad's trigger drives a vehicle, and the camera swings behind its nose", async (t) => {
  const body = car({ position: [0, 0.65, -10] });
  const page = await enter(t, { viewer: { camera: { follow: "heading", pitch: 0, height: 1 } }, body, control: null });
  await setGamepad(page, { axes: [1, 0, 0, 0], buttons: [7] });
  await inPage(page, () => tumble.stage.own.state.rotation[1] < -0.3);
  await setGamepad(page, { buttons: [0] });
  await movesAt(page, [0, 0, 0]);
  const { position: [x, y, z], rotation } = await ownState(page);
  const yaw = 2 * Math.atan2(rotation[1], rotation[3]);
  const behind = [x + 6 * Math.sin(yaw), y + 1, z + 6 * Math.cos(yaw)];
  await until(async () => isNear(await cameraPosition(page), behind, 0.3));
});

test("fingers hold the stick and a button at once, and drag to look", async (t) => {
  const page = await enter(t, { hasTouch: true, viewport: { width: 667, height: 375 } });
  const fingers = await fingersOn(page);
  await fingers.pushStick(0, 1);
  await fingers.holdButton("Fire");
  await valueIs(page, "held", "2");
  await movesAt(page, [0, 0, -4]);
  await fingers.releaseButton();
  await valueIs(page, "held", "0");
  // A quarter turn to the right, at 0.007 radians a pixel.
  await fingers.dragWorld(224, 0);
  await movesAt(page, [4, 0, 0]);
  await fingers.releaseStick();
  await movesAt(page, [0, 0, 0]);
});

test("the camera avoids walls and doors, and follows a teleport, a crouch, a ragdoll and a respawn", async (t) => {
  const page = await enter(t);
  await cameraComesTo(page, [0, 1.5, 1.75]);
  await command(page, { type: "set", body: "me", position: [50, 0, 0] });
  await cameraComesTo(page, [50, 1.5, 5]);
  await command(page, { type: "spawn", body: { name: "door", shape: slab, position: [50, 3, 3.5] } });
  await inPage(page, () => tumble.client.world.find("door") !== undefined);
  await cameraComesTo(page, [50, 1.5, 5]);
  const joint = { type: "hinge", a: "door", anchor: [47, 3, 3.5], axis: [0, 1, 0] };
  await command(page, { type: "add_joint", joint });
  await cameraComesTo(page, [50, 1.5, 2.75]);
  await command(page, { type: "despawn", body: "door" });

  const crouched = { ...walker().shape, end: [0, 0.9, 0] };
  await command(page, { type: "set", body: "me", shape: crouched });
  await cameraComesTo(page, [50, 0.9, 5]);

  await command(page, { type: "set", body: "me", remove: ["character"], motion: "dynamic", velocity: [9, 0, 0] });
  await until(async () => (await cameraPosition(page))[0] > 53);
  assert.ok(await page.evaluate(() => tumble.stage.chasing && !tumble.stage.own.character));

  await tell(page, "respawn");
  await cameraComesTo(page, [0, 1.5, 1.75]);
  const owner = await page.evaluate(() => Number(tumble.client.player));
  const doll = { name: "doll", shape: { type: "box", half_extents: [0.5, 0.5, 0.5] }, position: [-20, 0.5, 0] };
  await command(page, { type: "spawn", body: doll });
  await command(page, { type: "set", body: "doll", owner });
  await command(page, { type: "set", body: "me", enabled: false });
  await cameraComesTo(page, [-20, 2, 5]);
});

test("a mistake in the description is named", async (t) => {
  const page = await openViewer(t, browser, await startServer(t, {
    scene: { rules: "game.lua", bodies: [floor], params: { viewer: {}, body: walker() } },
    files,
  }));
  await inWorld(page);
  for (const [value, message] of [
    [`{"buttons": [{"name": "Go", "key": "e"}]}`, `viewer.buttons[0].key: must be a key's code`],
    [`{"camera": {"distnace": 3}}`, `viewer.camera: unknown key "distnace"`],
    [`{"meters": [{"name": "Fuel"}]}`, "viewer.meters[0].memory: must be text, but is missing"],
    ["{", "viewer: is not JSON"],
  ]) {
    await command(page, { type: "set_value", key: "viewer", value });
    await page.locator("#notice", { hasText: message }).waitFor({ state: "attached" });
  }
});
