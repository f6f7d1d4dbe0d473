import { Vector2 } from "three";

import type { Controls } from "./controls.js";

/** Rightward and forward, by where the key lies on the keyboard. */
const directions: Partial<Record<string, [number, number]>> = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};

/** A dialog and a field get every key, and a button those that press it or leave it. */
function belongsToPage({ target, code }: KeyboardEvent): boolean {
  if (document.querySelector("dialog[open]")) return true;
  if (!(target instanceof Element)) return false;
  return target.matches("input, select, textarea") || (target.matches("button") && /^(Space|Enter|Tab)$/.test(code));
}

/** A control that was used with a pointer gives up the focus, so that the keys go on driving. */
function releaseFocusAfterPointer(controls: Controls): void {
  let pointed = false;
  const release = (selector: string) => (event: Event) => {
    const control = (event.target as Element).closest<HTMLElement>(selector);
    if (pointed && control && (controls.subject || control.matches("button"))) control.blur();
  };
  addEventListener("pointerdown", () => (pointed = true), { capture: true });
  addEventListener("keydown", () => (pointed = false), { capture: true });
  addEventListener("click", release("button"), { capture: true });
  addEventListener("change", release("select"));
}

export class Keyboard {
  private readonly down = new Set<string>();

  constructor(private readonly controls: Controls) {
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", (event) => this.down.delete(this.keyOf(event)) && this.report());
    addEventListener("blur", () => {
      this.down.clear();
      this.report();
    });
    releaseFocusAfterPointer(controls);
  }

  /** The right Shift, Control and Alt do what the left ones do, unless they have a use of their own. */
  private keyOf({ code }: KeyboardEvent): string {
    return this.controls.binds(code) ? code : code.replace(/^(Shift|Control|Alt)Right$/, "$1Left");
  }

  private isShortcut({ ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
    const isBound = (modifier: string): boolean => this.controls.buttons.some(({ key }) => key.startsWith(modifier));
    return metaKey || (ctrlKey && !isBound("Control")) || (altKey && !isBound("Alt"));
  }

  private press(event: KeyboardEvent): void {
    const { controls } = this;
    const key = this.keyOf(event);
    const ours = key === "Space" || key in directions || controls.binds(key);
    if (!ours || !controls.subject || this.isShortcut(event) || belongsToPage(event)) return;
    event.preventDefault();
    if (this.down.has(key)) return;
    this.down.add(key);
    controls.device = "keyboard";
    this.report();
  }

  private report(): void {
    const stick = new Vector2();
    for (const key of this.down) stick.add(new Vector2(...(directions[key] ?? [0, 0])));
    this.controls.report(this, { stick, keys: this.down });
  }
}
