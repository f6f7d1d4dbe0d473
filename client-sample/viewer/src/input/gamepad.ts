import { Vector2 } from "three";

import { padButtons, type Button, type PadButton } from "../game/description.js";
import type { Controls } from "./controls.js";

/** A stick that rests within this share of its travel counts as centred. */
const deadZone = 0.15;
/** Radians a second, with the right stick pushed fully. */
const lookRate = 3;

const usual: Partial<Record<string, PadButton>> = { Space: "A", Mouse0: "RT", Mouse2: "LT" };
const spare: PadButton[] = ["X", "B", "Y", "RB", "LB", "LS", "RS", "Up"];

/** The gamepad's button for each of these, in order. */
export function padsFor(buttons: Button[]): PadButton[] {
  const chosen = buttons.map(({ pad }) => pad);
  const free = spare.filter((pad) => !chosen.includes(pad));
  return buttons.map(({ key, pad }) => pad ?? (chosen.includes(usual[key]) ? undefined : usual[key]) ?? free.shift()!);
}

function stickOf({ axes }: Gamepad, first: number): Vector2 {
  const stick = new Vector2(axes[first] ?? 0, -(axes[first + 1] ?? 0));
  return stick.setLength(Math.min(Math.max(stick.length() - deadZone, 0) / (1 - deadZone), 1));
}

/** Every gamepad that has the standard mapping. */
export class Gamepads {
  private lastPoll = 0;
  private wasUsed = false;

  constructor(private readonly controls: Controls) {}

  poll(now: number): void {
    const { controls } = this;
    const seconds = Math.min(Math.max(now - this.lastPoll, 0) / 1000, 0.15);
    this.lastPoll = now;
    // Some browsers have gamepads only on https pages.
    const all = "getGamepads" in navigator ? navigator.getGamepads() : [];
    const buttons = controls.allButtons;
    const names = padsFor(buttons);
    const [stick, look, keys] = [new Vector2(), new Vector2(), new Set<string>()];
    let pedal = 0;
    for (const pad of all) {
      if (pad?.mapping !== "standard") continue;
      const trigger = (name: PadButton): number => (names.includes(name) ? 0 : pad.buttons[padButtons[name]].value);
      stick.add(stickOf(pad, 0));
      look.add(stickOf(pad, 2));
      pedal += trigger("RT") - trigger("LT");
      for (const [i, { key }] of buttons.entries()) if (pad.buttons[padButtons[names[i]]].pressed) keys.add(key);
    }
    // A small push turns slowly, for aiming.
    look.multiplyScalar(look.length() * lookRate * seconds);
    if (look.lengthSq() > 0) controls.listener.looked(look.x, -look.y);
    const used = keys.size > 0 || pedal !== 0 || stick.lengthSq() > 0;
    if (used) controls.device = "gamepad";
    if (used || this.wasUsed) controls.report(this, { stick, pedal, keys });
    this.wasUsed = used;
  }
}
