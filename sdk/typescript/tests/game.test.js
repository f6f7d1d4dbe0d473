// The client in a world that has rules.

import assert from "node:assert/strict";
import { test } from "node:test";

import { RefusedError } from "tumble-client";

import { collect, dashing, echo, play, startServer, until, walker } from "./harness.js";

test("messages, values and labels go through the rules, and a late joiner has them", async (t) => {
  const server = await startServer(t, echo);
  const client = await play(t, server);
  const { world } = client;
  const [messages, labelled, keys] = [collect(client, "message"), collect(world, "labelled"), collect(world, "value")];
  await assert.rejects(client.sendMessage("shout"), new RefusedError("only echo"));
  await client.sendMessage("echo", "hé");
  await until(() => messages.length > 0);
  assert.deepEqual(messages, [{ topic: "echo", data: "hé" }]);
  assert.deepEqual(labelled.map(({ tag, data }) => [tag, data]), [["ground", "hé"]]);
  assert.ok(keys.includes("last"));

  const late = (await play(t, server)).world;
  assert.deepEqual(late.values, new Map([["phase", "warm-up"], ["last", "hé"]]));
  assert.deepEqual(world.values, late.values);
  assert.equal(late.find("floor").data, "hé");
  await client.sendMessage("echo", "\uFEFFa byte order mark is part of a text");
  await until(() => late.values.get("last") === "\uFEFFa byte order mark is part of a text");
  await client.sendMessage("echo", "");
  await until(() => !late.values.has("last"));
});

test("held input lasts until it is stopped, and a one-shot acts once", async (t) => {
  const client = await play(t, await startServer(t, echo));
  const shape = { type: "capsule", start: [0, 0.3, 0], end: [0, 1.5, 0], radius: 0.3 };
  const me = client.world.bodies.get(await client.spawn({ shape, character: {} }));
  const messages = collect(client, "message");
  assert.throws(() => client.setInput({ move: [NaN, 0, 0] }), TypeError);
  client.setInput({ move: [4, 0, 0], held: 2, pressed: 4 });
  // Further than it could go before a single frame lapsed.
  await until(() => me.state.position[0] > 5);
  assert.deepEqual(messages, [{ topic: "pressed", data: "4 2" }]);
  assert.equal(client.world.inputReport.body, me.id);
  client.stopInput();
  await until(() => me.state.velocity[0] === 0);
});

test("a scene's files download by their hashes, and each world has a seed of its own", async (t) => {
  const model = "0123456789".repeat(100_000);
  const rules = 'function rules.start(params, seed) world.set_value("seed", tostring(seed)) end';
  const scene = { files: ["crate.glb"], rules: "game.lua" };
  const seeds = [];
  for (let i = 0; i < 2; i++) {
    const client = await play(t, await startServer(t, { scene, files: { "crate.glb": model, "game.lua": rules } }));
    await until(() => client.world.values.has("seed"));
    seeds.push(client.world.values.get("seed"));
    const head = await fetch(client.fileUrl("crate.glb"), { method: "HEAD" });
    assert.equal(head.headers.get("content-length"), String(model.length));
    const response = await fetch(client.fileUrl("crate.glb"));
    assert.equal(response.headers.get("content-type"), "model/gltf-binary");
    assert.equal(await response.text(), model);
    assert.equal(client.fileUrl("game.lua"), undefined);
  }
  assert.notEqual(seeds[0], seeds[1]);
});

test("a control script gets the axes, and its memory and events reach a client that does not predict", async (t) => {
  const server = await startServer(t, dashing);
  const client = await play(t, server, { adminSecret: server.adminSecret, join: { predict: true } });
  const { world } = client;
  const events = collect(world, "control_event");
  const body = await client.spawn(walker());
  client.setInput({ axes: [0.25], pressed: 1 });
  await until(() => events.length > 0 && world.memory.get("dashed"));
  assert.deepEqual(events.map(({ name, data, bodies }) => [name, data, bodies[0].id]), [["dash", "far", body]]);
  assert.deepEqual([world.memory.get("trigger"), world.memory.get("dashed")], [0.25, true]);

  await client.command({ type: "set_memory", body, key: "fuel", value: 7, kind: "integer" });
  await until(() => world.memory.get("fuel") === 7);
  assert.throws(() => client.setInput({ axes: [0, NaN] }), /must be finite/);
  assert.throws(() => client.setInput({ axes: [0, 0, 0, 0, 0] }), /at most 4/);
});
