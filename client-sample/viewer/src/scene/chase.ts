import { MathUtils, PerspectiveCamera, Quaternion, Euler, Vector3 } from "three";
import type { Body, Replica } from "tumble-client";

import type { Game } from "../game/description.js";
import { paintOf } from "./materials.js";
import { boundsOf, localBoundsOf, Obstacles } from "./obstacles.js";
import { easing, noseOf, turnToward, yawOf } from "./poses.js";
import { up, vector } from "./shapes.js";

/** Degrees. A tall screen gets more, to show at least `minWidthOfView` from side to side. */
const fieldOfView = 58;
const minWidthOfView = 52;
const maxPitch = 1.4;
/** Metres that the camera keeps from walls. Its near plane lies within that. */
const clearance = 0.25;
/** A body that moves this many metres further than its speed explains has been teleported. */
const teleportDistance = 3;
/** rad/s, about a level axis. */
const maxTumble = 4;
/** Metres to the point under the crosshair, where nothing is there. */
const aimRange = 200;

/** What the camera keeps out of. A door is one of these, but a loose body that passes by must not jerk the camera. */
function wallsOf(world: Replica, subject: Body): Obstacles {
  const isFixed = (id: bigint): boolean => id === 0n || world.bodies.get(id)?.motion === "static";
  const hinges = [...world.joints.values()].filter(({ kind }) => kind === "hinge" || kind === "slider");
  const doors = new Set(hinges.flatMap(({ a, b }) => (isFixed(b) ? [a] : isFixed(a) ? [b] : [])));
  return new Obstacles(world, (body) => {
    const isLoose = body.character || (body.motion === "dynamic" && !doors.has(body.id));
    const isClear = body.traits?.one_way?.some(Boolean) || (paintOf(body)?.cover ?? "solid") !== "solid";
    return body.owner !== subject.owner && !isLoose && !isClear;
  });
}

/** What to follow while the player's body is disabled: the same as before, or its owner's nearest dynamic body. */
function standInFor(own: Body, world: Replica, before: Body | undefined): Body {
  const owned = [...world.bodies.values()].filter((body) => body.owner === own.owner && body.enabled);
  if (before && owned.includes(before)) return before;
  const loose = owned.filter((body) => body.motion === "dynamic");
  const centre = boundsOf(own).getCenter(new Vector3());
  const distanceOf = (body: Body): number => vector(body.drawn.position).distanceTo(centre);
  return loose.sort((a, b) => distanceOf(a) - distanceOf(b)).at(0) ?? own;
}

/** How far a ball of radius `clearance` gets along a line, judged by rays at its centre and around its rim. */
function freeLength(walls: Obstacles, from: Vector3, direction: Vector3, length: number): number {
  const turn = new Quaternion().setFromUnitVectors(up, direction);
  const rim = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]].map(([x, z]) => {
    const ray = new Vector3(x * clearance, length, z * clearance).normalize().applyQuaternion(turn);
    return walls.cast(from, ray, length + clearance)?.distance ?? Infinity;
  });
  return MathUtils.clamp(Math.min(...rim) - clearance, 0, length);
}

/** A camera on a boom behind the player's body. The boom shortens where a wall or the floor is in its way. */
export class ChaseCamera {
  readonly camera = new PerspectiveCamera(fieldOfView, 1, 0.08, 1500);
  /** The point that it looks at. */
  readonly pivot = new Vector3();
  private yaw = 0;
  /** Relative to the game's own. */
  private tilt = 0;
  private basePitch = 0;
  /** How far the player has turned a camera that follows the heading. It swings back by itself. */
  private glance = 0;
  private boom = Infinity;
  /** From the body to where the camera takes it to be. It fades, which softens steps and changes of body. */
  private readonly lag = new Vector3();
  /** `standing` is the greatest height that a character's top has had above its origin. */
  private last?: { body: Body; position: Vector3; speed: number; standing: number };

  get rotation(): Quaternion {
    return new Quaternion().setFromEuler(new Euler(-this.basePitch - this.tilt, this.yaw + this.glance, 0, "YXZ"));
  }

  get forward(): Vector3 {
    return new Vector3(0, 0, -1).applyQuaternion(this.rotation);
  }

  resize(aspect: number): void {
    const needed = 2 * Math.atan(Math.tan(MathUtils.degToRad(minWidthOfView / 2)) / aspect);
    Object.assign(this.camera, { aspect, fov: Math.max(fieldOfView, MathUtils.radToDeg(needed)) });
  }

  /** Starts again behind a body. */
  reset(body: Body): void {
    Object.assign(this, { yaw: yawOf(noseOf(body)), tilt: 0, glance: 0, boom: Infinity, last: undefined });
    this.lag.setScalar(0);
  }

