import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Client } from "tumble-client";

import { ball, collect, connect, floor, play, projectFolder, startKeyedServer, startServer } from "./harness.js";
import { temporaryFolder, until, weightless } from "./harness.js";

test("a dropped ball hits the floor at the speed of its fall, and the event waits for its tick", async (t) => {
  const client = await play(t, await startServer(t, { scene: { bodies: [floor] } }));
  const { world } = client;
  const heights = [];
  world.on("event", ({ bodies }) => (world.interpolate(), heights.push(bodies[1].drawn.position[1])));
  const events = collect(world, "event");
  const id = await client.spawn(ball({ name: "ball", position: [0, 2.5, 0] }));
  assert.equal(world.bodies.get(id).owner, client.player);

  const hit = await until(() => events[0]);
  assert.deepEqual([hit.kind, ...hit.bodies.map((body) => body.name)], ["contact_begin", "floor", "ball"]);
  assert.ok(Math.abs(hit.speed - Math.sqrt(2 * 9.81 * 2)) < 0.17, `${hit.speed}`);
  assert.ok(heights[0] < 0.75, `${heights[0]}`);
  await until(() => world.find("ball").state.asleep);
  const { hit: ray } = await client.command({ type: "ray_cast", from: [0, 5, 0], to: [0, -5, 0] });
  assert.equal(ray.body, id);
  assert.ok(world.checks.made > 0);
  assert.equal(world.checks.failed, 0);
});

test("refusals and mistakes name the field, and the connection lives on", async (t) => {
  const client = await play(t, await startServer(t, { scene: weightless }));
  const refused = (message) => ({ name: "RefusedError", message });
  await assert.rejects(client.command({ type: "despawn", body: "nobody" }), refused(/nobody/));
  await assert.rejects(client.join("nowhere"), refused(/nowhere/));
  await assert.rejects(client.createWorld("a", { scene: "../scenes/demo" }), refused(/^scene: /));
  await assert.rejects(client.spawn(ball({ position: [NaN, 0, 0] })), refused(/position/));
  for (const [mistake, message] of [
    [{ postion: [0, 0, 0] }, /body\.postion: unknown key/],
    [{ position: [0, 0] }, /position: must be \[x, y, z\]/],
    [{ layer: -1 }, /layer: must be a whole number/],
    [{ shape: { type: "torus" } }, /shape\.type: must be one of plane, /],
  ]) {
    await assert.rejects(client.spawn(ball(mistake)), { name: "TypeError", message });
  }
  assert.ok(await client.spawn(ball()));
});

test("every scene of the gallery starts, and plain and packed replicas agree on it", async (t) => {
  const client = await connect(t, await startServer(t));
  const { scenes } = await client.listWorlds();
  assert.ok(scenes.includes("bridge"));
  // A game's rules give a player its character some time after it has joined.
  const serverBodies = (world) =>
    [...world.bodies.values()].filter(({ owner }) => owner === 0n).map(({ name, shape }) => [name, shape.type]);
  for (const scene of scenes) {
    await client.createWorld(scene, { scene });
    const plain = serverBodies(await client.join(scene, { packed: false }));
    assert.ok(plain.length > 1);
    assert.deepEqual(serverBodies(await client.join(scene)), plain);
  }
});

test("bodies come and go with the view", async (t) => {
  const bodies = [ball({ name: "near" }), ball({ name: "far", position: [100, 0, 0] })];
  const server = await startServer(t, { scene: { ...weightless, bodies } });
  const client = await play(t, server, { join: { view: { radius: 10 } } });
  const names = () => [...client.world.bodies.values()].map((body) => body.name).join();
  assert.equal(names(), "near");
  await client.setView({ radius: 10, center: [100, 0, 0] });
  await until(() => names() === "far");
});

test("it is told when its world is deleted, and stays away once kicked", async (t) => {
  const server = await startServer(t);
  const [admin, client] = [await connect(t, server, { adminSecret: server.adminSecret }), await play(t, server)];
  const stranded = collect(client, "stranded");
  await assert.rejects(client.controlWorld("main", "pause"), { name: "RefusedError" });
  await admin.controlWorld("main", "delete");
  await until(() => stranded.length > 0);
  assert.equal(client.world, undefined);
  await admin.request({ type: "kick", player: client.player, reason: "enough" }, "command_result");
  await until(() => client.status.state === "refused");
  assert.equal(client.status.error.message, "kicked: enough");
});

test("it takes a token and trusts a given certificate", async (t) => {
  const server = await startKeyedServer(t);
  const ca = readFileSync(server.certificate, "utf8");
  await assert.rejects(Client.connect(server.url, { ca }), { reason: "refused", detail: /^token:/ });
  await assert.rejects(Client.connect(server.url, { token: server.mint() }), /self.signed/);
  const client = await play(t, server, { ca, token: () => server.mint("--role", "spectator") });
  assert.equal(client.role, "spectator");
  assert.ok(client.world.bodies.size > 0);
});

test("after a restart it starts afresh and joins its world again", async (t) => {
  const server = await startServer(t, { scene: weightless });
  const client = await play(t, server);
  const lost = client.world;
  server.child.kill("SIGSTOP");
  const unanswered = assert.rejects(client.spawn(ball()), { name: "ConnectionError" });
  server.child.kill("SIGKILL");
  await server.ended;
  await startServer(t, { scene: { bodies: [floor] }, httpPort: server.httpPort });
  await unanswered;
  assert.ok((await until(() => client.world !== lost && client.world)).find("floor"));
});

test("a project elsewhere installs the package, type-checks against it and plays", async (t) => {
  const server = await startServer(t, { scene: { bodies: [floor] } });
  const cwd = temporaryFolder();
  const inProject = (program, ...flags) => execFileSync(program, flags, { cwd, encoding: "utf8" });
  // Its two dependencies are packed too, so that no registry is needed.
  const folders = ["tumble-client", "flatbuffers", "ws"].map((name) => join(projectFolder, "node_modules", name));
  const packed = inProject("npm", "pack", "--silent", "--ignore-scripts", ...folders).trim().split("\n");
  writeFileSync(join(cwd, "package.json"), `{"type": "module"}`);
  inProject("npm", "install", "--offline", "--silent", ...packed.map((file) => `./${file}`));

  const manual = readFileSync(join(projectFolder, "docs/typescript.md"), "utf8");
  writeFileSync(join(cwd, "game.ts"), /```ts\n(.*?)```/s.exec(manual)[1].replace("ws://localhost:7780", server.url));
  inProject(join(projectFolder, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "game.ts");
  assert.match(inProject(process.execPath, "game.js"), /ball hit floor at 9\.\d m\/s/);
});
