// The orbiting camera, and walking in a world that is no game.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { ball, floor, startServer, until } from "../../../sdk/typescript/tests/harness.js";
import { inPage, inWorld, openViewer, press, startBrowser } from "./browser.js";
import { cameraPosition, holdKeys, ownState } from "./playing.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

const slab = (r) => ({ shape: { type: "box", half_extents: [r, 1, r] }, position: [0, -1, 0], motion: "static" });
const island = slab(4);

async function enter(t, options) {
  const page = await openViewer(t, browser, await startServer(t, options));
  await inWorld(page);
  return page;
}

/** Draws a frame, and gives the names of the moving bodies that are not in it. */
function outOfFrame(page) {
  return page.evaluate(() => {
    tumble.stage.frame(performance.now());
    const outside = [...tumble.client.world.bodies.values()].filter(({ motion, drawn }) => {
      const { x, y } = tumble.stage.project(drawn.position);
      return motion !== "static" && !(x > 0 && x < innerWidth && y > 0 && y < innerHeight);
    });
    return outside.map(({ name }) => name);
  });
}

test("runaway bodies spoil neither the first view nor Fit", async (t) => {
  const runaways = [
    ball({ name: "falling", position: [9, -5000, 0], velocity: [0, -300, 0] }),
    ball({ name: "far", position: [900, 0, 0], gravity_scale: 0 }),
  ];
  const page = await enter(t, { scene: { bodies: [island, ball({ position: [0, 0.5, 0] }), ...runaways] } });
  for (const fit of [false, true]) {
    if (fit) await press(page, "Fit");
    assert.deepEqual(await outOfFrame(page), ["falling", "far"]);
    assert.ok(await page.evaluate(() => tumble.stage.cameras.distance < 40));
  }
});

test("the view widens to keep a body that rolls out of it, until the user takes the camera", async (t) => {
  const page = await enter(t, { scene: { bodies: [floor, ball({ position: [0, 0.5, 0] })] } });
  const spawn = async (name, x) => {
    await page.evaluate((def) => tumble.client.spawn(def).then(String), ball({ name, position: [x, 0.5, 0] }));
    await inPage(page, (name) => tumble.client.world.find(name) !== undefined, name);
  };
  const firstDistance = await page.evaluate(() => tumble.stage.cameras.distance);
  await spawn("east", 25);
  await until(async () => (await outOfFrame(page)).length === 0);
  assert.ok((await page.evaluate(() => tumble.stage.cameras.distance)) > 1.3 * firstDistance);

  await page.mouse.click(100, 300);
  const taken = await cameraPosition(page);
  await spawn("west", -20);
  await page.evaluate(() => tumble.stage.frame(performance.now() + 1000));
  assert.deepEqual(await cameraPosition(page), taken);
});

for (const ground of [floor, slab(90)]) {
  test(`neither orbiting nor panning takes the camera under a ${ground.shape.type}`, async (t) => {
    const page = await enter(t, { scene: { bodies: [ground, ball({ position: [0, 0.5, 0] })] } });
    for (const button of ["left", "right"]) {
      await page.mouse.move(100, 340);
      await page.mouse.down({ button });
      await page.mouse.move(100, 70);
      await page.mouse.up({ button });
      const [, height] = await cameraPosition(page);
      assert.ok(height > 0 && height < 3, `${height} m`);
    }
  });
}

test("after a fall, Walk starts on the ground again", async (t) => {
  const page = await enter(t, { scene: { bodies: [island] } });
  await press(page, "Walk");
  await ownState(page);
  await holdKeys(page, ["KeyD"], () => {
    tumble.stage.frame(performance.now());
    return tumble.stage.cameras.controls.target.y < -8;
  });
  await press(page, "Walk");
  await inPage(page, () => !tumble.stage.own);
  await press(page, "Walk");
  await inPage(page, () => tumble.stage.own?.state.grounded);
});

test("a character leaves a dialog and a focused button their keys, and has them back after a click", async (t) => {
  const page = await enter(t, { scene: { bodies: [floor] } });
  await press(page, "Walk");
  await inPage(page, () => tumble.stage.own?.state.grounded);
  await page.evaluate(() => addEventListener("keydown", (event) => (window.taken = event.defaultPrevented)));
  const takes = (key) => page.keyboard.press(key).then(() => page.evaluate(() => window.taken));

  await page.getByRole("button", { name: "Gallery" }).focus();
  assert.equal(await takes("Space"), false);
  await page.locator("#gallery[open]").waitFor();
  assert.deepEqual([await takes("ArrowDown"), await takes("KeyW")], [false, false]);
  await page.keyboard.press("Escape");
  await press(page, "Stats");
  assert.deepEqual([await takes("Space"), await takes("KeyW")], [true, true]);
});
