/** An arrival that is further off than this is a stall, and not jitter. */
const maxErrorMs = 250;

/** Says which moment of a world to draw, from when its snapshots arrive. Times are those of performance.now(). */
export class Clock {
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
    // A snapshot can be held up but not hurried, so an early one says more.
    this.origin += late * (late < 0 ? 0.3 : 0.03);
    this.jitter += (Math.abs(late) - this.jitter) * 0.03;
  }

  /** The fractional tick that will be arriving that many ms from now. It waits for a world that has stalled. */
  tickAfter(now: number, ms: number): number {
    const ahead = 2000 / this.snapshotRate / this.tickMs;
    return Math.min((now - this.origin) / this.tickMs, this.newest + ahead) + ms / this.tickMs;
  }

  /** It never goes back, nor past what has arrived. */
  tickToDraw(now: number): number {
    this.drawn = Math.max(this.drawn, Math.min((now - this.origin - this.delay) / this.tickMs, this.newest));
    return this.drawn;
  }
}
