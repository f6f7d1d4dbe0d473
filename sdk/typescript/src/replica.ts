import { Track, type Body, type BodyState } from "./body.js";
import { InterpolationClock } from "./clock.js";
import { Emitter } from "./emitter.js";
import { memoryOf, noMemory, type Memory } from "./memory.js";
import { makeDecoder, type Decoder } from "./packed/decoder.js";
import { readDetails, type Detail } from "./packed/details.js";
import { ShapeCache } from "./shapes.js";
import type { Received } from "./wire/messages.js";

/** `bodies` are `a` and `b`, even if they have gone since. One that is out of view is undefined. */
export type WorldEvent = Received.Event & { bodies: [a?: Body, b?: Body] };

/** A driven body's jump, or what its control function has emitted. `bodies` holds that body, as in a WorldEvent. */
export type ControlEvent = Received.ControlEvent & { bodies: [body?: Body] };

export function bodyIdsOf(event: Received.Event | Received.ControlEvent): bigint[] {
  return "name" in event ? [event.body] : [event.a, event.b];
}

export type ReplicaEvents = {
  /** A body is new, or has come into view. */
  spawned: [body: Body];
  despawned: [body: Body];
  left_view: [body: Body];
  /** A body's tag or data has changed. */
  labelled: [body: Body];
  /** A body has changed in more than its tag and data. If its new shape is large, this comes again with the shape. */
  edited: [body: Body];
  /** The world's water has changed since joining. */
  water: [water: readonly Received.Water[]];
  /** A key has changed since joining. One that is gone has no value. */
  value: [key: string, value: string | undefined];
  /** Emitted when the event's tick is drawn, or would be drawn if the client is not drawing. */
  event: [event: WorldEvent];
  /** Emitted when the event's tick is drawn, as `event` is. */
  control_event: [event: ControlEvent];
  /** Every part of a snapshot is in. */
  snapshot: [tick: number];
  /** `paused` or `speed` has changed. */
  status: [];
};

/** What a client knows of the world that it has joined. */
export interface Replica extends Pick<Emitter<ReplicaEvents>, "on"> {
  /** As of joining. */
  readonly info: Received.WorldInfo;
  readonly settings: Received.WorldSettings;
  readonly bodies: ReadonlyMap<bigint, Body>;
  readonly joints: ReadonlyMap<bigint, Received.JointInfo>;
  /** The world's key-value state. */
  readonly values: ReadonlyMap<string, string>;
  /** The world's water fields. */
  readonly water: readonly Received.Water[];
  /** What the server last said of this client's input. */
  readonly inputReport?: Received.InputReport;
  /** The memory of the body that this client's input drives, as the server last told it. */
  readonly memory: Memory;
  /** How far interpolate() draws behind the snapshots, in ms. */
  readonly interpolationDelay: number;
  /** The newest tick that has arrived. */
  readonly tick: number;
  readonly paused: boolean;
  /** The world's speed relative to real time, when it is not paused. Below 1, the world is overloaded. */
  readonly speed: number;
  /** How often packed states were compared with the server's checksums, and how often they differed. */
  readonly checks: { readonly made: number; readonly failed: number };
  /** Contacts that the server left out to keep to the budget. */
  readonly skippedContacts: number;
  find(name: string): Body | undefined;
  /**
   * Sets each body's `drawn` pose for a time of performance.now(), a little behind the snapshots. Returns whether
   * there is anything new to draw.
   */
  interpolate(now?: number): boolean;
}

function fromPlain(plain: Received.PlainState, tick: number): BodyState {
  return {
    tick,
    position: [plain.x, plain.y, plain.z],
    rotation: [plain.qx, plain.qy, plain.qz, plain.qw],
    velocity: [plain.vx, plain.vy, plain.vz],
    angular_velocity: [plain.wx, plain.wy, plain.wz],
    asleep: plain.asleep,
    grounded: plain.grounded,
  };
}

/** The first tick after the last teleport of the body whose state has this index in a snapshot part. 0 if none. */
function teleportedAt({ tick, teleports }: Received.Snapshot, index: number): number {
  return index < teleports.length && teleports[index] > 0 ? tick - teleports[index] + 1 : 0;
}

/** Updates a replica from the server's messages, which must come in order. Throws at a malformed message. */
export class ReplicaUpdater extends Emitter<ReplicaEvents> implements Replica {
  readonly info: Received.WorldInfo;
  readonly settings: Received.WorldSettings;
  readonly bodies = new Map<bigint, Body>();
  readonly joints = new Map<bigint, Received.JointInfo>();
  readonly values = new Map<string, string>();
  readonly checks = { made: 0, failed: 0 };
  readonly clock: InterpolationClock;
  inputReport?: Received.InputReport;
  memory = noMemory;
  water: readonly Received.Water[];
  tick: number;
  paused: boolean;
  speed: number;
  skippedContacts = 0;

