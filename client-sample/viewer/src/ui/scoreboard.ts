import type { Received, Replica } from "tumble-client";

import { gameOf } from "../game/description.js";
import { paintOf } from "../scene/materials.js";
import { byId, make, words } from "./dom.js";

/** More would cover the picture. */
const maxValues = 8;
const bannerMs = 4000;

function listedValues(world: Replica): [key: string, value: string][] {
  const { values } = world;
  const keys = gameOf(world)?.scoreboard ?? [...values.keys()].sort();
  const listed = keys.filter((key) => key !== "viewer" && values.has(key)).slice(0, maxValues);
  return listed.map((key) => [key, values.get(key)!]);
}

/** Shows a world's values, and the latest message from its rules. */
export class Scoreboard {
  private shown = "";
  private fading?: ReturnType<typeof setTimeout>;

  /** A key that is also a tag, as a team's is, takes the colour of a body with that tag. */
  show(world: Replica | undefined): void {
    const values = world ? listedValues(world) : [];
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
