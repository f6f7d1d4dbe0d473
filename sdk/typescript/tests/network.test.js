// Faults of the network, over WebSocket.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Client } from "tumble-client";

import { ball, collect, connect, floor, play, range, startServer, storm, until, weightless } from "./harness.js";
import { hello, rawSocket } from "./raw.js";
import { startRelay } from "./relay.js";

const speedOf = (client, name) => client.world.find(name).state.velocity[0];
const push = (client, body, impulse) => client.command({ type: "impulse", body, impulse: [impulse, 0, 0] });
const isNear = (value, expected) => Math.abs(value - expected) < 0.01;
const eventsIn = (raw) => raw.payloads.flatMap((payload) => payload.events ?? []);

async function settle(client) {
  const { tick } = await client.command({ type: "ray_cast", from: [0, -9, 0], to: [1, -9, 0] });
  await until(() => client.world.tick > tick + 4);
}

/** A client that sends on time, but reads only when its socket is not paused. */
async function reader(t, server) {
  const raw = await rawSocket(t, server);
  raw.send(hello);
  raw.send({ type: "join_world" });
  const pings = setInterval(() => raw.send({ type: "ping" }), 200);
  t.after(() => clearInterval(pings));
  await raw.first("snapshot");
  return raw;
}

for (const lost of ["up", "down"]) {
  test(`a link that loses all going ${lost} and then breaks: each command runs once`, async (t) => {
    const server = await startServer(t, { scene: weightless });
    const relay = await startRelay(t, server);
    const client = await play(t, relay);
    const { player, world } = client;
    await client.spawn(ball({ name: "mine", mass: 80 }));
    const watcher = await play(t, server);

    const link = relay.links.at(-1);
    link[lost] = false;
    const results = Promise.all(range(10, () => push(client, "mine", 40)));
    if (lost === "down") await until(() => isNear(speedOf(watcher, "mine"), 5));
    link.cut();
    await results;
    await settle(client);
    assert.ok(isNear(speedOf(client, "mine"), 5), `${speedOf(client, "mine")}`);
    assert.deepEqual([client.player, client.world === world, world.checks.failed], [player, true, 0]);
  });
}

test("it resumes while the server still holds its old socket, again and again", async (t) => {
  const server = await startServer(t, { scene: { bodies: [floor] } });
  const relay = await startRelay(t, server);
  const [client, watcher] = [await play(t, relay), await play(t, server)];
  const [heard, watched] = [client, watcher].map(({ world }) => collect(world, "event"));
  const removed = collect(watcher.world, "despawned");
  const bouncer = await client.spawn(ball({ position: [0, 0.8, 0], restitution: 1 }));

  const old = Object.assign(relay.links.at(-1), { up: false, down: false });
  await push(client, bouncer, 1);
  old.cut();
  // More times than it was first given tokens for.
  for (let i = 0; i < 6; i++) {
    relay.links.at(-1).cut();
    await push(client, bouncer, 1);
  }
  const count = watched.length + 2;
  await until(() => heard.length >= count && watched.length >= count);
  const summary = (events) => events.slice(0, count).map(({ tick, kind }) => [tick, kind]);
  assert.deepEqual(summary(heard), summary(watched));
  assert.equal((await watcher.getStatistics()).clients, 2);
  assert.deepEqual(removed, []);
});

test("a reader that pauses is skipped instead of queued for, and misses no event", async (t) => {
  const scene = storm(12, 120);
  const slab = { type: "box", half_extents: [2, 0.2, 2] };
  scene.bodies.push({ shape: slab, position: [0, 1, 0], motion: "static", trigger: true });
  const server = await startServer(t, { scene, config: "limits.timeout_seconds = 120" });
  const [steady, slow] = [await reader(t, server), await reader(t, server)];
  const tickOf = (raw) => raw.payloads.findLast((payload) => payload.type === "snapshot").tick;
  const from = tickOf(slow) + 10;
  slow.socket.pause();
  const to = await until(() => tickOf(steady) > from + 300 && tickOf(steady));
  slow.socket.resume();
  await until(() => tickOf(slow) > to + 10 && tickOf(steady) > to + 10);

  const between = (items) => items.filter(({ tick }) => tick > from && tick <= to);
  const triggers = (raw) => between(eventsIn(raw)).filter(({ kind }) => kind.startsWith("trigger"));
  assert.ok(triggers(steady).length > 10);
  assert.deepEqual(triggers(slow), triggers(steady));
  const snapshots = (raw) => between(raw.payloads).filter(({ type }) => type === "snapshot").length;
  assert.ok(snapshots(slow) < snapshots(steady), `${snapshots(slow)} of ${snapshots(steady)}`);
});

test("a reader that stops for good is told why it is closed", async (t) => {
  const server = await startServer(t, { scene: storm(20, 60), config: "limits.timeout_seconds = 3" });
  const slow = await reader(t, server);
  slow.socket.pause();
  await until(() => server.log.includes("closed"));
  slow.socket.resume();
  assert.equal((await slow.first("goodbye")).reason, "too_slow");
});

