import type { Received, Replica } from "tumble-client";

import { paintOf } from "../scene/materials.js";
import { byId, make, words } from "./dom.js";

/** More would cover the picture. */
const maxValues = 8;
const bannerMs = 4000;

/** Shows a world's values, and the latest message from its rules. */
export class Scoreboard {
  private shown = "";
  private fading?: ReturnType<typeof setTimeout>;

  /** A key that is also a tag, as a team's is, takes the colour of a body with that tag. */
  show(world: Replica | undefined): void {
    const values = [...(world?.values ?? [])].sort(([a], [b]) => (a < b ? -1 : 1)).slice(0, maxValues);
    const bodies = values.length > 0 ? [...world!.bodies.values()] : [];
    const rows = values.map(([key, value]) => {
      const tagged = bodies.find((body) => body.tag === key);
      return { key, value, colour: (tagged && paintOf(tagged)?.colour.getStyle()) ?? "" };
    });
    const signature = JSON.stringify(rows);
    if (signature === this.shown) return;
    this.shown = signature;
    byId("values").hidden = rows.length === 0;
    byId("values").replaceChildren(
      ...rows.map(({ key, value, colour }) => {
        const row = make("div", make("dt", words(key)), make("dd", value));
        row.style.color = colour;
        return row;
      }),
    );
  }

  announce({ topic, data }: Received.Custom): void {
    const banner = byId("banner");
    banner.textContent = data || words(topic);
    banner.hidden = false;
    clearTimeout(this.fading);
    this.fading = setTimeout(() => (banner.hidden = true), bannerMs);
  }
}
