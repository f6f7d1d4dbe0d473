// Uses all that the package exports. Usage: node client.mjs URL ADMIN_SECRET

import { Client, ConnectionError, RefusedError } from "tumble-client";
import type { Body, BodyState, ClientEvents, ClientOptions, Input, JoinOptions, Pose, Quat } from "tumble-client";
import type { Received, Replica, ReplicaEvents, Sent, Status, Vec3, WorldEvent } from "tumble-client";

declare const process: { argv: string[] };

function check(condition: unknown): asserts condition {
  if (!condition) throw new Error("a check failed");
}

async function until(condition: () => unknown): Promise<void> {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 5));
}

async function failure(promise: Promise<unknown>): Promise<unknown> {
  return await promise.then(
    () => undefined,
    (error: unknown) => error,
  );
}

const [url, adminSecret] = process.argv.slice(2);
const told = new Set<string>();
const options: ClientOptions = { name: "sample", adminSecret, identity: "sample", reconnect: false };
const client = await Client.connect(url, { ...options, token: undefined, ca: undefined });
for (const name of ["status", "joined", "stranded"] satisfies (keyof ClientEvents)[]) {
  client.on(name, () => told.add(name));
}
client.on("message", ({ topic, data }) => told.add(`${topic} ${data}`));
check(client.role === "admin" && client.roundTrip >= 0 && client.bytesReceived > 0);

const terms: JoinOptions = { velocities: true, view: { radius: 100 }, filter: { min_impulse: 0 } };
const world: Replica = await client.join("main", terms);
check(client.world === world && world.info.name === "main" && world.settings.tick_rate === 60 && !world.paused);
const names: (keyof ReplicaEvents)[] = ["spawned", "despawned", "left_view", "labelled", "snapshot", "value", "status"];
for (const name of names) world.on(name, () => told.add(name));
const events: WorldEvent[] = [];
const stopListening = world.on("event", (event) => events.push(event));

const position: Vec3 = [0, 1, 0];
const rotation: Quat = [0, 0, 0, 1];
const def: Sent.BodyDef = { name: "ball", shape: { type: "sphere", radius: 0.5 }, position, rotation, mass: 2 };
const id = await client.spawn(def);
const ball: Body | undefined = world.find("ball");
check(ball && ball === world.bodies.get(id) && ball.owner === client.player && ball.shape?.type === "sphere");

// It falls 0.5 m, and so lands at sqrt(2 g h).
const landing = (): WorldEvent | undefined => events.find((e) => e.kind === "contact_begin" && e.bodies[1] === ball);
await until(landing);
stopListening();
check(Math.abs(landing()!.speed - Math.sqrt(10)) < 0.3);
world.interpolate(performance.now());
const state: BodyState = ball.state;
const drawn: Pose = ball.drawn;
check(state.tick <= world.tick && state.velocity.length === 3 && !state.grounded && drawn.position[1] <= 1.01);
check(world.joints.size > 0 && world.speed > 0 && world.skippedContacts >= 0);
check(world.checks.made > 0 && world.checks.failed === 0);

const ray: Received.CommandResult = await client.command({ type: "ray_cast", from: [5, 1, 0], to: [5, -1, 0] });
check(ray.hit?.body === world.find("floor")?.id);
await client.command({ type: "set_tag", body: "ball", tag: "prize" });
check((await failure(client.command({ type: "set_tag", body: id, tag: "forbidden" }))) instanceof RefusedError);
await client.command({ type: "despawn", body: id });
await client.sendMessage("echo", "hello");
const input: Input = { body: undefined, move: [1, 0, 0], aim: [0, 0, 1], held: 1, pressed: 2, jump: 0 };
client.setInput(input);
await client.setView({ radius: 15 });
const expected = ["joined", "spawned", "despawned", "left_view", "labelled", "snapshot", "echo hello", "input held"];
await until(() => expected.every((news) => told.has(news)) && world.inputReport?.body);
client.stopInput();
check(world.values.get("phase") === "1");

await client.createWorld("side", { scene: "bounce" });
check((await client.listWorlds()).worlds.length === 2 && (await client.getStatistics()).clients === 1);
check((await client.request({ type: "list_clients" }, "client_list")).clients[0].name === "sample");
check((await failure(client.seek("side", 0))) instanceof RefusedError);
await client.controlWorld("side", "step", 2);
await client.leave();
client.close();
const status: Status = client.status;
check(status.state === "closed" && status.error instanceof ConnectionError && status.error.reason === "left");
