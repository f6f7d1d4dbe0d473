import type { Replica } from "tumble-client";

import type { Context } from "../context.js";
import { byId } from "./dom.js";
import { showError } from "./notice.js";

function clockText(seconds: number): string {
  const tenths = Math.floor(10 * seconds);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** The pause button and the time slider of a recording. */
export class Timeline {
  private readonly slider = byId<HTMLInputElement>("time");
  /** A seek replaces the world, so the client has none for a moment. */
  private world?: Replica;
  private held = false;
  private seeking = false;
  private wanted?: number;

  constructor(private readonly context: Context) {
    byId("play").addEventListener("click", () => void this.togglePause().catch(showError));
    this.slider.addEventListener("input", () => void this.seek(this.slider.valueAsNumber).catch(showError));
    this.slider.addEventListener("pointerdown", () => (this.held = true));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (this.held = false));
  }

  show(): void {
    const present = this.context.client.world;
    const world = (this.world = present ?? this.world);
    const span = world?.info.recording;
    byId("timeline").hidden = !span;
    if (!span) return;
    Object.assign(this.slider, { min: String(span.first), max: String(span.last) });
    if (present && !this.held && !this.seeking) this.slider.valueAsNumber = world.tick;
    const since = (tick: number): string => clockText((tick - Number(span.first)) / world.settings.tick_rate);
    byId("clock").textContent = `${since(this.slider.valueAsNumber)} / ${since(Number(span.last))}`;
    byId("play").textContent = world.paused ? "Play" : "Pause";
  }

  /** At the end of the recording, playing starts again from the beginning. */
  private async togglePause(): Promise<void> {
    const { info, paused, tick } = this.world!;
    if (paused && tick >= info.recording!.last) await this.seek(Number(info.recording!.first));
    await this.context.client.controlWorld(info.name, paused ? "resume" : "pause");
  }

  /** Sends one seek at a time. If the slider moves faster than the server answers, only its latest tick is sent. */
  private async seek(tick: number): Promise<void> {
    this.wanted = tick;
    if (this.seeking) return;
    this.seeking = true;
    try {
      for (let sent; sent !== this.wanted; ) {
        sent = this.wanted;
        await this.context.client.seek(this.world!.info.name, sent);
      }
    } finally {
      this.seeking = false;
    }
  }
}
