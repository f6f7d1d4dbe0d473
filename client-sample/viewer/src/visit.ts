import type { Body, Replica } from "tumble-client";

import type { Context } from "./context.js";
import { PointerTools } from "./play/pointer_tools.js";
import type { Tools } from "./play/tools.js";
import { EventLog } from "./ui/event_log.js";
import { clearMessages } from "./ui/notice.js";

/**
 * A stay in one world, from joining it until leaving it. Whatever holds that world's bodies or ids belongs here, so
 * that it cannot outlive them: another world has the same ids for other bodies.
 */
export class Visit {
  readonly eventLog = new EventLog();
  private readonly ending = new AbortController();

  constructor(context: Context, world: Replica, tools: Tools) {
    const { stage } = context;
    new PointerTools(context, world, tools, this.ending.signal);
    world.on("event", (event) => {
      this.eventLog.add(event);
      if (event.point && event.impulse > 0) stage.flashes.add(event.point, event.impulse, performance.now());
    });
    for (const removal of ["despawned", "left_view"] as const) {
      world.on(removal, (body) => {
        if (stage.selected === body) stage.selected = undefined;
        if (stage.followed === body) stage.followed = undefined;
      });
    }
  }

  end(): void {
    this.ending.abort();
    clearMessages();
  }
}

/** The same body in another replica of its world, as after a seek or a restart. */
export function counterpartOf(body: Body | undefined, world: Replica): Body | undefined {
  const found = body && world.bodies.get(body.id);
  return found?.name === body?.name ? found : undefined;
}