test("a late joiner has the same replica as an early one", async (t) => {
  const server = await startServer(t, { scene: { bodies: [floor] } });
  const early = await play(t, server);
  await Promise.all(range(5, (i) => early.spawn(ball({ name: `${i}`, position: [2 * i, 0.7, 0] }))));
  await early.command({ type: "despawn", body: "0" });
  const rod = { type: "distance", anchor_a: [2, 0.5, 0], anchor_b: [4, 0.5, 0] };
  const asleep = () => ["1", "2", "3"].every((name) => early.world.find(name).state.asleep);
  await until(asleep);
  await early.command({ type: "add_joint", joint: { a: "1", b: "2", type: rod } });
  await settle(early);
  await until(asleep);

  const [late] = await Promise.all([play(t, server), early.command({ type: "despawn", body: "4" })]);
  await until(() => late.world.bodies.size === 4);
  const contents = ({ world }) => [
    world.joints,
    new Map([...world.bodies].map(([id, body]) => [id, { ...body, drawn: 0, state: { ...body.state, tick: 0 } }])),
  ];
  assert.equal(late.world.joints.size, 1);
  assert.deepEqual(contents(late), contents(early));
});

test("10,000 bodies and a mesh of a megabyte arrive whole", async (t) => {
  const side = 170;
  const vertices = range(side * side, (i) => [i % side, -5 - (i % 7) / 8, Math.floor(i / side)]);
  const cells = range(side * (side - 1), (i) => i).filter((i) => i % side < side - 1);
  const triangles = cells.flatMap((i) => [[i, i + side, i + 1], [i + 1, i + side, i + side + 1]]);
  const balls = range(10_000, (i) => ball({ position: [2 * (i % 100), 0, 2 * Math.floor(i / 100)] }));
  const bodies = [{ name: "ground", shape: { type: "mesh", vertices, triangles } }, ...balls];
  const { world } = await play(t, await startServer(t, { scene: { ...weightless, bodies } }));
  assert.equal(world.bodies.size, 10_001);
  const shape = await until(() => world.find("ground").shape);
  assert.deepEqual([shape.vertices, shape.triangles], [vertices, triangles]);
});

test("a late command cannot affect the body that reuses a slot", async (t) => {
  const client = await play(t, await startServer(t, { scene: weightless }));
  const [added, removed] = ["spawned", "despawned"].map((name) => collect(client.world, name));
  const old = await client.spawn(ball());
  await client.command({ type: "despawn", body: old });
  await client.spawn(ball({ name: "heir" }));
  await assert.rejects(push(client, old, 10), { name: "RefusedError" });
  await Promise.all([client.spawn(ball({ name: "brief" })), client.command({ type: "despawn", body: "brief" })]);
  assert.equal(speedOf(client, "heir"), 0);
  assert.deepEqual(added.filter((body) => body.name !== "heir"), removed);
});

test("messages of every size arrive in order, and those before a goodbye still run", async (t) => {
  const server = await startServer(t, { scene: { world: { gravity: [0, 0, 0], keep_bodies: true } } });
  const raw = await rawSocket(t, server);
  raw.send(hello);
  const sizes = [...range(201, (i) => 1100 + i), 4092, 4096, 65_536];
  sizes.forEach((size, i) => raw.send({ type: "join_world", name: "x".repeat(size) }, i + 2));
  await until(() => raw.payloads.length > sizes.length);
  assert.deepEqual(raw.requests, range(sizes.length + 1, (i) => i + 1));

  const [watcher, leaver] = [await play(t, server), await play(t, server)];
  for (let i = 0; i < 80; i++) leaver.spawn(ball({ position: [2 * i, 0, 0] })).catch(() => {});
  leaver.close();
  await until(() => [...watcher.world.bodies.values()].filter((body) => body.owner === 0n).length === 80);
});

test("more messages than 16 bits can count are each answered once, in order", async (t) => {
  const raw = await rawSocket(t, await startServer(t, { config: "limits.cost_burst = 1000000" }));
  raw.send(hello);
  for (let sent = 1; sent < 70_000; ) {
    for (let i = 0; i < 5000; i++) raw.send({ type: "ping" }, ++sent);
    await until(() => raw.requests.length >= sent);
  }
  assert.equal(raw.requests.findIndex((request, i) => request !== i + 1), -1);
  assert.equal(raw.payloads.at(-1).type, "pong");
});

test("a full server says so", async (t) => {
  const server = await startServer(t, { config: "limits.clients = 1" });
  await connect(t, server);
  await assert.rejects(Client.connect(server.url), { reason: "server_full" });
});

test("a stall of the server for longer than its timeout loses no one and nothing", async (t) => {
  const server = await startServer(t, { scene: weightless, config: "limits.timeout_seconds = 2" });
  const client = await play(t, server);
  const { world } = client;
  await client.spawn(ball({ name: "mine", mass: 80 }));
  server.child.kill("SIGSTOP");
  const jump = push(client, "mine", 400);
  await sleep(3000);
  server.child.kill("SIGCONT");
  await jump;
  await settle(client);
  assert.ok(client.world === world && isNear(speedOf(client, "mine"), 5));
});
