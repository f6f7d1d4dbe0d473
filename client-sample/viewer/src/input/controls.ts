import { Vector2 } from "three";

import { sandbox, type Button } from "../game/description.js";

/** What one device does now. */
export interface Reading {
  /** To the right and forward, each from -1 to 1. */
  stick?: Vector2;
  /** A vehicle's throttle from -1 to 1, where the device has one apart from its stick. */
  pedal?: number;
  /** Every device names a button by its key. */
  keys: ReadonlySet<string>;
}

export interface ControlsListener {
  /** `pressed` has the keys that have just gone down. */
  changed(pressed: string[]): void;
  /** Radians to the right and downward. */
  looked(right: number, down: number): void;
}

/** The sum of what the keyboard, the mouse, gamepads and fingers do. */
export class Controls {
  /** What the user drives, if anything. Without it the devices leave their events alone. */
  subject?: "character" | "vehicle";
  buttons: readonly Button[] = sandbox.buttons;
  /** The kind of device that was used last. */
  device: "keyboard" | "gamepad" | "touch" = matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard";
  private readonly readings = new Map<object, Reading>();

  constructor(readonly listener: ControlsListener) {}

  /** The game's buttons, after the built-in one unless the game has taken its key. */
  get allButtons(): Button[] {
    const builtIn = { name: this.subject === "vehicle" ? "Brake" : "Jump", key: "Space", pad: undefined };
    return this.binds("Space") ? [...this.buttons] : [builtIn, ...this.buttons];
  }

  get stick(): Vector2 {
    const sum = new Vector2();
    for (const { stick } of this.readings.values()) if (stick) sum.add(stick);
    return sum.clampScalar(-1, 1);
  }

  get pedal(): number {
    return [...this.readings.values()].find(({ pedal }) => pedal)?.pedal ?? 0;
  }

  get keys(): string[] {
    return [...this.readings.values()].flatMap(({ keys }) => [...keys]);
  }

  binds(key: string): boolean {
    return this.buttons.some((button) => button.key === key);
  }

  /** The bits of the input's `held` or `pressed` for these keys. */
  bitsOf(keys: string[]): number {
    return this.buttons.reduce((bits, { key }, i) => bits | (Number(keys.includes(key)) << i), 0);
  }

  report(source: object, reading: Reading): void {
    const before = this.readings.get(source)?.keys;
    this.readings.set(source, { ...reading, keys: new Set(reading.keys) });
    this.listener.changed([...reading.keys].filter((key) => !before?.has(key)));
  }
}
