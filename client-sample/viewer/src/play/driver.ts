import { Quaternion, Vector2, Vector3 } from "three";
import type { Body, Replica, Vec3 } from "tumble-client";

import type { Context } from "../context.js";
import { sandbox } from "../game/description.js";
import { Controls, type ControlsListener } from "../input/controls.js";
import { Gamepads } from "../input/gamepad.js";
import { helpFor } from "../input/help.js";
import { Keyboard } from "../input/keyboard.js";
import { Pointer } from "../input/pointer.js";
import { TouchControls } from "../input/touch.js";
import { noseOf } from "../scene/poses.js";
import { up, vector } from "../scene/shapes.js";
import { showError } from "../ui/notice.js";

/** m/s */
const jumpSpeed = 5.5;
/** Above this speed, in m/s, pulling the other way brakes. */
const brakingSpeed = 1;

/** How well a body suits the controls, as the server ranks them. 0 if it does not. */
function fitnessOf({ character, enabled, motion, traits }: Body): number {
  if (character) return enabled ? 3 : 1;
  return enabled && traits?.vehicle && motion === "dynamic" ? 2 : 0;
}

/** The body that the game names, or else the player's fittest. Failing that, a player keeps one that has gone limp. */
function bodyToDrive(world: Replica, player?: bigint, tag?: string, kept?: bigint): Body | undefined {
  const own = [...world.bodies.values()].filter((body) => body.owner === player);
  const named = own.find((body) => body.enabled && body.tag === tag);
  const fittest = own.filter(fitnessOf).sort((a, b) => fitnessOf(b) - fitnessOf(a));
  return named ?? fittest.at(0) ?? own.find((body) => body.id === kept);
}

function eyeOf({ shape, drawn }: Body): Vector3 {
  const upper = shape?.type === "capsule" ? [vector(shape.start), vector(shape.end)].sort((a, b) => b.y - a.y) : [];
  return (upper.at(0) ?? new Vector3()).applyQuaternion(new Quaternion(...drawn.rotation)).add(vector(drawn.position));
}

/** Turns what the user does into the input of the user's body. */
export class Driver implements ControlsListener {
  private readonly controls = new Controls(this);
  private readonly gamepads = new Gamepads(this.controls);
  private readonly touch = new TouchControls(this.controls);
  private readonly pointer: Pointer;
  /** The direction in which the character last walked. */
  private readonly walked = new Vector3();
  private refusal = "";

  constructor(private readonly context: Context) {
    new Keyboard(this.controls);
    this.pointer = new Pointer(this.controls, context.stage);
  }

  get help(): string {
    return helpFor(this.controls, this.context.stage.game);
  }

  /** Keeps up with the gamepads, with a camera that turns, and with a body that comes or goes. */
  update(): void {
    const { controls } = this;
    const { client, stage } = this.context;
    const { world } = client;
    const kept = stage.game && (stage.own?.id ?? world?.inputReport?.body);
    const body = world && bodyToDrive(world, client.player, stage.game?.drives, kept);
    if (body !== stage.own) this.possess(body);
    controls.subject = body && (body.traits?.vehicle ? "vehicle" : "character");
    controls.buttons = (stage.game ?? sandbox).buttons;
    this.touch.show(body ? controls.allButtons.slice(0, stage.game ? undefined : 1) : []);
    this.pointer.update();
    this.gamepads.poll(performance.now());
    this.steer([]);
    const refusal = (body && world?.inputReport?.refusal) ?? "";
    if (refusal && refusal !== this.refusal) showError(refusal);
    this.refusal = refusal;
  }

  changed(pressed: string[]): void {
    const { stage } = this.context;
    if (stage.game && stage.own && this.controls.stick.lengthSq() > 0) stage.followed = stage.own;
    this.steer(pressed);
  }

  looked(right: number, down: number): void {
    this.context.stage.look(right, down);
  }

  private possess(body: Body | undefined): void {
    const { client, stage } = this.context;
    stage.possess(body);
    if (body) this.walked.copy(noseOf(body));
    else client.stopInput();
  }

  private steer(pressed: string[]): void {
    const { controls } = this;
    const { client, stage } = this.context;
    const body = stage.own;
    if (!body || client.world?.bodies.get(body.id) !== body) return;
    const { stick, keys } = controls;
    const hasSpace = (some: string[]): boolean => some.includes("Space") && !controls.binds("Space");
    const way = this.wayOf(stick);
    if (way.lengthSq() > 0) this.walked.copy(way).normalize();
    const target = stage.underCrosshair();
    client.setInput({
      body: body.id,
      move: body.traits?.vehicle
        ? this.pedalsFor(body, stick, hasSpace(keys))
        : way.multiplyScalar((stage.game ?? sandbox).speed).toArray(),
      aim: (target?.sub(eyeOf(body)).normalize() ?? this.walked).toArray(),
      held: controls.bitsOf(keys),
      pressed: controls.bitsOf(pressed),
      jump: hasSpace(pressed) ? jumpSpeed : 0,
      axes: stage.game && [stick.x, stick.y],
    });
  }

  /** Where a stick points in the world, as seen from the camera. At most 1 long. */
  private wayOf(stick: Vector2): Vector3 {
    const { stage } = this.context;
    const { right } = stage;
    const forward = stage.cameras.isFlat ? new Vector3() : up.clone().cross(right);
    return right.multiplyScalar(stick.x).addScaledVector(forward, stick.y).clampLength(0, 1);
  }

  /** The input's `move` for a vehicle. */
  private pedalsFor(body: Body, stick: Vector2, handbrake: boolean): Vec3 {
    // A round stick cannot reach its corners, but must give full throttle in a turn.
    const ahead = this.controls.pedal || Math.min(Math.max(Math.SQRT2 * stick.y, -1), 1);
    const { velocity } = this.context.stage.predictor?.state(body) ?? body.state;
    const brakes = noseOf(body).dot(vector(velocity)) * Math.sign(ahead) < -brakingSpeed;
    return [stick.x, handbrake ? -1 : brakes ? Math.abs(ahead) : 0, brakes ? 0 : -ahead];
  }
}
