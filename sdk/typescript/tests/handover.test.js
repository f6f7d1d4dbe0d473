// Starting a new session as the same player: after handOver(), and after a restart of a server with a key.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Client } from "tumble-client";

import {
  ball, collect, connect, floor, play, restart, startKeyedServer, startServer, temporaryFolder, until,
} from "./harness.js";

/** A world whose value "heard" lists the joins and leaves that its rules were told of. */
const listening = {
  scene: { rules: "rules.lua", bodies: [floor] },
  files: {
    "rules.lua": `
      local function hear(what) world.set_value("heard", (world.value("heard") or "") .. what) end
      function rules.join(player) hear("+" .. player.name) end
      function rules.leave(player) hear("-" .. player.name) end`,
  },
};

async function startStoring(t, config) {
  const folder = temporaryFolder();
  const server = await startKeyedServer(t, { ...listening, config, flags: ["--data-dir", folder] });
  return { server, folder, ca: readFileSync(server.certificate, "utf8") };
}

test("a handover keeps the player and its bodies unknown to the rules, and serves once", async (t) => {
  const server = await startServer(t, listening);
  const first = await play(t, server, { name: "ann" });
  const body = await first.spawn(ball());
  const left = collect(first, "left");
  const handover = first.handOver();
  assert.deepEqual([first.status.state, left.length], ["closed", 1]);

  const second = await play(t, server, { name: "ann", handover });
  await second.command({ type: "set", body, position: [0, 2, 0] });
  assert.deepEqual([second.player, second.world.values.get("heard")], [first.player, "+ann"]);
  assert.notEqual((await connect(t, server, { handover })).player, first.player);
  assert.equal(second.status.state, "connected");
  assert.throws(() => new Client(server.url, { handover: "{}" }), /handover: is not what handOver\(\) gave/);
});

for (const [name, goOn] of [
  ["closes", (client) => client.close()],
  ["joins another world", (client) => client.createWorld("other").then(() => client.join("other"))],
]) {
  test(`the held place is given up when the next client ${name}`, async (t) => {
    const server = await startServer(t, listening);
    const { world } = await play(t, server, { name: "bob" });
    const first = await play(t, server, { name: "ann" });
    const body = await first.spawn(ball());
    await goOn(await connect(t, server, { handover: first.handOver() }));
    await until(() => world.values.get("heard") === "+bob+ann-ann" && !world.bodies.has(body));
  });
}

test("an answer that the old client was owed does not settle a request of the new one", async (t) => {
  const server = await startServer(t, listening);
  const { adminSecret } = server;
  const first = await play(t, server, { adminSecret });
  await first.controlWorld("main", "pause");
  await until(() => first.world.paused);
  const lost = assert.rejects(first.spawn(ball({ name: "old" })), { name: "ConnectionError" });
  await first.listWorlds();
  const second = await play(t, server, { adminSecret, handover: first.handOver() });
  await lost;
  const spawned = [1, 2, 3].map((i) => second.spawn(ball({ name: `new${i}`, position: [2 * i, 1, 0] })));
  await second.controlWorld("main", "resume");
  const names = (await Promise.all(spawned)).map((id) => second.world.bodies.get(id).name);
  assert.deepEqual(names, ["new1", "new2", "new3"]);
});

test("an admin of one world can kick a player for whom that world holds a place", async (t) => {
  const { server, ca } = await startStoring(t);
  const token = server.mint("--role", "admin", "--name", "bob", "--world", "main");
  const admin = await play(t, server, { ca, token });
  const first = await play(t, server, { ca, token: server.mint("--name", "ann") });
  const { player } = await connect(t, server, { ca, handover: first.handOver() });
  await admin.request({ type: "kick", player }, "command_result");
  await until(() => admin.world.values.get("heard") === "+bob+ann-ann");
});

test("with a key, a restarted server takes its player back with the same grant, and only once", async (t) => {
  const { server, ca } = await startStoring(t);
  const token = server.mint("--name", "ann", "--world", "main");
  const client = await play(t, server, { ca, token });
  const { player } = client;
  const body = await client.spawn(ball());
  const joined = collect(client, "joined");
  const second = await restart(t, server);
  await until(() => joined.length === 1);
  assert.deepEqual([client.player, client.role, client.world.bodies.get(body).owner], [player, "player", player]);
  await assert.rejects(client.createWorld("other"), /the token does not allow/);
  await assert.rejects(connect(t, second, { ca, token }), { detail: "token: has been used" });

  const handover = client.handOver();
  const third = await restart(t, second);
  const heir = await play(t, third, { ca, handover });
  assert.deepEqual([heir.player, heir.world.values.get("heard")], [player, "+ann"]);
  await assert.rejects(connect(t, third, { ca, handover }), /needs a connect token/);
});

test("with a key, a player that is in a checkpoint comes back after a crash", async (t) => {
  const { server, ca, folder } = await startStoring(t, "storage.checkpoint_seconds = 0.1");
  const client = await play(t, server, { ca, token: server.mint() });
  const { player } = client;
  const body = await client.spawn(ball());
  const files = () => readdirSync(join(folder, "worlds/main")).filter((name) => name.endsWith(".checkpoint"));
  const newest = () => Math.max(...files().map((name) => parseInt(name)));
  // One checkpoint may have been on its way already.
  const wanted = newest() + 2;
  await until(() => newest() >= wanted);
  const joined = collect(client, "joined");
  await restart(t, server, "SIGKILL");
  await until(() => joined.length === 1);
  assert.equal(client.world.bodies.get(body).owner, player);
  assert.equal(client.player, player);
});

test("with a key, resume tokens admit nobody who was kicked, or whom the server has stopped awaiting", async (t) => {
  const { server, ca } = await startStoring(t, "storage.return_seconds = 0.1");
  const kicked = await play(t, server, { ca, token: server.mint() });
  const late = await play(t, server, { ca, token: server.mint("--name", "late") });
  const handovers = [kicked.handOver(), late.handOver()];
  const admin = await connect(t, server, { ca, token: server.mint("--role", "admin"), reconnect: false });
  await admin.request({ type: "kick", player: kicked.player }, "command_result");
  await assert.rejects(connect(t, server, { ca, handover: handovers[0] }), /needs a connect token/);

  const next = await restart(t, server);
  const { world } = await play(t, next, { ca, token: next.mint() });
  await until(() => world.values.get("heard").includes("-late"));
  for (const handover of handovers) await assert.rejects(connect(t, next, { ca, handover }), /needs a connect token/);
});
