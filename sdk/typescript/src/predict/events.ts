import type { Body } from "../body.js";
import { bodyIdsOf, type ControlEvent, type Replica, type WorldEvent } from "../replica.js";
import type { EventStatus, FrameEvent } from "./frame.js";

/**
 * Each event is reported once as "predicted" or "unpredicted", and is to be shown then. A predicted one comes once more
 * with the same `id`: "confirmed" with the server's values, or "withdrawn".
 */
export interface PredictedEvent {
  status: EventStatus;
  id: number;
  /** Only a control event has a `name`. */
  event: WorldEvent | ControlEvent;
}

/** How long a body that has gone is kept for its events, which the module keeps for 2 s. */
const goneMs = 3000;
/** How many of the replica's events may wait for the next update. */
const maxWaiting = 10_000;

/** Gives the module's events their bodies. While the module is not running, it passes on the replica's instead. */
export class EventRelay {
  private world?: Replica;
  private readonly gone = new Map<bigint, { body: Body; time: number }>();
  private waiting: PredictedEvent[] = [];
  /** The tick of the last event that was passed on. A module that starts late reports those again. */
  private passedUntil = -1;
  /** How many ids were given here. The module's are shifted by it, so that all are distinct. */
  private idOffset = 0;
  private lastModuleId = 0;
  private stops: (() => void)[] = [];

  constructor(private readonly moduleRuns: () => boolean) {}

  watch(world?: Replica): void {
    for (const stop of this.stops.splice(0)) stop();
    this.world = world;
    this.passedUntil = -1;
    this.gone.clear();
    if (!world) return;
    this.stops = [
      world.on("event", (event) => this.pass(event)),
      world.on("control_event", (event) => this.pass(event)),
      world.on("despawned", (body) => this.remember(body)),
      world.on("left_view", (body) => this.remember(body)),
    ];
  }

  /** The events since the last call. */
  take(found: FrameEvent[]): PredictedEvent[] {
    const events = this.waiting.splice(0);
    for (const { status, id, event } of found) {
      if (status === "unpredicted" && event.tick <= this.passedUntil) continue;
      const bodies = bodyIdsOf(event).map((body) => this.world?.bodies.get(body) ?? this.gone.get(body)?.body);
      this.lastModuleId = Math.max(this.lastModuleId, id);
      events.push({ status, id: id + this.idOffset, event: { ...event, bodies } as PredictedEvent["event"] });
    }
    return events;
  }

  private pass(event: PredictedEvent["event"]): void {
    if (this.moduleRuns() || this.waiting.length >= maxWaiting) return;
    this.passedUntil = event.tick;
    this.waiting.push({ status: "unpredicted", id: this.lastModuleId + ++this.idOffset, event });
  }

  private remember(body: Body): void {
    const time = performance.now();
    for (const [id, kept] of this.gone) {
      if (time - kept.time < goneMs) break;
      this.gone.delete(id);
    }
    this.gone.delete(body.id);
    this.gone.set(body.id, { body, time });
  }
}
