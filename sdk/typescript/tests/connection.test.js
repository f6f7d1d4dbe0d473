// Protocol versions, files' addresses, and calls to the client from inside its own listeners.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Client } from "tumble-client";

import { ball, collect, connect, floor, play, startServer, until } from "./harness.js";
import { currentTick, startMockServer } from "./mock_server.js";

const withEvents = (...ticks) => ({ type: "changes", tick: currentTick, events: ticks.map((tick) => ({ tick })) });
const ticksOf = (events) => events.map(({ tick }) => tick);
const joinsAt = (server) => server.received.filter(({ type }) => type === "join_world").map(({ name }) => name);

/** Once this resolves, the client has the answers to all its earlier requests. */
const roundTrip = (client) => client.sendMessage("sync");

function once(emitter, name, listener) {
  const stop = emitter.on(name, (value) => {
    stop();
    listener(value);
  });
}

for (const version of [0, 3]) {
  test(`a Welcome of protocol version ${version} is refused, with both versions named`, async (t) => {
    const server = await startMockServer(t, { version });
    const detail = `version: the server chose ${version}, and this client speaks 1 to 2`;
    await assert.rejects(connect(t, server), { name: "ConnectionError", reason: "unsupported_version", detail });
    await until(() => server.received.length === 2);
    const [hello, goodbye] = server.received;
    assert.deepEqual([hello.version, goodbye.reason, goodbye.detail], [2, "unsupported_version", detail]);
  });
}

test("a server that restarts with an unknown protocol version is refused for good", async (t) => {
  const server = await startMockServer(t);
  const client = await play(t, server);
  const statuses = collect(client, "status");
  server.version = 3;
  server.drop();
  await until(() => statuses.length === 2);
  assert.deepEqual(statuses.map(({ state }) => state), ["reconnecting", "refused"]);
  assert.equal(client.status.error.reason, "unsupported_version");
  assert.deepEqual(joinsAt(server), ["main"]);
});

test("a file's address is below the path of the server's, whatever query follows that", async (t) => {
  const server = await startMockServer(t, { files: [{ name: "crate.glb", hash: "abc" }] });
  const origin = server.url.replace("ws:", "http:");
  for (const [ending, path] of [["", ""], ["/game/", "/game"], ["/game?region=eu", "/game"]]) {
    const client = await play(t, { url: server.url + ending });
    assert.equal(client.fileUrl("crate.glb"), `${origin}${path}/files/abc`);
    client.close();
  }
});

for (const [name, act, worldAfter] of [
  ["closing", (client) => client.close(), undefined],
  ["leaving", (client) => client.leave(), undefined],
  ["joining", (client) => client.join("other"), "other"],
]) {
  test(`after ${name} inside an event listener, every listener gets every event once and in order`, async (t) => {
    const server = await startMockServer(t);
    const client = await play(t, server);
    const first = collect(client.world, "event");
    let done;
    once(client.world, "event", () => (done = act(client)));
    const last = collect(client.world, "event");
    server.send(withEvents(1, 2, currentTick));
    await until(() => last.length >= 3);
    await done;
    assert.deepEqual([ticksOf(first), ticksOf(last)], [[1, 2, currentTick], [1, 2, currentTick]]);
    assert.equal(client.world?.info.name, worldAfter);
  });
}

test("closing halfway through a message loses none of its events", async (t) => {
  const server = await startMockServer(t);
  const client = await play(t, server);
  const events = collect(client.world, "event");
  client.world.on("value", () => client.close());
  const tick = currentTick + 1;
  server.send({ ...withEvents(1, tick), tick, values: [{ key: "phase", value: "over" }] });
  await until(() => client.status.state === "closed");
  assert.deepEqual(ticksOf(events), [1, tick]);
});

test("closing during the old world's last events cancels the join of the new world", async (t) => {
  const server = await startMockServer(t);
  const client = await play(t, server);
  const joined = collect(client, "joined");
  client.world.on("event", () => client.close());
  server.send(withEvents(currentTick));
  await assert.rejects(client.join("other"), { name: "ConnectionError", reason: "left" });
  assert.deepEqual([client.world, joined], [undefined, []]);
});

test("closing during a deleted world's last events is the last that the client reports", async (t) => {
  const server = await startMockServer(t);
  const client = await play(t, server);
  const stranded = collect(client, "stranded");
  client.world.on("event", () => client.close());
  server.send(withEvents(currentTick));
  server.send({ type: "world_status", deleted: true });
  await until(() => client.status.state === "closed");
  assert.deepEqual(stranded, []);
});

test("after closing inside a status listener, later listeners get the statuses in order", async (t) => {
  const client = new Client((await startMockServer(t)).url);
  once(client, "status", () => client.close());
  const statuses = collect(client, "status");
  await until(() => statuses.length === 2);
  assert.deepEqual(statuses.map(({ state }) => state), ["connected", "closed"]);
});

for (const [name, act, joins, worldAfter] of [
  ["a join replaces", (client) => client.join("other"), ["main", "other"], "other"],
  ["a leave cancels", (client) => client.leave(), ["main"], undefined],
  ["a refused join delays", (client) => assert.rejects(client.join("missing")), ["main", "missing", "main"], "main"],
]) {
  async function expectOutcome(server, client, done) {
    await done;
    await roundTrip(client);
    assert.deepEqual([joinsAt(server), client.world?.info.name], [joins, worldAfter]);
  }

  test(`inside a status listener, ${name} the automatic rejoin after a reconnect`, async (t) => {
    const server = await startMockServer(t);
    const client = await play(t, server);
    const done = new Promise((resolve) => {
      client.on("status", ({ state }) => state === "connected" && resolve(act(client)));
    });
    server.drop();
    await expectOutcome(server, client, done);
  });

  test(`inside an event listener, ${name} the automatic rejoin of a replaced world`, async (t) => {
    const server = await startMockServer(t);
    const client = await play(t, server);
    const done = new Promise((resolve) => client.world.on("event", () => resolve(act(client))));
    server.send(withEvents(currentTick));
    server.send({ type: "world_status", deleted: true, replaced: true });
    await expectOutcome(server, client, done);
  });
}

test("on a real server, listeners join another world, leave it and close", async (t) => {
  const server = await startServer(t, { scene: { bodies: [floor] } });
  const client = await play(t, server);
  await client.createWorld("other", { scene: "bounce" });
  const joined = new Promise((resolve) => once(client.world, "event", () => resolve(client.join("other"))));
  await client.spawn(ball({ position: [0, 1, 0] }));
  const other = await joined;
  assert.equal(client.world.info.name, "other");

  await new Promise((resolve) => once(other, "snapshot", () => resolve(client.leave())));
  assert.equal(client.world, undefined);

  once(client, "joined", () => client.close());
  await client.join("main");
  assert.deepEqual([client.status.state, client.world], ["closed", undefined]);
});
