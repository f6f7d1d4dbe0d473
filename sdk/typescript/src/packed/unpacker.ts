import type { Vec3 } from "../body.js";
import { GroupBaselines, type Baselines } from "./baselines.js";
import { BitReader } from "./bits.js";
import { Prediction } from "./prediction.js";
import { blankState, maxPosition, maxRate, zero, type Format, type PackedState } from "./state.js";

/** The order of the Rice code of the next six numbers. */
function readOrder(bits: BitReader): number {
  const order = bits.flag() ? bits.unsigned(3) + 1 : 0;
  return order === 8 ? bits.unsigned(5) : order;
}

function readComponent(bits: BitReader, order: number, predicted: number, limit: number): number {
  const folded = bits.unary() * ((1 << order) >>> 0) + bits.unsigned(order);
  const value = predicted + (folded & 1 ? -(folded + 1) / 2 : folded / 2);
  if (Math.abs(value) > limit) throw new RangeError("a packed state is out of range");
  return value | 0;
}

function readTriple(bits: BitReader, order: number, predicted: Vec3, limit: number): Vec3 {
  return [
    readComponent(bits, order, predicted[0], limit),
    readComponent(bits, order, predicted[1], limit),
    readComponent(bits, order, predicted[2], limit),
  ];
}

/** Decodes packed states of version 1. */
export class Unpacker {
  private readonly groups = new GroupBaselines<PackedState>();
  private readonly prediction: Prediction;
  /** The prediction for a state that has no baseline. */
  private readonly zeroPrediction: Prediction;

  constructor(readonly format: Format) {
    this.prediction = new Prediction(format);
    this.zeroPrediction = new Prediction(format);
  }

  readSpawned(bytes: Uint8Array, ids: bigint[]): PackedState[] {
    const bits = new BitReader(bytes);
    return ids.map((id) => this.readState(bits, blankState(id), this.zeroPrediction));
  }

  readChunks(bytes: Uint8Array, tick: number): PackedState[] {
    this.groups.sweep(tick);
    const states: PackedState[] = [];
    for (const bits = new BitReader(bytes); !bits.done; bits.skipPadding()) states.push(...this.readChunk(bits, tick));
    return states;
  }

  private readChunk(bits: BitReader, tick: number): PackedState[] {
    const baselines = this.groups.of(bits.number(6));
    const age = bits.unsigned(6);
    const states = age > 0 ? this.readSuccessors(bits, baselines, tick, age) : [];
    const fresh = bits.number(0);
    for (let i = 0; i < fresh; i++) {
      const id = BigInt(bits.number(10)) | (BigInt(bits.number(1)) << 32n);
      states.push(this.readState(bits, blankState(id), this.zeroPrediction));
    }
    baselines.add(tick, states);
    return states;
  }

  private readSuccessors(bits: BitReader, baselines: Baselines<PackedState>, tick: number, age: number): PackedState[] {
    const gap = bits.number(2);
    const baseline = baselines.at(tick - age);
    const earlier = gap > 0 ? baselines.at(tick - age - gap) : [];
    if (gap > 0) baselines.forgetBefore(tick - age - gap);
    const present = bits.flag() ? bits.unsigned(baseline.length) : -1;
    const states: PackedState[] = [];
    for (let i = 0, j = 0; i < baseline.length; i++) {
      if (((present >> i) & 1) === 0) continue;
      const base = baseline[i];
      while (j < earlier.length && earlier[j].slot < base.slot) j++;
      if (j < earlier.length && earlier[j].id === base.id) this.prediction.from(base, age, earlier[j], gap);
      else this.prediction.from(base, age, base, 0);
      states.push(this.readState(bits, base, this.prediction));
    }
    return states;
  }

  private readState(bits: BitReader, base: PackedState, prediction: Prediction): PackedState {
    const unusual = bits.flag();
    const largest = unusual ? bits.unsigned(2) : prediction.largest;
    const still = unusual ? bits.flag() : base.still;
    const asleep = unusual ? bits.flag() : base.asleep;
    const grounded = unusual ? bits.flag() : base.grounded;
    const kept = !unusual || bits.flag();
    const falling = bits.unsigned(1);
    const order = readOrder(bits);
    const position = readTriple(bits, order, prediction.position(falling), maxPosition);
    const rotation = readTriple(bits, order, prediction.rotation(largest), this.format.maxComponent);
    const hasRates = this.format.velocities && !still;
    const rateOrder = hasRates ? readOrder(bits) : 0;
    const velocity = hasRates ? readTriple(bits, rateOrder, prediction.velocity(falling), maxRate) : zero;
    const spin = hasRates ? readTriple(bits, rateOrder, base.spin, maxRate) : zero;
    const { id, slot, generation } = base;
    return { id, slot, generation, position, velocity, rotation, spin, largest, still, asleep, grounded, kept };
  }
}
