import type { Quat, Vec3 } from "../../body.js";
import { clamp, divided } from "../arithmetic.js";
import { maxRate, zero } from "../state.js";
import { Forecast, Predictor, type Ages, type Neighbour, type Past } from "./forecast.js";
import { readCorrected, readPlain, readScale, type Hint } from "./numbers.js";
import { malformed, type RangeReader } from "./range_reader.js";
import { byAxis, longest, positions, widthOf, type Space } from "./spaces.js";
import { Flag, Trajectory, type Format, type PackedState, type Track } from "./state.js";

/** As a symbol, the track has a new trajectory. In a Context, it kept to its baseline's. */
const onTrajectory = 6;
const noRecord = 7;

// Blocks of rows of the tables `scales` and `digits`.
const rateScales = 1080;
const speedScales = 1096;
const accelerationScales = 1100;
const otherDigits = 12;

/** How the last track in one space was coded. */
class Context {
  predictor = noRecord;
  /** At most 7, once there has been a record. */
  scale = 8;
  /** The axes whose residual was 0, when last any residual was over 1. */
  exact = [false, false, false];
}

type Identity = Pick<PackedState, "id" | "slot" | "generation">;

function stateOf(body: Identity, flags: number, position: Track<Vec3>, rotation: Track<Quat>): PackedState {
  const { id, slot, generation } = body;
  const [still, kept] = [(flags & Flag.still) !== 0, (flags & Flag.notKept) === 0];
  return { id, slot, generation, flags: flags & ~Flag.notKept, still, kept, position, rotation };
}

function trackOf<Point>(space: Space<Point>, origin: Point, trajectory?: Trajectory, elapsed = 0): Track<Point> {
  if (elapsed > Trajectory.maxElapsed) malformed();
  const point = trajectory ? space.moved(origin, trajectory.displacement(elapsed)) : origin;
  return { point, origin, trajectory, elapsed, rate: zero };
}

/** Reads the records of one chunk, each in the context of the one before. */
export class RecordReader {
  private changedFlags = 0;
  /** By space. */
  private readonly contexts = [new Context(), new Context()];
  private readonly neighbour: Neighbour = { moved: zero, surprise: zero };

  constructor(private readonly reader: RangeReader, private readonly format: Format) {}

  /** A record with no baseline. */
  alone(id: bigint): PackedState {
    const flags = this.reader.bits(4);
    const body = { id, slot: Number(id & 0xffffffffn), generation: Number(id >> 32n) };
    return stateOf(body, flags, this.trackAlone(positions, flags), this.trackAlone(this.format.rotations, flags));
  }

  successor(ages: Ages, base: PackedState, older?: PackedState, oldest?: PackedState): PackedState {
    this.changedFlags = this.reader.symbol("flags", this.changedFlags !== 0 ? 1 : 0);
    const flags = this.changedFlags ^ base.flags;
    const places = { base: base.position, older: older?.position, oldest: oldest?.position, ages };
    const turns = { base: base.rotation, older: older?.rotation, oldest: oldest?.rotation, ages };
    return stateOf(base, flags, this.track(positions, places, flags), this.track(this.format.rotations, turns, flags));
  }

  private hasRates(flags: number): boolean {
    return this.format.velocities && (flags & Flag.still) === 0;
  }

  private trackAlone<Point>(space: Space<Point>, flags: number): Track<Point> {
    const { reader } = this;
    const largest = space.index === 1 ? reader.bits(2) : 3;
    let track = trackOf(space, space.point(readPlain(reader, space.limit), largest));
    if (reader.flag()) {
      const { scale, fall } = this.trajectoryKind(space);
      const elapsed = reader.bits(9);
      const trajectory = new Trajectory(scale, readPlain(reader, Trajectory.maxAcceleration), fall);
      trajectory.speed = readPlain(reader, Trajectory.maxSpeed);
      track = trackOf(space, track.origin, trajectory, elapsed);
    }
    if (this.hasRates(flags)) track.rate = readPlain(reader, maxRate);
    return track;
  }

  private trajectoryKind<Point>(space: Space<Point>): { scale: number; fall: number[] | undefined } {
    const scale = 32 << this.reader.bits(2);
    return { scale, fall: space.index === 0 && this.reader.flag() ? this.format.fall : undefined };
  }

  private track<Point>(space: Space<Point>, past: Past<Point>, flags: number): Track<Point> {
    const continued = past.base.trajectory && this.continuation(space, past);
    const track = continued ?? this.change(space, past);
    if (space.index === 0) this.neighbour.moved = space.between(past.base.point, track.point);
    if (this.hasRates(flags)) {
      const row = rateScales + 8 * space.index + this.contexts[space.index].scale;
      track.rate = this.corrected(row, this.expectedRate(space, track, past, continued !== undefined), maxRate);
    }
    return track;
  }

  /** Undefined unless the track keeps to the baseline's trajectory. */
  private continuation<Point>(space: Space<Point>, { base, ages }: Past<Point>): Track<Point> | undefined {
    const before = this.contexts[0].predictor;
    const row = 3 * space.index + (before === onTrajectory ? 0 : before === noRecord ? 1 : 2);
    if (this.reader.symbol("continues", row) === 0) return undefined;
    this.contexts[space.index].predictor = onTrajectory;
    this.contexts[space.index].scale = 0;
    if (space.index === 0) this.neighbour.surprise = zero;
    return trackOf(space, base.origin, base.trajectory, base.elapsed + ages.age);
  }

