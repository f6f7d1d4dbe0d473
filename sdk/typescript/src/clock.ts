/** An arrival that is further off than this is a stall, and not jitter. */
const maxErrorMs = 250;

/** Chooses the tick to draw, from the arrival times of snapshots. Times are in ms, from performance.now(). */
export class InterpolationClock {
  /** When a snapshot of tick 0 would have arrived. */
  private origin: number;
  private jitter = 5;
  private drawn = -Infinity;
  private readonly tickMs: number;

  constructor(
    tickRate: number,
    private readonly snapshotRate: number,
    private newest: number,
    now: number,
  ) {
    this.tickMs = 1000 / tickRate;
    this.origin = now - newest * this.tickMs;
  }

  /** How far drawing is behind the snapshots, in ms: enough for the next one to have come. */
  get delay(): number {
    return 1500 / this.snapshotRate + 3 * this.jitter;
  }

  observe(tick: number, now: number): void {
    if (tick <= this.newest) return;
    this.newest = tick;
    const late = now - tick * this.tickMs - this.origin;
    if (Math.abs(late) > maxErrorMs) {
      this.origin += late;
      return;
    }
    // The network only adds delay, so an early snapshot is better evidence of the origin than a late one.
    this.origin += late * (late < 0 ? 0.3 : 0.03);
    this.jitter += (Math.abs(late) - this.jitter) * 0.03;
  }

  /** The fractional tick that will be arriving `ms` from now. The estimate stops advancing if the world stalls. */
  tickAfter(now: number, ms: number): number {
    const ahead = 2000 / this.snapshotRate / this.tickMs;
    return Math.min((now - this.origin) / this.tickMs, this.newest + ahead) + ms / this.tickMs;
  }

  /** The fractional tick to draw. It never decreases, and never passes the newest tick that has arrived. */
  tickToDraw(now: number): number {
    this.drawn = Math.max(this.drawn, Math.min((now - this.origin - this.delay) / this.tickMs, this.newest));
    return this.drawn;
  }
}
