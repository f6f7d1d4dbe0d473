import type { Detail } from "./packed/details.js";
import type { Received } from "./wire/messages.js";

export type Vec3 = Received.Vec3;
export type Quat = Received.Quat;

export interface Pose {
  /** The position of the body's origin. */
  position: Vec3;
  rotation: Quat;
}

export interface BodyState extends Pose {
  tick: number;
  /** The velocity of the body's centre of mass. */
  velocity: Vec3;
  angular_velocity: Vec3;
  asleep: boolean;
  /** The body is a character that stands on something. */
  grounded: boolean;
  /** The body that a grounded character stands on. It may be out of view. */
  ground?: bigint;
  /** Points out of that ground. */
  ground_normal?: Vec3;
  /** What a vehicle's wheels and engine are doing. `traits.vehicle` says where the wheels are. */
  vehicle?: Received.VehicleState;
}

export interface DrawnWheel extends Received.WheelState {
  /** How far it has rolled forward, in radians, less any whole turns. */
  angle: number;
}

/** A body in a replica. While a large shape is on its way, `shape` is undefined, or after an edit the old one. */
export interface Body extends Readonly<Received.BodyInfo> {
  /** The newest state that has arrived. */
  readonly state: BodyState;
  /** The interpolated pose. Each Replica.interpolate() overwrites it. */
  readonly drawn: Pose;
  /** A vehicle's interpolated wheels, one for each of `traits.vehicle.wheels`. They are overwritten as `drawn` is. */
  readonly drawnWheels: readonly DrawnWheel[];
  /** False while the body is out of the simulation. A game usually hides it then. */
  readonly enabled: boolean;
}

/** Enough states to cover the longest interpolation delay at 60 snapshots a second. */
const maxHistory = 32;
const maxExtrapolationSeconds = 0.1;

function isAtRest({ asleep, velocity: v, angular_velocity: w }: BodyState): boolean {
  return asleep || !(v[0] || v[1] || v[2] || w[0] || w[1] || w[2]);
}

/** Interpolates the position linearly, and the rotation by slerp along the shorter arc. */
function blend(a: Pose, b: Pose, t: number, out: Pose): void {
  for (let i = 0; i < 3; i++) out.position[i] = a.position[i] + (b.position[i] - a.position[i]) * t;
  const p = a.rotation;
  const q = b.rotation;
  const cosine = p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3];
  const angle = Math.acos(Math.min(Math.abs(cosine), 1));
  const sine = Math.sin(angle);
  const u = sine < 1e-3 ? 1 - t : Math.sin((1 - t) * angle) / sine;
  const v = (sine < 1e-3 ? t : Math.sin(t * angle) / sine) * (cosine < 0 ? -1 : 1);
  for (let i = 0; i < 4; i++) out.rotation[i] = u * p[i] + v * q[i];
}

/** Sets a state's velocities to their mean since the state before. Assumes a small rotation between the two. */
function estimateVelocities(state: BodyState, before: BodyState, tickRate: number): void {
  const rate = tickRate / (state.tick - before.tick);
  const p = before.rotation;
  const q = state.rotation;
  const sign = p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3] < 0 ? -1 : 1;
  for (let i = 0; i < 3; i++) {
    const j = (i + 1) % 3;
    const k = (i + 2) % 3;
    state.velocity[i] = (state.position[i] - before.position[i]) * rate;
    state.angular_velocity[i] = 2 * sign * rate * (p[3] * q[i] - q[3] * p[i] + p[j] * q[k] - p[k] * q[j]);
  }
}

/** Moves a pose along the state's linear velocity for `seconds`, which may be negative. */
function extrapolate(state: BodyState, seconds: number, out: Pose): void {
  const clamped = isAtRest(state) ? 0 : Math.max(-maxExtrapolationSeconds, Math.min(seconds, maxExtrapolationSeconds));
  blend(state, state, 0, out);
  for (let i = 0; i < 3; i++) out.position[i] += state.velocity[i] * clamped;
}

const idleWheel: Received.WheelState = { travel: 0, steer: 0, spin: 0, slip: 0, grounded: false };

interface Sample extends BodyState {
  /** The first tick after a teleport, if there was one since the sample before. */
  teleported?: number;
}

/** A body with its recent states. */
export class Track {
  readonly body: { -readonly [Key in keyof Body]: Body[Key] };
  /** What the server's checksum counts for the newest state. */
  checksum = 0;
  /** The id of the shape that the body has or is waiting for. */
  shapeId?: number;
  private readonly history: Sample[];
  /** The newest detail. The server sends one only when it has changed. */
  private detail?: Detail;
  private wheelsTick?: number;
  /** The newest state is of a moving body, but its velocities could not be estimated and are zero. */
  private lacksVelocities = false;

