import type { Stage } from "../scene/stage.js";
import type { Controls } from "./controls.js";

/** Radians for each CSS pixel. */
const mouseRate = 0.0028;
const fingerRate = 0.007;

/** While the chase camera is on, a mouse or a finger on the world turns it, and the mouse's buttons are the game's. */
export class Pointer {
  private readonly down = new Set<string>();
  private dragging?: PointerEvent;

  constructor(
    private readonly controls: Controls,
    private readonly stage: Stage,
  ) {
    // These run before the listeners of the tools and of the orbiting camera.
    addEventListener("pointerdown", (event) => this.grab(event), { capture: true });
    addEventListener("pointermove", (event) => this.move(event), { capture: true });
    for (const end of ["pointerup", "pointercancel"] as const) {
      addEventListener(end, ({ pointerId }) => {
        if (pointerId === this.dragging?.pointerId) this.dragging = undefined;
      });
    }
    // Unlike pointer events, these come for each of several buttons.
    stage.canvas.addEventListener("mousedown", ({ button }) => stage.chasing && this.set(button, true));
    addEventListener("mouseup", ({ button }) => this.set(button, false));
    addEventListener("blur", () => [0, 1, 2].forEach((button) => this.set(button, false)));
    stage.canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  private get locked(): boolean {
    return document.pointerLockElement === this.stage.canvas;
  }

  update(): void {
    if (this.locked && !this.stage.chasing) document.exitPointerLock();
  }

  private grab(event: PointerEvent): void {
    const { stage } = this;
    if (event.pointerType === "touch") this.controls.device = "touch";
    if (event.target !== stage.canvas || !stage.chasing) return;
    event.stopPropagation();
    this.dragging = event;
    // A tap would otherwise also count as Mouse0.
    if (event.pointerType !== "mouse") return event.preventDefault();
    this.controls.device = "keyboard";
    if (this.locked || stage.game?.camera.follow !== "free") return;
    // A browser may refuse, as it does just after Esc. Dragging then still looks around.
    Promise.resolve(stage.canvas.requestPointerLock()).catch(() => {});
  }

  private move(event: PointerEvent): void {
    const { dragging, controls } = this;
    if (this.locked) return controls.listener.looked(mouseRate * event.movementX, mouseRate * event.movementY);
    if (event.pointerId !== dragging?.pointerId) return;
    const rate = event.pointerType === "mouse" ? mouseRate : fingerRate;
    controls.listener.looked(rate * (event.clientX - dragging.clientX), rate * (event.clientY - dragging.clientY));
    this.dragging = event;
  }

  private set(button: number, down: boolean): void {
    this.down[down ? "add" : "delete"](`Mouse${button}`);
    this.controls.report(this, { keys: this.down });
  }
}
