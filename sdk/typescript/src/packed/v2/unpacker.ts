import { GroupBaselines, maxAge, type Baselines } from "../baselines.js";
import type { Ages } from "./forecast.js";
import { malformed, RangeReader } from "./range_reader.js";
import { RecordReader } from "./record_reader.js";
import type { Format, PackedState } from "./state.js";

/** A byte from this one up starts the ages of the chunks that follow. */
const agesMark = 0xfc;
const maxChunkBodies = 13;

// The bits of the symbol of the table `members`.
const someAbsent = 1;
const someFresh = 2;

/** The baselines that the ages name, newest first. One that they do not name is empty. */
function baselinesOf(baselines: Baselines<PackedState>, tick: number, { age, gap, farGap }: Ages): PackedState[][] {
  const reach = age + gap + farGap;
  if (reach > maxAge) malformed();
  const older = gap > 0 ? baselines.at(tick - age - gap) : [];
  const found = [baselines.at(tick - age), older, farGap > 0 ? baselines.at(tick - reach) : []];
  if (farGap > 0) baselines.forgetBefore(tick - reach);
  return found;
}

/** Decodes packed states of version 2. */
export class Unpacker {
  private readonly groups = new GroupBaselines<PackedState>();

  constructor(readonly format: Format) {}

  readSpawned(bytes: Uint8Array, ids: bigint[]): PackedState[] {
    let at = 0;
    return ids.map((id) => {
      const reader = new RangeReader(bytes, at);
      const state = new RecordReader(reader, this.format).alone(id);
      at = reader.finish();
      return state;
    });
  }

  readChunks(bytes: Uint8Array, tick: number): PackedState[] {
    this.groups.sweep(tick);
    const states: PackedState[] = [];
    let ages: Ages = { age: 0, gap: 0, farGap: 0 };
    for (let at = 0; at < bytes.length; ) {
      if (bytes[at] >= agesMark) {
        const bits = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
        ages = { age: bits & 63, gap: (bits >> 6) & 63, farGap: (bits >> 12) & 63 };
        at += 3;
      }
      const reader = new RangeReader(bytes, at);
      states.push(...this.readChunk(reader, tick, ages));
      at = reader.finish();
    }
    return states;
  }

  private readChunk(reader: RangeReader, tick: number, ages: Ages): PackedState[] {
    const records = new RecordReader(reader, this.format);
    const baselines = this.groups.of(reader.number(6));
    const states: PackedState[] = [];
    let members = someFresh;
    if (ages.age > 0) {
      const [baseline, olderOnes, oldestOnes] = baselinesOf(baselines, tick, ages);
      members = reader.symbol("members", 0);
      const present = members & someAbsent ? reader.bits(baseline.length) : -1;
      baseline.forEach((base, i) => {
        if (((present >> i) & 1) === 0) return;
        const isSame = ({ slot, generation }: PackedState): boolean => {
          return slot === base.slot && generation === base.generation;
        };
        const older = olderOnes.find(isSame);
        states.push(records.successor(ages, base, older, older && oldestOnes.find(isSame)));
      });
    }
    const count = states.length + (members & someFresh ? reader.bits(4) : 0);
    if (count > maxChunkBodies) malformed();
    while (states.length < count) {
      states.push(records.alone(BigInt(reader.number(10)) | (BigInt(reader.number(1)) << 32n)));
    }
    baselines.add(tick, states);
    return states;
  }
}
