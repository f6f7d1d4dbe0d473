import { Vector3 } from "three";

import type { Context } from "../context.js";
import { up } from "../scene/shapes.js";
import { byId, setPressed } from "../ui/dom.js";
import { complain } from "../ui/notice.js";
import { character } from "./kit.js";

/** m/s */
const walkingSpeed = 5;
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

/** The user's character, which walks as seen from the camera. */
export class Walker {
  private readonly button = byId<HTMLButtonElement>("walk");
  private readonly held = new Set<string>();
  private readonly velocity = new Vector3();
  private id?: bigint;

  constructor(
    private readonly context: Context,
    private readonly changed: () => void,
  ) {
    this.button.addEventListener("click", () => {
      // Space must jump, and not press the button again.
      this.button.blur();
      this.button.disabled = true;
      void this.toggle().catch(complain).finally(() => (this.button.disabled = false));
    });
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", (event) => this.held.delete(event.code) && this.steer());
    addEventListener("blur", () => {
      this.held.clear();
      this.steer();
    });
  }

  get walking(): boolean {
    return this.id !== undefined;
  }

  /** Keeps up with a camera that turns, and with a character that is gone. */
  update(): void {
    if (this.id !== undefined && !this.context.client.world?.bodies.has(this.id)) this.become(undefined);
    this.steer();
  }

  private async toggle(): Promise<void> {
    const { client, stage } = this.context;
    const { id } = this;
    this.become(undefined);
    if (id !== undefined) {
      await client.command({ type: "despawn", body: id });
      return;
    }
    const { target } = stage.cameras.controls;
    const ground = stage.surfaceUnder(target.clone().addScaledVector(up, 3), 100) ?? target;
    this.become(await client.spawn(character(ground.toArray())));
    stage.followed = client.world?.bodies.get(this.id!);
    stage.cameras.comeWithin(16);
  }

  private become(id: bigint | undefined): void {
    this.id = id;
    this.velocity.set(0, 0, 0);
    setPressed(this.button, this.walking);
    this.changed();
  }

  private press(event: KeyboardEvent): void {
    const ours = event.code === "Space" || event.code in directions;
    if (!ours || !this.walking || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.repeat) return;
    this.held.add(event.code);
    this.steer(event.code === "Space" ? jumpSpeed : 0);
  }

  private steer(jump = 0): void {
    if (this.id === undefined) return;
    const { camera, isFlat } = this.context.stage.cameras;
    const right = new Vector3(1, 0, 0).applyQuaternion(camera.quaternion);
    const forward = isFlat ? new Vector3() : up.clone().cross(right);
    const velocity = new Vector3();
    for (const [across, ahead] of [...this.held].map((code) => directions[code] ?? [0, 0])) {
      velocity.addScaledVector(right, across).addScaledVector(forward, ahead);
    }
    velocity.setLength(walkingSpeed);
    if (jump === 0 && velocity.distanceTo(this.velocity) < 0.05) return;
    this.velocity.copy(velocity);
    this.context.client.command({ type: "move", body: this.id, velocity: velocity.toArray(), jump }).catch(complain);
  }
}
