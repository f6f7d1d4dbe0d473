import type { Body, Client, Vec3 } from "tumble-client";

import type { Context } from "../context.js";
import { byId, formatNumber, make, setText, words } from "./dom.js";
import { labelOf } from "./event_log.js";
import { showError } from "./notice.js";

const triple = (vector: Vec3): string => vector.map((value) => value.toFixed(2).replace("-0.00", "0.00")).join(", ");

function detailsOf(body: Body, client: Client): Record<string, string> {
  const { state, owner } = body;
  const traits = [body.character ? "character" : body.motion, body.trigger && "trigger", !body.enabled && "disabled"];
  const ground = state.ground === undefined ? undefined : client.world?.bodies.get(state.ground);
  const { vehicle } = state;
  return {
    Id: String(body.id),
    Shape: words(body.shape?.type ?? "on its way"),
    Kind: [...traits, state.asleep && "asleep", state.grounded && "grounded"].filter(Boolean).join(", "),
    Owner: owner === 0n ? "the server" : owner === client.player ? "you" : `player ${owner}`,
    ...(body.tag && { Tag: body.tag }),
    ...(body.data && { Data: body.data }),
    ...(body.visual && { Visual: body.visual }),
    ...(body.mass > 0 && { Mass: `${formatNumber(body.mass)} kg` }),
    Position: `${triple(state.position)} m`,
    Velocity: `${triple(state.velocity)} m/s`,
    Spin: `${triple(state.angular_velocity)} rad/s`,
    ...(ground && { Ground: labelOf(ground) }),
    ...(vehicle && { Wheels: `${vehicle.wheels.filter((wheel) => wheel.grounded).length} on the ground` }),
    ...(vehicle?.rpm && { Engine: `gear ${vehicle.gear}, ${vehicle.rpm} rpm` }),
  };
}

/** Shows the selected body. */
export class Inspector {
  private readonly details = byId("details");
  private shown?: Body;
  private pressed = false;

  constructor(private readonly context: Context) {
    const { stage } = context;
    byId("deselect").addEventListener("click", () => {
      stage.selected = undefined;
      stage.invalidate();
    });
    byId("despawn").addEventListener("click", () => {
      context.client.command({ type: "despawn", body: stage.selected?.id }).catch(showError);
    });
    this.details.addEventListener("pointerdown", () => (this.pressed = true));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (this.pressed = false));
    // A click on a canvas does not clear the selection by itself.
    stage.canvas.addEventListener("pointerdown", () => getSelection()?.removeAllRanges(), { capture: true });
  }

  show(mayDespawn: boolean): void {
    const { client, stage } = this.context;
    const body = stage.selected;
    const same = body === this.shown;
    this.shown = body;
    byId("inspector").hidden = !body;
    if (!body) return;
    setText(byId("inspected"), labelOf(body));
    byId("despawn").hidden = !mayDespawn || body.owner !== client.player;
    if (same && this.beingSelected) return;
    const rows = Object.entries(detailsOf(body, client));
    this.details.replaceChildren(...rows.flatMap(([name, value]) => [make("dt", name), make("dd", value)]));
  }

  /** The figures stand still while their text is selected, so that they can be copied. */
  private get beingSelected(): boolean {
    const selection = getSelection();
    return this.pressed || (selection?.isCollapsed === false && selection.containsNode(this.details, true));
  }
}
