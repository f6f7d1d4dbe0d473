// Uses what is new in tumble-client. Usage: node client.mjs URL ADMIN_SECRET

import { Client } from "tumble-client";
import type { ControlEvent, DrawnWheel, Memory, Received, Sent } from "tumble-client";
import { args, check, near, until } from "./check.mjs";

const [url, adminSecret] = args;
const first = await Client.connect(url, { adminSecret });
await first.join("main");
const { player } = first;
const client = await Client.connect(url, { adminSecret, handover: first.handOver() });
check(client.player === player && first.status.state === "closed");

const told = new Set<string>();
let drawn: Received.DebugLines | undefined;
client.on("left", ({ info }) => told.add(`left ${info.name}`));
client.on("debug_lines", (lines) => (drawn = lines));
const world = await client.join("main", { velocities: true, debug_lines: true, wheels: true, observe: false });
const events: ControlEvent[] = [];
world.on("control_event", (event) => events.push(event));
world.on("edited", (body) => told.add(`edited ${body.name}`));
world.on("water", (water) => told.add(`waters ${water.length}`));
check(world.water[0].name === "tank" && world.interpolationDelay > 0 && world.find("ghost")?.enabled === false);
check(world.find("parcel")?.visual === "prop.glb#Prop" && client.fileUrl("none.glb") === undefined);
check((await (await fetch(client.fileUrl("prop.glb")!)).text()).startsWith("glTF"));

client.setInput({ pressed: 1, axes: [0.5] });
await until(() => events.length > 0 && world.memory.has("lean"));
const memory: Memory = world.memory;
check(memory.get("lean") === 0.5 && memory.get("stunned") === false);
const [own] = events[0].bodies;
check(events[0].name === "dash" && events[0].data === "far" && own?.owner === player);
await until(() => own.state.ground === world.find("floor")?.id && near(own.state.ground_normal?.[1], 1));
client.stopInput();

// Each spring bears 300 kg.
const car = world.find("car");
check(car?.traits?.vehicle?.wheels.length === 4 && car.state.vehicle?.gear === 1);
world.interpolate();
const wheel: DrawnWheel = car.drawnWheels[0];
check(wheel.grounded && near(wheel.travel, 0.1) && near(wheel.steer, 0.25) && Number.isFinite(wheel.angle));

await client.sendMessage("borrow", "ghost head turret");
const shape: Sent.Shape = { type: "sphere", radius: 0.25, scale: 4 };
await client.command({ type: "set", body: "ghost", enabled: true, shape, mass: 2, gravity_scale: 0 });
await client.command({ type: "explode", position: [74, 5, 0], radius: 2, impulse: 8 });
await client.command({ type: "set_motor", joint: "neck", target: [0, 0, 0, 1] });
await client.command({ type: "set_motor", joint: "mount", axis: "angular_y", max_force: 50 });
check(near((await client.command({ type: "joint_state", joint: "mount", axis: "angular_y" })).speed, 2));
check((await client.command({ type: "spawn_prefab", prefab: "flail", position: [0, 9, 0] })).bodies.length === 2);
await client.sendMessage("drain");
await client.sendMessage("draw");
await until(() => told.has("edited ghost") && told.has("waters 0") && drawn?.lines[0].color === 0xff0000);
const ghost = world.find("ghost");
check(ghost?.enabled && ghost.shape?.type === "sphere" && ghost.shape.radius === 1);
await until(() => near(ghost.state.velocity[0], 2));

// The rules move the player to this world, and leave it as it is.
await client.createWorld("final", { scene: "match", params: '{"mode": "solo"}', seed: 3n });
await client.sendMessage("match", "final");
await until(() => client.world?.values.get("team") === "red");
check(told.has("left main") && client.world?.values.get("terms") === "solo 3" && client.world.settings.fixed_views);
client.close();
