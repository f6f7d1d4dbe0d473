import { Vector2 } from "three";

import type { Button } from "../game/description.js";
import { byId, make, setPressed } from "../ui/dom.js";
import type { Controls } from "./controls.js";

/** The share of the stick's radius at which it is pushed fully. */
const fullPush = 0.7;

/** Calls back with each event of a finger that holds an element, wherever it goes, and with none when it lets go. */
function onHold(element: HTMLElement, held: (event?: PointerEvent) => void): void {
  element.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
    held(event);
  });
  element.addEventListener("pointermove", (event) => element.hasPointerCapture(event.pointerId) && held(event));
  for (const end of ["pointerup", "pointercancel"]) element.addEventListener(end, () => held());
  element.addEventListener("contextmenu", (event) => event.preventDefault());
}

/** A stick and buttons on the screen. */
export class TouchControls {
  private readonly base = byId("stick");
  private readonly knob = make("div");
  private readonly slot = byId("buttons");
  private readonly stick = new Vector2();
  private readonly down = new Set<string>();
  private shown = "";

  constructor(private readonly controls: Controls) {
    this.base.append(this.knob);
    onHold(this.base, (event) => this.push(event));
  }

  /** `buttons` is empty while the user drives nothing. */
  show(buttons: Button[]): void {
    this.base.hidden = this.slot.hidden = buttons.length === 0 || this.controls.device !== "touch";
    const signature = JSON.stringify(buttons);
    // The buttons outlast a respawn, as a finger may be holding one.
    if (signature === this.shown || buttons.length === 0) return;
    this.shown = signature;
    this.slot.replaceChildren(...buttons.map((button) => this.buttonFor(button)));
    this.down.clear();
    this.report();
  }

  private buttonFor({ name, key }: Button): HTMLElement {
    const button = Object.assign(make("button", name), { tabIndex: -1 });
    onHold(button, (event) => {
      this.down[event ? "add" : "delete"](key);
      setPressed(button, event !== undefined);
      this.report();
    });
    return button;
  }

  private push(event?: PointerEvent): void {
    const { x, y, width } = this.base.getBoundingClientRect();
    const radius = width / 2;
    const offset = event ? new Vector2(event.clientX - x - radius, y + radius - event.clientY) : new Vector2();
    this.stick.copy(offset).divideScalar(fullPush * radius || 1).clampLength(0, 1);
    this.knob.style.translate = `${70 * this.stick.x}% ${-70 * this.stick.y}%`;
    this.report();
  }

  private report(): void {
    this.controls.report(this, { stick: this.stick, keys: this.down });
  }
}
