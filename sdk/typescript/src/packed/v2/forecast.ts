import type { Vec3 } from "../../body.js";
import { clamp, divided } from "../arithmetic.js";
import { zero } from "../state.js";
import { byAxis, longest, widthOf, type Space } from "./spaces.js";
import type { Format, Track } from "./state.js";

/** The ways to predict a position. A rotation has only the first three. */
export const Predictor = { resting: 0, slowing: 1, steady: 2, falling: 3, likeNeighbour: 4, nearNeighbour: 5 } as const;

/** In ticks: from the newest baseline to now, from the second to that, and from the third to the second. */
export interface Ages {
  age: number;
  gap: number;
  farGap: number;
}

/** The baselines of one track. */
export interface Past<Point> {
  base: Track<Point>;
  older: Track<Point> | undefined;
  oldest: Track<Point> | undefined;
  ages: Ages;
}

/** What the position of the record before in the chunk did. */
export interface Neighbour {
  /** Its position less its baseline's. */
  moved: Vec3;
  /** Its position less the steady prediction. */
  surprise: Vec3;
}

function scaled(v: Vec3, numerator: number, denominator: number): Vec3 {
  const ratio = Math.floor((numerator * 1024) / denominator);
  return byAxis((i) => divided(v[i] * ratio, 1024));
}

function between(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** Where a body may be `ticks` after its baseline. */
export class Forecast<Point> {
  /** What the baselines say of the motion, from 0 to 19. */
  readonly outlook: number;
  /** Where the body is if its velocity has not changed. */
  readonly steady: Point;
  /** The displacement in the `lag` ticks up to the baseline, which the forecast takes its velocity from. */
  chord = zero;
  lag = 0;
  private readonly base: Point;
  private readonly fall: number[];

  constructor(private readonly space: Space<Point>, past: Past<Point>, private readonly ticks: number, format: Format) {
    const { base, older, ages } = past;
    const { trajectory } = base;
    this.base = base.point;
    this.fall = space.index === 0 && !trajectory?.fall ? format.fall : zero;
    let drift = zero;
    let bend: number | undefined;
    if (trajectory) {
      const [from, to] = [trajectory.displacement(base.elapsed), trajectory.displacement(base.elapsed + ticks)];
      drift = byAxis((i) => to[i] - from[i]);
    } else if (format.velocities) {
      drift = byAxis((i) => base.rate[i] * ticks * space.rateUnit);
      if (older) {
        const gain = byAxis((i) => 4 * clamp((base.rate[i] - older.rate[i]) * space.rateUnit, 2 ** 26));
        bend = this.judge(gain, 16 * ages.gap);
      }
    } else if (older) {
      bend = this.measureChord(past, older);
      drift = scaled(this.chord, ticks, this.lag);
    }
    const pace = between(widthOf(longest(drift)) - 7, 0, 7);
    this.outlook = trajectory ? 19 : bend === undefined ? pace : bend === 0 ? 8 + (pace >> 1) : 11 + bend;
    this.steady = space.moved(base.point, drift);
  }

  /** The predicted coordinates, and how far the steady prediction is from the baseline. */
  predict(predictor: number, largest: number, neighbour: Neighbour): { at: Vec3; travel: Vec3 } {
    const resting = this.space.coordinates(this.base, largest);
    const steady = this.space.coordinates(this.steady, largest);
    const at = byAxis((i) => {
      switch (predictor) {
        case Predictor.resting:
          return resting[i];
        case Predictor.slowing:
          return Math.floor((resting[i] + steady[i]) / 2);
        case Predictor.steady:
          return steady[i];
        case Predictor.falling:
          return steady[i] + divided(this.fall[i] * this.ticks * (this.ticks + this.lag), 256);
        case Predictor.likeNeighbour:
          return steady[i] + neighbour.surprise[i];
        default:
          return Math.floor((steady[i] + resting[i] + neighbour.moved[i]) / 2);
      }
    });
    return { at, travel: byAxis((i) => steady[i] - resting[i]) };
  }

  /** Takes the longer span if the middle point shows an unchanged velocity. Returns what judge() says of it. */
  private measureChord({ oldest, ages: { gap, farGap } }: Past<Point>, older: Track<Point>): number | undefined {
    const near = this.space.between(older.point, this.base);
    [this.chord, this.lag] = [near, gap];
    if (!oldest) return undefined;
    const before = this.space.between(oldest.point, older.point);
    const expected = scaled(before, gap, farGap);
    const bend = this.judge(byAxis((i) => clamp(near[i] - expected[i], 2 ** 26)), gap * (gap + farGap));
    if (bend <= 1) [this.chord, this.lag] = [byAxis((i) => near[i] + before[i]), gap + farGap];
    return bend;
  }

  /** 0 if `gain` is no more than rounding, 1 if it is what gravity adds, and else from 2 to 7 by its size. */
  private judge(gain: Vec3, fallFactor: number): number {
    const noise = this.space.index === 0 ? 320 : 240;
    if (longest(gain) <= noise) return 0;
    if (longest(byAxis((i) => gain[i] - divided(this.fall[i] * fallFactor, 256))) <= noise) return 1;
    return between(widthOf(longest(gain)) - 7, 2, 7);
  }
}