  constructor(info: Received.BodyInfo, state: BodyState, detail?: Detail) {
    const drawn: Pose = { position: [...state.position], rotation: [...state.rotation] };
    this.body = { shape: undefined, ...info, state, drawn, drawnWheels: [], enabled: info.traits?.enabled ?? true };
    this.history = [state];
    this.addDetail(state, detail);
    this.drawWheels(state, state, 0, 0);
  }

  /** Replaces the body's description, but for its shape. */
  edit(info: Received.BodyInfo): void {
    const { body } = this;
    Object.assign(body, info, { enabled: info.traits?.enabled ?? true });
    if (!info.traits) delete body.traits;
    this.drawWheels(body.state, body.state, 0, 0);
  }

  /** Gives a new state the detail that came with it, or else the last one. Call it before update(). */
  addDetail(state: BodyState, detail = this.detail): void {
    this.detail = detail;
    if (!detail) return;
    if (!("wheels" in detail)) Object.assign(state, state.grounded && detail);
    else if (this.body.traits?.vehicle) state.vehicle = detail;
  }

  /**
   * `interval` is the ticks from one snapshot to the next, and `teleported` the first tick after the body's last
   * teleport, or 0. With `tickRate`, the state came without its velocities, and they are estimated.
   */
  update(state: BodyState, interval: number, teleported = 0, tickRate?: number): void {
    const before = this.body.state;
    // The server repeats a teleport until it is acknowledged, so `before` may already include this teleport.
    const jumped = teleported > before.tick;
    if (tickRate && !jumped) estimateVelocities(state, before, tickRate);
    // Nothing is sent of a body at rest, so it lay there until about the snapshot before this one.
    if (!jumped && before.tick + interval < state.tick && isAtRest(before) && !this.lacksVelocities) {
      this.history.push({ ...before, tick: state.tick - interval });
    }
    this.history.push(jumped ? { ...state, teleported } : state);
    this.lacksVelocities = jumped && tickRate !== undefined;
    while (this.history.length > maxHistory) this.history.shift();
    this.body.state = state;
  }

  /** Sets the drawn pose. Returns whether a later tick would change it, with no further state. */
  draw(tick: number, tickRate: number): boolean {
    const { history } = this;
    const { state, drawn } = this.body;
    const elapsed = Math.min(Math.max(tick - (this.wheelsTick ?? tick), 0) / tickRate, maxExtrapolationSeconds);
    this.wheelsTick = tick;
    if (tick >= state.tick) {
      // The server may have put off this body's next state, to keep to the bandwidth budget.
      const seconds = (tick - state.tick) / tickRate;
      extrapolate(state, seconds, drawn);
      this.drawWheels(state, state, 0, elapsed);
      return !isAtRest(state) && seconds < maxExtrapolationSeconds;
    }
    while (history.length > 1 && history[1].tick <= tick) history.shift();
    const from = history[0];
    const to = tick > from.tick ? history[1] : from;
    const fraction = to === from ? 0 : (tick - from.tick) / (to.tick - from.tick);
    this.drawWheels(from, to, fraction, elapsed);
    if (to === from || to.teleported === undefined) {
      blend(from, to, fraction, drawn);
    } else if (tick >= to.teleported) {
      extrapolate(to, (tick - to.tick) / tickRate, drawn);
    } else {
      // As in lag compensation, the body waits at the old place during the step of its teleport.
      extrapolate(from, (Math.min(tick, to.teleported - 1) - from.tick) / tickRate, drawn);
    }
    return true;
  }

  /** Interpolates the wheels between two states, and rolls them on by that many seconds. */
  private drawWheels(from: BodyState, to: BodyState, t: number, seconds: number): void {
    const { traits, drawnWheels } = this.body;
    if (!traits?.vehicle && drawnWheels.length === 0) return;
    this.body.drawnWheels = (traits?.vehicle?.wheels ?? []).map((_, i) => {
      const [a, b] = [from.vehicle?.wheels[i] ?? idleWheel, to.vehicle?.wheels[i] ?? idleWheel];
      const [travel, steer, spin, slip] = (["travel", "steer", "spin", "slip"] as const).map(
        (key) => a[key] + (b[key] - a[key]) * t,
      );
      const angle = ((drawnWheels.at(i)?.angle ?? 0) + spin * seconds) % (2 * Math.PI);
      return { travel, steer, spin, slip, grounded: a.grounded, angle };
    });
  }
}
