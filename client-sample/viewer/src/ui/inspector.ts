import type { Body, Client, Vec3 } from "tumble-client";

import { byId, formatNumber, make, words } from "./dom.js";
import { labelOf } from "./event_log.js";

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

export function showInspector(body: Body | undefined, client: Client): void {
  byId("inspector").hidden = !body;
  if (!body) return;
  byId("inspected").textContent = labelOf(body);
  const rows = Object.entries(detailsOf(body, client));
  byId("details").replaceChildren(...rows.flatMap(([name, value]) => [make("dt", name), make("dd", value)]));
  byId("despawn").hidden = body.owner !== client.player && client.role !== "admin";
}