  private change<Point>(space: Space<Point>, past: Past<Point>): Track<Point> {
    const forecast = new Forecast(space, past, past.ages.age, this.format);
    const row = (space.index * 20 + forecast.outlook) * 8 + this.contexts[0].predictor;
    const predictor = this.reader.symbol("predictors", row);
    const starts = predictor === onTrajectory;
    const track = starts ? this.start(space, past, row) : trackOf(space, this.origin(space, forecast, predictor));
    if (space.index === 0) this.neighbour.surprise = space.between(forecast.steady, track.point);
    return track;
  }

  /** A trajectory that the baseline does not have. */
  private start<Point>(space: Space<Point>, past: Past<Point>, row: number): Track<Point> {
    const { scale, fall } = this.trajectoryKind(space);
    const elapsed = this.reader.number(3);
    const ticks = Math.max(past.ages.age - elapsed, 0);
    const forecast = new Forecast(space, past, ticks, this.format);
    const origin = this.origin(space, forecast, this.reader.symbol("predictors", row));

    const before = past.base.trajectory;
    const block = 2 * space.index + (before ? 1 : 0);
    const expected = before
      ? byAxis((i) => Math.floor((before.acceleration[i] * scale * scale) / (before.scale * before.scale)))
      : zero;
    const acceleration = this.corrected(accelerationScales + block, expected, Trajectory.maxAcceleration);
    const trajectory = new Trajectory(scale, acceleration, fall);

    const span = ticks + forecast.lag;
    let velocity = before?.velocity(past.base.elapsed + ticks) ?? zero;
    if (!before && span > 0) {
      const since = space.between(past.base.point, origin);
      const mean = byAxis((i) => Math.trunc((forecast.chord[i] + since[i]) / span));
      velocity = byAxis((i) => mean[i] + divided(trajectory.curvature[i] * span, 512));
    }
    const speed = byAxis((i) => divided(2 * velocity[i], 512 / scale));
    trajectory.speed = this.corrected(speedScales + block, speed, Trajectory.maxSpeed);
    return trackOf(space, origin, trajectory, elapsed);
  }

  /** A point of the grid. */
  private origin<Point>(space: Space<Point>, forecast: Forecast<Point>, predictor: number): Point {
    const context = this.contexts[space.index];
    const turns = space.index === 1;
    if (predictor > (turns ? Predictor.steady : Predictor.nearNeighbour)) malformed();
    const family = turns ? Math.min(context.scale >> 1, 2) : Math.min(Math.max(predictor - Predictor.steady, 0), 2);
    const row = ((space.index * 3 + family) * 20 + forecast.outlook) * 9 + this.contexts[0].scale;
    const scale = readScale(this.reader, row);
    const largest = turns ? this.largest(forecast.steady as Quat, scale) : 3;
    const { at, travel } = forecast.predict(predictor, largest, this.neighbour);
    const predicted = byAxis((i) => clamp(divided(at[i], 256), space.limit));
    const steps = readCorrected(this.reader, scale, predicted, space.limit, (i) => {
      const width = widthOf(travel[i]);
      const share = width <= 5 ? 0 : width + 1 < widthOf(longest(travel)) ? 1 : 2;
      const fraction = at[i] & 255;
      const kind = 6 * space.index + 2 * share + (context.exact[i] ? 1 : 0);
      return { kind, backwards: fraction >= 128, doubtful: fraction >= 64 && fraction < 192 };
    });
    if (scale > 1) context.exact = byAxis((i) => steps[i] === predicted[i]);
    context.predictor = predictor;
    context.scale = Math.min(scale, 7);
    return space.point(steps, largest);
  }

  /** Which component a rotation leaves out. */
  private largest(expected: Quat, scale: number): number {
    const { first, second, lead } = this.format.rotations.ranking(expected);
    const rank = this.reader.symbol("largest", Math.min(Math.max(scale - lead + 4, 0), 7));
    return rank === 0 ? first : rank === 1 ? second : this.reader.bits(2);
  }

  /** The velocity or the spin that goes with a track whose pose is known. */
  private expectedRate<Point>(space: Space<Point>, track: Track<Point>, past: Past<Point>, continued: boolean): Vec3 {
    const { trajectory } = track;
    const { rateUnit } = space;
    const { base, ages: { age } } = past;
    if (trajectory) {
      if (continued) return byAxis((i) => base.rate[i] + divided(trajectory.curvature[i] * age, 256 * rateUnit));
      const velocity = trajectory.velocity(track.elapsed);
      return byAxis((i) => divided(velocity[i], rateUnit));
    }
    const falling = this.contexts[space.index].predictor === Predictor.falling;
    const way = space.between(base.point, track.point);
    const gain = Math.floor((6144 * age) / (age * age + 4));
    return byAxis((i) => {
      const fall = falling ? this.format.fall[i] * age : 0;
      const surprise = way[i] - base.rate[i] * age * rateUnit - divided(fall * age, 256);
      return base.rate[i] + divided(fall, 4096) + divided(surprise * gain, 4096 * rateUnit);
    });
  }

  /** Three numbers other than a point of the grid, against their prediction. */
  private corrected(scaleRow: number, expected: Vec3, limit: number): Vec3 {
    const predicted = byAxis((i) => clamp(expected[i], limit));
    const hintOf = (i: number): Hint => ({ kind: otherDigits, backwards: false, doubtful: predicted[i] !== 0 });
    return readCorrected(this.reader, readScale(this.reader, scaleRow), predicted, limit, hintOf);
  }
}
