import type { Body, WorldEvent } from "tumble-client";

import { colourOf } from "../scene/materials.js";
import { byId, formatNumber, make } from "./dom.js";

const maxLines = 10;

const verbs: Partial<Record<WorldEvent["kind"], string>> = {
  contact_begin: "hit",
  trigger_enter: "entered",
  trigger_exit: "left",
  joint_break: "broke from",
  out_of_bounds: "went out of bounds",
};

/** An unnamed body's default name is its long id, so such a body is labelled by its tag or its shape instead. */
export function labelOf(body: Body): string {
  const kind = body.tag || (body.shape?.type ?? "body");
  return body.name === `#${body.id}` ? `${kind} ${body.id & 0xffffffffn}` : body.name;
}

function nameOf(body: Body | undefined, id: bigint): HTMLElement {
  const name = make("bdi", body ? labelOf(body) : id === 0n ? "the world" : "something");
  if (body && body.motion !== "static") name.style.color = colourOf(body).getStyle();
  return name;
}

function lineOf({ kind, a, b, bodies, impulse }: WorldEvent): HTMLElement {
  const names = [nameOf(bodies[0], a), nameOf(bodies[1], b)];
  // In a contact or a trigger event, `a` is the trigger or the older body, so it is `b` that acts.
  if (kind === "out_of_bounds") names.pop();
  else if (kind !== "joint_break") names.reverse();
  const measure = make("span", kind === "contact_begin" ? `${formatNumber(impulse)} N s` : "");
  measure.className = "measure";
  return make("li", make("span", names[0], ` ${verbs[kind]} `, ...names.slice(1)), measure);
}

/** The latest events. There can be thousands a second, so the page is changed only by show(). */
export class EventLog {
  private readonly events: WorldEvent[] = [];
  private changed = true;

  add(event: WorldEvent): void {
    if (!verbs[event.kind]) return;
    if (this.events.unshift(event) > maxLines) this.events.pop();
    this.changed = true;
  }

  show(): void {
    if (this.changed) byId("event-log").replaceChildren(...this.events.map(lineOf));
    this.changed = false;
  }
}
