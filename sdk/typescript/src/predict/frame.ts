import type { BodyState, Vec3 } from "../body.js";
import { memoryOf, noMemory, type Memory } from "../memory.js";
import { decodeTable, type Received } from "../wire/messages.js";

const statuses = ["predicted", "confirmed", "withdrawn", "unpredicted"] as const;

export type EventStatus = (typeof statuses)[number];

export interface FrameEvent {
  status: EventStatus;
  id: number;
  event: Received.Event | Received.ControlEvent;
}

/** All that one update of the prediction has to show. */
export interface Frame {
  /** The driven body, or 0. */
  body: bigint;
  problem: string;
  memory: Memory;
  bodies: Map<bigint, { state: BodyState; correction?: number }>;
  events: FrameEvent[];
}

export const emptyFrame: Frame = { body: 0n, problem: "", memory: noMemory, bodies: new Map(), events: [] };

const utf8 = new TextDecoder();

/** Reads what the FrameWriter of sdk/wasm/bridge.cpp writes. */
class FrameReader {
  private readonly view: DataView;
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  number(): number {
    return this.view.getFloat64(this.pass(8), true);
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  id(): bigint {
    return this.view.getBigUint64(this.pass(8), true);
  }

  vector(): Vec3 {
    return [this.number(), this.number(), this.number()];
  }

  sized(): Uint8Array {
    return this.bytes.subarray(this.pass(this.number()), this.at);
  }

  list<Item>(read: () => Item): Item[] {
    return Array.from({ length: this.number() }, read);
  }

  private pass(size: number): number {
    return (this.at += size) - size;
  }
}

function readState(reader: FrameReader, tick: number): BodyState {
  const state: BodyState = {
    tick,
    position: reader.vector(),
    rotation: [...reader.vector(), reader.number()],
    velocity: reader.vector(),
    angular_velocity: reader.vector(),
    asleep: reader.flag(),
    grounded: reader.flag(),
  };
  if (state.grounded) Object.assign(state, { ground: reader.id(), ground_normal: reader.vector() });
  if (reader.flag()) state.vehicle = decodeTable("VehicleState", reader.sized());
  return state;
}

export function readFrame(bytes: Uint8Array): Frame {
  const reader = new FrameReader(bytes);
  const tick = reader.number();
  return {
    body: reader.id(),
    problem: utf8.decode(reader.sized()),
    memory: memoryOf(decodeTable("DriverReport", reader.sized())),
    bodies: new Map(
      reader.list(() => [
        reader.id(),
        { state: readState(reader, tick), correction: reader.flag() ? reader.number() : undefined },
      ]),
    ),
    events: reader.list(() => ({
      status: statuses[reader.number()],
      id: reader.number(),
      event: decodeTable(reader.flag() ? "ControlEvent" : "Event", reader.sized()),
    })),
  };
}
