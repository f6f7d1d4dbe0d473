// No control or message is covered or off the screen. SCREENSHOTS names a folder for a picture of each case.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { floor, projectFolder, startReplay, startServer, walker } from "../../../sdk/typescript/tests/harness.js";
import { inWorld, openViewer, press, startBrowser } from "./browser.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

const sizes = [[320, 568], [568, 320], [375, 667], [667, 375], [390, 720], [1280, 720]];
const fading = ["#notice", "#banner", "#help"];
const { SCREENSHOTS } = process.env;
const device = { deviceScaleFactor: SCREENSHOTS ? 1 : 0.25 };

/** Runs in the page. It brings back the expected messages that have faded, and lists what is wrong. */
function faultsOfLayout(expected) {
  for (const id of ["notice", "banner"]) document.getElementById(id).hidden &&= !expected.includes(`#${id}`);
  if (expected.includes("#help")) document.getElementById("help").textContent ||= tumble.stage.game.help;
  const all = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const name = (element) => element.id || element.textContent.slice(0, 20) || element.tagName;
  const faults = expected.filter((selector) => all(selector).length === 0).map((selector) => `${selector} is hidden`);

  const boxes = all("body > :not(dialog, #status) :is(.card, #stick, #buttons > *, #bars > *)");
  for (const [i, a] of boxes.entries()) {
    for (const b of boxes.slice(i + 1)) {
      const [p, q] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
      const across = Math.min(p.right, q.right) - Math.max(p.left, q.left);
      const down = Math.min(p.bottom, q.bottom) - Math.max(p.top, q.top);
      if (across > 0.5 && down > 0.5 && !a.contains(b)) faults.push(`${name(a)} and ${name(b)} overlap`);
    }
  }

  const isInside = (element, { left, top, right, bottom }) => {
    const box = element.getBoundingClientRect();
    return box.left > left - 1 && box.top > top - 1 && box.right < right + 1 && box.bottom < bottom + 1;
  };
  const controls = all("button, select, input");
  for (const element of [...boxes, ...controls]) {
    const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
    for (let up = element.parentElement; up !== document.body; up = up.parentElement) {
      if (getComputedStyle(up).overflow !== "visible") frames.push(up.getBoundingClientRect());
    }
    if (!frames.every((frame) => isInside(element, frame))) faults.push(`${name(element)} is cut off`);
  }
  for (const control of controls) {
    const { x, y, width, height } = control.getBoundingClientRect();
    const onTop = document.elementFromPoint(x + width / 2, y + height / 2);
    if (!control.contains(onTop)) faults.push(`${name(control)} is covered`);
  }
  for (const message of all("#messages p")) {
    if (message.scrollHeight > message.clientHeight + 1) faults.push(`${name(message)} is cut short`);
  }
  for (const panel of all("#details, #charts")) {
    if (panel.clientHeight < 32) faults.push(`${name(panel)} has no room for a line`);
  }
  return faults;
}

async function checkEverySize(page, label, expected) {
  for (const selector of expected.filter((one) => !fading.includes(one))) {
    await page.locator(selector).first().waitFor();
  }
  const faults = [];
  for (const [width, height] of sizes) {
    await page.setViewportSize({ width, height });
    faults.push(...(await page.evaluate(faultsOfLayout, expected)).map((fault) => `${width}x${height}: ${fault}`));
    if (!SCREENSHOTS) continue;
    await page.evaluate(() => new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame)));
    await page.evaluate(() => (tumble.stage.invalidate(), tumble.stage.frame(performance.now())));
    await page.evaluate(faultsOfLayout, expected);
    await page.screenshot({ path: join(SCREENSHOTS, `${label}-${width}x${height}.png`) });
  }
  assert.deepEqual(faults, []);
}

/** Opens every panel, with that body in the inspector, and causes an error. */
async function openEverything(page, body) {
  for (const toggle of ["#toggle-tools", "#toggle-panel"]) {
    const button = page.locator(toggle);
    // A panel that is open only by default would close on a smaller screen.
    if (!(await button.isVisible())) continue;
    do await button.click();
    while ((await button.getAttribute("aria-expanded")) !== "true");
  }
  await page.evaluate((body) => void (tumble.stage.selected = tumble.client.world.find(body)), body);
  await page.getByLabel("World", { exact: true }).evaluate((list) => {
    list.add(new Option("a-world-that-has-since-been-deleted", undefined, true, true));
    list.dispatchEvent(new Event("change"));
  });
  await page.locator("#notice", { hasText: "no world named" }).waitFor({ state: "attached" });
  return ["#inspector", "#charts", "#tools", "#notice"];
}

async function enterAsAdmin(t, server, options) {
  const settings = `predict=off&admin=${server.adminSecret}`;
  const page = await openViewer(t, browser, server, { settings, ...device, ...options });
  await page.locator("#toggle-tools").waitFor();
  return page;
}

async function pause(page) {
  await press(page, "Pause");
  return ["#admin", "#pace"];
}

test("football, paused, with every panel open and an error", async (t) => {
  const server = await startServer(t, { flags: ["--scene", join(projectFolder, "server/scenes/football.json")] });
  const page = await enterAsAdmin(t, server);
  await press(page, "Tools");
  await press(page, "Fit");
  const shown = ["#despawn", "#shapes", ...(await openEverything(page, "red 1")), ...(await pause(page))];
  await checkEverySize(page, "football", [...shown, "#values", "#banner"]);
});

test("a game with touch controls, as it is played and with everything open", async (t) => {
  const viewer = {
    buttons: ["Fire", "Grenade", "Crouch", "Carry"].map((name, i) => ({ name, key: `Digit${i + 1}` })),
    meters: ["Health", "Grenades"].map((name) => ({ name, memory: "left", max: 100 })),
    help: "Carry the crates to your own stash, and keep the other team from doing the same",
  };
  const rules = `
    function rules.start(params)
      state.hero = params.hero
      world.set_value("viewer", params.viewer)
      for key, value in pairs{red = "10", clock = "2:59", blue = "12", phase = "overtime"} do
        world.set_value(key, value)
      end
    end
    function rules.join(player)
      world.set_memory(world.spawn(state.hero, player.id), "left", 60)
      world.send(player.id, "welcome", "You play for red, whose stash is in the north")
    end`;
  const scene = { rules: "game.lua", params: { viewer, hero: walker({ name: "hero" }) }, bodies: [floor] };
  const page = await enterAsAdmin(t, await startServer(t, { scene, files: { "game.lua": rules } }), { hasTouch: true });
  const played = ["#stick", "#buttons > *", "#meters", "#values", "#banner"];
  await page.touchscreen.tap(380, 200);
  await checkEverySize(page, "touch", [...played, "#help"]);
  const opened = [...(await openEverything(page, "hero")), ...(await pause(page))];
  await checkEverySize(page, "touch-open", [...played, ...opened]);
});

test("a recording, with every panel open and an error", async (t) => {
  const replay = await startReplay(t, { bodies: [floor, walker({ name: "hero" })] });
  const page = await openViewer(t, browser, replay, { settings: "predict=off", ...device });
  await inWorld(page);
  await checkEverySize(page, "recording", [...(await openEverything(page, "hero")), "#timeline", "#pace"]);
});