  /** How many of the bodies that were in view on joining have yet to arrive. */
  private bodiesToCome: number;
  private readonly tracks = new Map<bigint, Track>();
  /** The tracks whose drawn pose is still changing. */
  private readonly moving = new Set<Track>();
  private readonly shapes = new ShapeCache();
  /** The bodies whose edit left them waiting for a large shape. */
  private readonly reshaping = new Set<bigint>();
  private readonly events: (WorldEvent | ControlEvent)[] = [];
  private readonly unpacker?: Decoder;
  /** Ticks from one snapshot to the next. */
  private readonly interval: number;
  private snapshot = { tick: -1, partsToCome: 0, checksum: undefined as number | undefined };
  private checksum = 0;
  private drawnTick = NaN;
  private changed = true;
  private ended = false;

  constructor(joined: Received.Joined, now: number, version: number) {
    super();
    this.info = joined.world!;
    this.settings = this.info.settings!;
    this.tick = this.info.tick;
    this.paused = this.info.paused;
    this.speed = this.info.speed;
    this.water = joined.water;
    this.bodiesToCome = joined.in_view;
    this.clock = new InterpolationClock(this.settings.tick_rate, this.info.snapshot_rate, this.info, now);
    this.interval = Math.ceil(this.settings.tick_rate / this.info.snapshot_rate);
    for (const { key, value } of joined.values) this.values.set(key, value);
    if (joined.packed) this.unpacker = makeDecoder(joined, this.settings, version);
  }

  /** Whether every body has come, with its shape. */
  get complete(): boolean {
    return this.bodiesToCome === 0 && [...this.bodies.values()].every((body) => body.shape);
  }

  get interpolationDelay(): number {
    return this.clock.delay;
  }

  find(name: string): Body | undefined {
    for (const body of this.bodies.values()) if (body.name === name) return body;
    return undefined;
  }

  interpolate(now = performance.now()): boolean {
    const tick = this.clock.tickToDraw(now);
    const changed = this.changed || (tick !== this.drawnTick && this.moving.size > 0);
    this.changed = false;
    this.drawnTick = tick;
    for (const track of this.moving) if (!track.draw(tick, this.settings.tick_rate)) this.moving.delete(track);
    this.emitDueEvents(now);
    return changed;
  }

  /** Makes the next interpolate() set a body's drawn pose, which something else has overwritten. */
  redraw(id: bigint): void {
    const track = this.tracks.get(id);
    if (track) this.moving.add(track);
    this.changed = true;
  }

  /** The client has left the world. Emits the queued events, and those of a message that is still being applied. */
  end(): void {
    this.ended = true;
    this.emitDueEvents(Infinity);
  }

  applyChanges(changes: Received.Changes, now: number): void {
    const shaped = changes.shapes.flatMap((piece) => this.shapes.addPiece(piece)).map((track) => track.body);
    const added = this.spawn(changes);
    const edited = new Set([...shaped.filter((body) => this.reshaping.delete(body.id)), ...this.edit(changes)]);
    for (const joint of changes.joints_added) this.joints.set(joint.id, joint);
    for (const body of added) this.emit("spawned", body);
    for (const body of edited) this.emit("edited", body);
    this.applyLabelsAndValues(changes);
    if (changes.water_changed) this.emit("water", (this.water = changes.water));
    for (const event of [...changes.events, ...changes.control_events].sort((a, b) => a.tick - b.tick)) {
      const bodies = bodyIdsOf(event).map((id) => this.bodies.get(id));
      this.events.push(Object.assign(event, { bodies }) as WorldEvent | ControlEvent);
    }
    for (const id of changes.joints_removed) this.joints.delete(id);
    for (const id of changes.despawned) this.remove(id, "despawned");
    for (const id of changes.left) this.remove(id, "left_view");
    if (changes.released.length > 0) this.release(new Set(changes.released));
    this.skippedContacts += changes.skipped_contacts;
    this.changed = true;
    this.advance(changes.tick, now);
  }

  applySnapshot(part: Received.Snapshot, now: number): void {
    if (part.tick !== this.snapshot.tick || this.snapshot.partsToCome <= 0) {
      this.snapshot = { tick: part.tick, partsToCome: part.parts, checksum: part.checksum };
    }
    this.inputReport = part.input ?? this.inputReport;
    if (part.input) this.memory = memoryOf(part.driver);
    this.clock.observe(part.tick, now);
    const details = readDetails(part.details, this.settings.position_precision);
    part.states.forEach((plain, i) => {
      this.update(plain.id, fromPlain(plain, part.tick), details.get(i), 0, teleportedAt(part, i));
    });
    if (this.unpacker && part.packed.length > 0) this.unpack(this.unpacker, part, details);
    this.advance(part.tick, now);
    // A paused world's snapshots have 0 parts, and so never count as complete.
    if (--this.snapshot.partsToCome !== 0) return;
    if (this.unpacker && this.snapshot.checksum !== undefined) this.check(this.checksum, this.snapshot.checksum);
    this.emit("snapshot", part.tick);
  }

