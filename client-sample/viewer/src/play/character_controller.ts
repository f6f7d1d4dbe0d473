import { Vector3 } from "three";
import type { Body, Input } from "tumble-client";

import type { Context } from "../context.js";
import { up } from "../scene/shapes.js";
import { byId, setPressed } from "../ui/dom.js";
import { showError } from "../ui/notice.js";
import { character } from "./prefabs.js";

/** m/s */
const walkingSpeed = 6;
const jumpSpeed = 5.5;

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

/** The bits of the input's buttons, which mean what the world's rules make of them. */
const buttons: Partial<Record<string, number>> = { KeyE: 1, KeyF: 2, KeyQ: 4 };

/** Drives the user's character as seen from the camera. The rules may give one, or else the button spawns it. */
export class CharacterController {
  private readonly button = byId<HTMLButtonElement>("walk");
  private readonly held = new Set<string>();
  /** The direction in which the character last walked. */
  private readonly aim = new Vector3();
  private body?: Body;
  private spawned?: bigint;
  private toggling = false;
  private refusal = "";

  constructor(
    private readonly context: Context,
    private readonly changed: () => void,
  ) {
    this.button.addEventListener("click", () => {
      // Space must jump, and not press the button again.
      this.button.blur();
      this.toggling = this.button.disabled = true;
      void this.toggle().catch(showError).finally(() => {
        this.toggling = false;
        this.update();
      });
    });
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", (event) => this.held.delete(event.code) && this.steer());
    addEventListener("blur", () => {
      this.held.clear();
      this.steer();
    });
  }

  get hint(): string | undefined {
    if (!this.body) return undefined;
    const walking = "Walk with WASD or the arrows, and jump with Space";
    return this.givenByRules ? `${walking}. E, F and Q are buttons 1, 2 and 3` : walking;
  }

  /** Keeps up with a camera that turns, and with a character that comes or goes. */
  update(): void {
    if (this.toggling) return;
    const { world, player } = this.context.client;
    const body = [...(world?.bodies.values() ?? [])].find((body) => body.character && body.owner === player);
    if (body !== this.body) this.possess(body);
    this.button.disabled = this.givenByRules;
    this.steer();
    const refusal = (body && world?.inputReport?.refusal) ?? "";
    if (refusal && refusal !== this.refusal) showError(refusal);
    this.refusal = refusal;
  }

  private get givenByRules(): boolean {
    return this.body !== undefined && this.body.id !== this.spawned;
  }

  private async toggle(): Promise<void> {
    const { client, stage } = this.context;
    if (this.body) {
      await client.command({ type: "despawn", body: this.body.id });
      return;
    }
    const { target } = stage.cameras.controls;
    const ground = stage.surfaceUnder(target.clone().addScaledVector(up, 3), 100) ?? target;
    this.spawned = await client.spawn(character(ground.toArray()));
  }

  private possess(body: Body | undefined): void {
    const { client, stage } = this.context;
    stage.own = this.body = body;
    if (body) {
      stage.followed = body;
      if (this.givenByRules) stage.cameras.lookSquarely(44);
      else stage.cameras.comeWithin(16);
    } else {
      client.stopInput();
    }
    setPressed(this.button, body !== undefined);
    this.changed();
  }

  private press(event: KeyboardEvent): void {
    const ours = event.code === "Space" || event.code in directions || event.code in buttons;
    if (!ours || !this.body || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    if (event.repeat) return;
    this.held.add(event.code);
    this.steer({ jump: event.code === "Space" ? jumpSpeed : 0, pressed: buttons[event.code] });
  }

  private steer(once: Input = {}): void {
    if (!this.body) return;
    const { camera, isFlat } = this.context.stage.cameras;
    const right = new Vector3(1, 0, 0).applyQuaternion(camera.quaternion);
    const forward = isFlat ? new Vector3() : up.clone().cross(right);
    const way = new Vector3();
    let held = 0;
    for (const code of this.held) {
      const [across, ahead] = directions[code] ?? [0, 0];
      way.addScaledVector(right, across).addScaledVector(forward, ahead);
      held |= buttons[code] ?? 0;
    }
    // Opposite keys cancel only to within rounding.
    if (way.length() < 0.5) way.set(0, 0, 0);
    else this.aim.copy(way.normalize());
    const move = way.multiplyScalar(walkingSpeed).toArray();
    this.context.client.setInput({ body: this.body.id, move, aim: this.aim.toArray(), held, ...once });
  }
}
