import { Quaternion, Vector3 } from "three";
import type { Body, BodyState, Input, Vec3 } from "tumble-client";

import type { Context } from "../context.js";
import { up, vector } from "../scene/shapes.js";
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

/** The bits of the input's buttons, which mean what the world's rules and its control script make of them. */
const buttons: Partial<Record<string, number>> = { KeyE: 1, KeyF: 2, KeyQ: 4, ShiftLeft: 8, ShiftRight: 8 };

/** Above this speed, in m/s, the key for the other direction brakes. */
const brakingSpeed = 1;

/** How well a body suits the keyboard, as the server ranks them. 0 if it does not. */
function fitnessOf({ character, enabled, motion, traits }: Body): number {
  if (character) return enabled ? 3 : 1;
  return enabled && traits?.vehicle && motion === "dynamic" ? 2 : 0;
}

/** The input's `move` that drives a vehicle. `across` is to the right. */
function stickFor({ traits }: Body, state: BodyState, across: number, ahead: number, handbrake: boolean): Vec3 {
  const forward = vector(traits?.vehicle?.forward ?? [0, 0, -1]).normalize();
  const speed = forward.applyQuaternion(new Quaternion(...state.rotation)).dot(vector(state.velocity));
  const brakes = speed * ahead < -brakingSpeed;
  return [across, handbrake ? -1 : Number(brakes), brakes ? 0 : -ahead];
}

/**
 * Drives the user's character as seen from the camera, or else the user's vehicle. The rules may give either, and the
 * button spawns a character.
 */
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
    const keys = this.body.character
      ? "Walk with WASD or the arrows, and jump with Space"
      : "Drive with WASD or the arrows, and pull the handbrake with Space";
    return `${keys}. E, F, Q and Shift are buttons 1 to 4`;
  }

  /** Keeps up with a camera that turns, and with a character that comes or goes. */
  update(): void {
    if (this.toggling) return;
    const { world, player } = this.context.client;
    const own = [...(world?.bodies.values() ?? [])].filter((body) => body.owner === player && fitnessOf(body) > 0);
    const body = own.sort((a, b) => fitnessOf(b) - fitnessOf(a)).at(0);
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
      if (this.givenByRules && body.character) stage.cameras.lookSquarely(44);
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
    let [across, ahead, held] = [0, 0, 0];
    for (const code of this.held) {
      across += directions[code]?.[0] ?? 0;
      ahead += directions[code]?.[1] ?? 0;
      held |= buttons[code] ?? 0;
    }
    const way = right.multiplyScalar(across).addScaledVector(forward, ahead).normalize();
    if (way.lengthSq() > 0) this.aim.copy(way);
    const state = this.context.stage.predictor?.state(this.body) ?? this.body.state;
    const move = this.body.character
      ? way.multiplyScalar(walkingSpeed).toArray()
      : stickFor(this.body, state, Math.sign(across), Math.sign(ahead), this.held.has("Space"));
    this.context.client.setInput({ body: this.body.id, move, aim: this.aim.toArray(), held, ...once });
  }
}