  applyStatus(status: Received.WorldStatus, now: number): void {
    this.paused = status.paused;
    this.speed = status.speed;
    this.clock.setPace(status, now);
    this.emit("status");
  }

  private applyLabelsAndValues({ labels, values }: Received.Changes): void {
    for (const { id, tag, data } of labels) {
      const body = this.bodies.get(id);
      if (body) this.emit("labelled", Object.assign(body, { tag, data }));
    }
    for (const { key, value } of values) {
      if (value) this.values.set(key, value);
      else this.values.delete(key);
    }
    // A listener sees all of one tick's values together.
    for (const { key, value } of values) this.emit("value", key, value || undefined);
  }

  private advance(tick: number, now: number): void {
    this.tick = Math.max(this.tick, tick);
    this.emitDueEvents(now);
  }

  private emitDueEvents(now: number): void {
    const tick = this.ended ? Infinity : this.clock.tickToDraw(now);
    // One at a time, since a listener may come back here by closing the client or by drawing.
    while (this.events.length > 0 && this.events[0].tick <= tick) {
      const event = this.events.shift()!;
      if ("name" in event) this.emit("control_event", event);
      else this.emit("event", event);
    }
  }

  private edit({ edited }: Received.Changes): Body[] {
    return edited.map(({ info, shape_id: shapeId }) => {
      const track = this.tracks.get(info.id);
      if (!track) throw new RangeError("an edited body is not in view");
      track.edit(info);
      if (this.shapes.assign(shapeId, track)) this.reshaping.delete(info.id);
      else this.reshaping.add(info.id);
      return track.body;
    });
  }

  private spawn({ spawned, states, packed, details: encoded, shape_ids: shapeIds, tick }: Received.Changes): Body[] {
    const { unpacker } = this;
    const details = readDetails(encoded, this.settings.position_precision);
    const unpacked = unpacker?.readSpawned(packed, spawned.map((info) => info.id), tick) ?? [];
    this.bodiesToCome = Math.max(this.bodiesToCome - spawned.length, 0);
    return spawned.map((info, i) => {
      const state = unpacker ? unpacked[i].state : fromPlain(states[i], tick);
      const track = new Track(info, state, details.get(i));
      if (unpacker) this.setChecksum(track, unpacked[i].checksum);
      this.shapes.assign(shapeIds[i], track);
      this.tracks.set(info.id, track);
      this.bodies.set(info.id, track.body);
      return track.body;
    });
  }

  private remove(id: bigint, why: "despawned" | "left_view"): void {
    const track = this.tracks.get(id);
    if (!track) return;
    this.setChecksum(track, 0);
    this.tracks.delete(id);
    this.bodies.delete(id);
    this.moving.delete(track);
    this.reshaping.delete(id);
    this.emit(why, track.body);
  }

  private release(ids: Set<bigint>): void {
    for (const id of ids) {
      const track = this.tracks.get(id);
      if (track) track.body.owner = 0n;
    }
    for (const joint of this.joints.values()) if (ids.has(joint.a)) joint.owner = 0n;
  }

  private unpack(unpacker: Decoder, part: Received.Snapshot, details: Map<number, Detail>): void {
    let sum = 0;
    let index = 0;
    for (const { id, state, checksum, lacksVelocities } of unpacker.readChunks(part.packed, part.tick)) {
      sum = (sum + checksum) | 0;
      this.update(id, state, details.get(index), checksum, teleportedAt(part, index++), lacksVelocities);
    }
    this.check(sum, part.packed_sum);
  }

  private update(
    id: bigint,
    state: BodyState,
    detail: Detail | undefined,
    checksum: number,
    teleported: number,
    lacksVelocities = false,
  ): void {
    const track = this.tracks.get(id);
    if (!track || state.tick <= track.body.state.tick) return;
    track.addDetail(state, detail);
    track.update(state, this.interval, teleported, lacksVelocities ? this.settings.tick_rate : undefined);
    this.setChecksum(track, checksum);
    this.moving.add(track);
  }

  private setChecksum(track: Track, checksum: number): void {
    this.checksum = (this.checksum - track.checksum + checksum) | 0;
    track.checksum = checksum;
  }

  private check(ours: number, theirs: number): void {
    this.checks.made++;
    if (ours >>> 0 !== theirs) this.checks.failed++;
  }
}
