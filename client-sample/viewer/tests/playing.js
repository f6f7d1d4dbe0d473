// Plays in the viewer as a user would, by keyboard, touch or gamepad.

import { inPage } from "./browser.js";

/** Waits until the user drives a body and the world's models have loaded, and draws a frame. */
export async function readyToPlay(page) {
  await inPage(page, () => tumble.stage.own !== undefined);
  await modelsLoaded(page);
}

export function modelsLoaded(page) {
  return inPage(page, () => {
    const { stage, client } = tumble;
    for (const body of client.world?.bodies.values() ?? []) stage.visuals.get(body.visual);
    if (!client.world || !stage.visuals.settled) return false;
    stage.frame(performance.now());
    return true;
  });
}

/** The newest state that the server has sent of the user's body: `position`, `velocity`, `rotation` and so on. */
export function ownState(page) {
  return inPage(page, () => tumble.stage.own && { ...tumble.stage.own.state, ground: undefined });
}

/** Draws a frame, and gives where it was seen from. */
export function cameraPosition(page) {
  return page.evaluate(() => (tumble.stage.frame(performance.now()), tumble.stage.cameras.camera.position.toArray()));
}

/** Holds keys, by their codes, until a function in the page gives something truthy. */
export async function holdKeys(page, codes, condition, argument) {
  for (const code of codes) await page.keyboard.down(code);
  const result = await inPage(page, condition, argument);
  for (const code of codes) await page.keyboard.up(code);
  return result;
}

/** Fingers on a page that has a touch screen. The stick, a button and the world can be held at once. */
export async function fingersOn(page) {
  const session = await page.context().newCDPSession(page);
  const [stick, button, world] = [0, 1, 2];
  const down = new Map();
  const put = async (id, x, y) => {
    const type = down.has(id) ? "touchMove" : "touchStart";
    down.set(id, { id, x, y });
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: [...down.values()] });
  };
  const lift = async (id) => {
    if (down.has(id)) await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [down.get(id)] });
    down.delete(id);
  };
  const boxOf = async (locator) => (await locator.waitFor(), locator.boundingBox());

  /** Each from -1 to 1. The stick stays there until it is pushed again or released. */
  async function pushStick(right, forward) {
    const { x, y, width } = await boxOf(page.locator("#stick"));
    await put(stick, x + width * (0.5 + 0.35 * right), y + width * (0.5 - 0.35 * forward));
  }

  async function holdButton(name) {
    const { x, y, width } = await boxOf(page.locator("#buttons").getByRole("button", { name, exact: true }));
    await put(button, x + width / 2, y + width / 2);
  }

  /** By CSS pixels, from the middle of the page. */
  async function dragWorld(right, downward) {
    const { width, height } = page.viewportSize();
    for (const share of [0, 0.5, 1]) await put(world, width / 2 + share * right, height / 2 + share * downward);
    await lift(world);
  }

  return {
    pushStick,
    holdButton,
    dragWorld,
    releaseStick: () => lift(stick),
    releaseButton: () => lift(button),
    tapButton: (name) => holdButton(name).then(() => lift(button)),
  };
}

/** Plugs in a standard gamepad, or changes it. `buttons` are the indices of those that are down. */
export function setGamepad(page, { axes = [0, 0, 0, 0], buttons = [] } = {}) {
  return page.evaluate(([axes, down]) => {
    const buttons = Array.from({ length: 17 }, (_, i) => ({ pressed: down.includes(i), value: +down.includes(i) }));
    navigator.getGamepads = () => [null, { mapping: "standard", axes, buttons }];
  }, [axes, buttons]);
}
