import type { Received } from "./wire/messages.js";

// The rule and its constants are those of sdk/core/world_clock.hpp, and a test holds the two together.

const gain = 0.05;
/** An arrival that is further off than this is a stall at either end, and not jitter. */
const jumpMs = 250;
const marginMs = 10;
/** Changing the delay makes the drawn world run at most this much fast or slow. */
const slew = 0.05;
/** A correction of the clock up to this size holds the picture for a moment, instead of running it backwards. */
const maxHoldMs = 100;

type Pace = Pick<Received.WorldStatus, "tick" | "paused" | "speed">;

/** Chooses the tick to draw, from the arrival times of snapshots. Times are in ms, from performance.now(). */
export class InterpolationClock {
  /** How far drawing is behind the snapshots: enough for the next one to have come nearly always. */
  delay: number;
  private readonly tickMs: number;
  /** From one snapshot to the next. */
  private readonly intervalMs: number;
  /** The estimate of the arriving tick at `time`. */
  private tick = 0;
  private time = 0;
  /** The world's speed as a fraction of real time. 0 while it is paused. */
  private speed = 1;
  /** The mean deviation of arrival times. */
  private jitter = 0;
  private newestSnapshot: number;
  private drawn = 0;

  constructor(
    tickRate: number,
    snapshotRate: number,
    start: Pace,
    now: number,
  ) {
    this.tickMs = 1000 / tickRate;
    this.intervalMs = Math.ceil(tickRate / snapshotRate) * this.tickMs;
    this.delay = this.wantedDelay;
    this.newestSnapshot = start.tick;
    this.setPace(start, now);
    this.tickToDraw(now);
  }

  /** Takes the arrival of a part of a snapshot. */
  observe(tick: number, now: number): void {
    if (tick <= this.newestSnapshot) return;
    this.newestSnapshot = tick;
    const expected = this.arriving(now);
    const error = tick - expected;
    const errorMs = Math.abs(error) * this.tickMs;
    const jump = this.speed === 0 || errorMs > jumpMs;
    if (!jump) this.jitter += (errorMs - this.jitter) * gain;
    const most = slew * (now - this.time);
    this.delay += Math.max(-most, Math.min(this.wantedDelay - this.delay, most));
    this.tick = expected + (jump ? error : error * gain);
    this.time = now;
  }

  setPace({ tick, paused, speed }: Pace, now: number): void {
    this.tick = tick;
    this.time = now;
    this.speed = paused ? 0 : speed;
  }

  /** The fractional tick that will be arriving `ms` from now. The estimate stops advancing if the world stalls. */
  tickAfter(now: number, ms: number): number {
    const furthest = this.newestSnapshot + (2 * this.intervalMs) / this.tickMs;
    return Math.min(this.arriving(now), furthest) + ms / this.tickMs;
  }

  /** The fractional tick to draw. */
  tickToDraw(now: number): number {
    const tick = this.arriving(now - this.delay);
    if (tick > this.drawn || tick < this.drawn - maxHoldMs / this.tickMs) this.drawn = tick;
    return this.drawn;
  }

  /** The fractional tick whose snapshot would typically arrive at that time. */
  private arriving(time: number): number {
    return this.tick + ((time - this.time) * this.speed) / this.tickMs;
  }

  private get wantedDelay(): number {
    return this.intervalMs + marginMs + 3 * this.jitter;
  }
}
