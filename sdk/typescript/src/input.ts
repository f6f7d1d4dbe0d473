import type { Vec3 } from "./body.js";
import type { ReplicaUpdater } from "./replica.js";
import type { Sent } from "./wire/messages.js";

/** What a player does. Whatever is left out is zero. */
export interface Input {
  /** The body to drive. By default, the player's own character or vehicle. */
  body?: bigint;
  /**
   * A character's velocity in m/s, or the force on a dynamic body in N. A vehicle takes -z as its throttle, x as
   * steering to the right, y as its brake and -y as its handbrake.
   */
  move?: Vec3;
  /** The game's rules decide what the aim and the buttons mean. */
  aim?: Vec3;
  /** One bit for each button that is down. */
  held?: number;
  /** One bit for each button that acts once. */
  pressed?: number;
  /** m/s upward, once. */
  jump?: number;
  /** Up to four analogue axes from -1 to 1, such as triggers or a second stick. The game decides what they mean. */
  axes?: [first?: number, second?: number, third?: number, fourth?: number];
}

export function checkInput({ body, move = [0, 0, 0], aim = [0, 0, 0], axes = [], held, pressed, jump }: Input): void {
  if (typeof body !== "bigint" && !Number.isInteger(body ?? 0)) throw new TypeError("input.body: must be a body's id");
  const numbers = [...move, ...aim, ...[...axes, held, pressed, jump].map((number) => number ?? 0)];
  if (!numbers.every(Number.isFinite)) throw new TypeError("input: its numbers must be finite");
  if (move.length !== 3 || aim.length !== 3) throw new TypeError("input: `move` and `aim` must have 3 numbers");
  if (axes.length > 4) throw new TypeError("input.axes: must have at most 4 numbers");
}

export interface InputLink {
  /** In ms. */
  roundTrip(): number;
  /** Returns false if the link is down. */
  send(body: bigint | undefined, frame: Sent.InputFrame): boolean;
}

export const flushIntervalMs = 15;
/** The server lets held input lapse after 500 ms. */
const repeatMs = 100;
/** A one-shot that has waited longer for a paused world or a lost link is stale. */
const oneShotMs = 500;

/** Stamps input with ticks and sends it to one world. A stream loses nothing, so frames repeat only to stay held. */
export class InputSender {
  private held: Input = {};
  private once = { pressed: 0, jump: 0, since: 0 };
  private changed = false;
  private last = { tick: -1, time: 0 };
  private readonly timer = setInterval(() => this.flush(), flushIntervalMs);

  constructor(
    private readonly world: ReplicaUpdater,
    private readonly link: InputLink,
  ) {}

  set({ pressed = 0, jump = 0, ...held }: Input): void {
    const { once } = this;
    if (pressed || jump) {
      this.once = { pressed: (once.pressed | pressed) >>> 0, jump: jump || once.jump, since: performance.now() };
    }
    this.held = structuredClone(held);
    this.changed = true;
    this.flush();
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private flush(): void {
    const now = performance.now();
    if (now - this.once.since > oneShotMs) this.once = { pressed: 0, jump: 0, since: now };
    const { clock } = this.world;
    const tick = Math.ceil(clock.tickAfter(now, this.link.roundTrip()));
    if (this.world.paused || tick <= this.last.tick || (!this.changed && now - this.last.time < repeatMs)) return;
    const { body, move, aim, held, axes: given } = this.held;
    const axes: Sent.InputAxes | undefined = given && [given[0] ?? 0, given[1] ?? 0, given[2] ?? 0, given[3] ?? 0];
    const { pressed, jump } = this.once;
    const lag = Math.max(tick - clock.tickToDraw(now), 0);
    if (!this.link.send(body, { tick, move, aim, held, pressed, jump, lag, axes })) return;
    this.last = { tick, time: now };
    this.once = { pressed: 0, jump: 0, since: now };
    this.changed = false;
  }
}