  look(right: number, down: number, { follow, pitch }: Game["camera"]): void {
    if (follow === "free") this.yaw -= right;
    else this.glance -= right;
    this.tilt = MathUtils.clamp(this.tilt + down, -maxPitch - pitch, maxPitch - pitch);
  }

  /** Moves on by `seconds`, which may be 0. Returns whether the camera has moved. */
  follow(own: Body, world: Replica, settings: Game["camera"], seconds: number): boolean {
    const body = own.enabled ? own : standInFor(own, world, this.last?.body);
    const position = this.track(body, seconds);
    this.basePitch = settings.pitch;
    if (settings.follow === "heading" && body === own) this.swingBehind(body, seconds);
    const { camera, pivot, rotation } = this;
    const walls = wallsOf(world, body);

    // The pivot too may lie beyond a wall or a low ceiling, but the body's middle cannot.
    const middle = boundsOf(body).getCenter(new Vector3());
    // On a narrow screen, the whole offset would push the body out of the picture.
    const side = settings.side * Math.min(camera.aspect, 1);
    const arm = new Vector3(side, 0, 0).applyQuaternion(rotation).addScaledVector(up, settings.height);
    arm.add(position).add(this.lag).sub(middle);
    const length = arm.length();
    pivot.copy(middle).addScaledVector(arm.normalize(), length > 0 ? freeLength(walls, middle, arm, length) : 0);

    const back = this.forward.negate();
    const free = settings.distance > 0 ? freeLength(walls, pivot, back, settings.distance) : 0;
    this.boom = free <= this.boom ? free : MathUtils.lerp(this.boom, free, easing(seconds, 0.3));
    const place = pivot.clone().addScaledVector(back, this.boom);
    const moved = place.distanceTo(camera.position) > 1e-4 || rotation.angleTo(camera.quaternion) > 1e-4;
    camera.position.copy(place);
    camera.quaternion.copy(rotation);
    return moved;
  }

  /** The point this many metres ahead of the pivot, at its height. */
  focus(metres: number): Vector3 {
    return this.forward.setY(0).setLength(metres).add(this.pivot);
  }

  /** What is in the middle of the picture, leaving out the player's own bodies and whatever is behind them. */
  pointAhead(own: Body, world: Replica): Vector3 {
    const { pivot, forward } = this;
    const targets = new Obstacles(world, (body) => body.owner !== own.owner && paintOf(body)?.cover !== "none");
    return targets.cast(pivot, forward, aimRange)?.point ?? forward.multiplyScalar(aimRange).add(pivot);
  }

  /** The angle to a point, clockwise from straight ahead as seen from above. Undefined if it is in the picture. */
  bearingOf(point: Vector3): number | undefined {
    const { x, y, z } = point.clone().project(this.camera);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= 1) return undefined;
    return this.yaw + this.glance - yawOf(point.clone().sub(this.pivot));
  }

  /** Whether the camera is so near a body that the body would fill the picture. */
  isInside(body: Body): boolean {
    return boundsOf(body).distanceToPoint(this.camera.position) < 2 * clearance;
  }

  /** Notices a teleport or another body, and gives where the body is, less the depth of a crouch. */
  private track(body: Body, seconds: number): Vector3 {
    const { last, lag } = this;
    const top = body.character ? localBoundsOf(body).max.y : 0;
    const standing = body.character && body === last?.body ? Math.max(last.standing, top) : top;
    const position = vector(body.drawn.position).addScaledVector(up, top - standing);
    const speed = vector(body.state.velocity).length();
    const step = position.clone().sub(last?.position ?? position);
    if (step.length() > teleportDistance + Math.max(speed, last?.speed ?? 0, 10) * Math.max(seconds, 0.1)) {
      this.reset(body);
    } else if (body !== last?.body) {
      lag.sub(step);
    } else {
      lag.y = MathUtils.clamp(lag.y - step.y, -1, 1);
    }
    lag.multiplyScalar(1 - easing(seconds, 0.1));
    this.last = { body, position, speed, standing };
    return position;
  }

  private swingBehind(body: Body, seconds: number): void {
    // A nose says little about where its body is going while it points up, or the body is on its back or tumbles.
    const nose = noseOf(body);
    const upright = up.clone().applyQuaternion(new Quaternion(...body.drawn.rotation)).y > -0.1;
    const tumbles = vector(body.state.angular_velocity).setY(0).length() > maxTumble;
    const trust = upright && !tumbles ? (1 - nose.y ** 2) ** 2 : 0;
    this.yaw = turnToward(this.yaw, yawOf(nose), easing(trust * seconds, 0.18));
    this.glance = turnToward(this.glance, 0, easing(seconds, 0.6));
    this.tilt *= 1 - easing(seconds, 0.6);
  }
}
