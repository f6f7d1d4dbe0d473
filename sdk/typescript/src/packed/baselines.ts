/** The oldest that a baseline may be, in ticks. */
export const maxAge = 63;

/** What delta compression needs of a state, in either version. */
export interface BaselineState {
  id: bigint;
  slot: number;
  /** Whether this state becomes part of its chunk's baseline, for later snapshots to be predicted from. */
  kept: boolean;
}

/** The recent baselines of one group of bodies. */
export class Baselines<State extends BaselineState> {
  /** Oldest first. Each one's states are in order of slot. */
  private readonly stored: { tick: number; states: State[] }[] = [];

  get empty(): boolean {
    return this.stored.length === 0;
  }

  at(tick: number): State[] {
    for (const { tick: at, states } of this.stored) if (at === tick && states.length > 0) return states;
    throw new RangeError("a chunk needs a baseline that never came");
  }

  /** Puts a chunk's states in order of slot, and stores those that are kept. */
  add(tick: number, states: State[]): void {
    states.sort((a, b) => a.slot - b.slot);
    if (this.stored.at(-1)?.tick !== tick) this.stored.push({ tick, states: states.filter((state) => state.kept) });
  }

  forgetBefore(tick: number): void {
    while (!this.empty && this.stored[0].tick < tick) this.stored.shift();
  }
}

export class GroupBaselines<State extends BaselineState> {
  private readonly groups = new Map<number, Baselines<State>>();
  private swept = 0;

  of(group: number): Baselines<State> {
    const baselines = this.groups.get(group) ?? new Baselines();
    this.groups.set(group, baselines);
    return baselines;
  }

  /** Now and then, drops the expired baselines of every group. */
  sweep(tick: number): void {
    if (tick <= this.swept + maxAge) return;
    this.swept = tick;
    for (const [group, baselines] of this.groups) {
      baselines.forgetBefore(tick - maxAge);
      if (baselines.empty) this.groups.delete(group);
    }
  }
}
