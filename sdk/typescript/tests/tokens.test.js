// Tokens that a back end mints in Node, shown to real servers.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { mintToken } from "tumble-client/tokens";

import { collect, connect, floor, range, run, startKeyedServer, temporaryFolder, until } from "./harness.js";

const greeting = {
  scene: { rules: "greet.lua", bodies: [floor] },
  files: {
    "greet.lua": `
      function rules.join(player)
        local facts = {player.name, player.role, player.account, player.team, player.claims.rank or ""}
        world.send(player.id, "hello", table.concat(facts, "|"))
      end`,
  },
};

async function start(t) {
  const server = await startKeyedServer(t, greeting);
  const key = readFileSync(join(dirname(server.certificate), "key"));
  const enter = (token) => connect(t, server, { token, ca: readFileSync(server.certificate) });
  return { server, key, enter };
}

async function greetingFor(client) {
  const messages = collect(client, "message");
  await client.join("main");
  await until(() => messages.length > 0);
  return messages[0].data;
}

test("admits a player once, with all that the token says", async (t) => {
  const { server, key, enter } = await start(t);
  const token = await mintToken(key, {
    servers: ["[2001:db8::1]:9", server.address],
    name: "Zoë 🎲",
    worlds: ["main"],
    claims: { team: "red", rank: "7" },
    clientId: 2n ** 64n - 2n,
  });
  const client = await enter(token);
  assert.equal(await greetingFor(client), "Zoë 🎲|player|18446744073709551614|red|7");
  await assert.rejects(client.join("other"), /token/);
  await assert.rejects(enter(token), { name: "ConnectionError" });
});

test("admits over UDP", async (t) => {
  const { server, key } = await start(t);
  const file = join(temporaryFolder(), "token");
  writeFileSync(file, await mintToken(key, { servers: [server.address], name: "Ada" }));
  assert.match(run("tumble-client", "--token-file", file, "--seconds", "1"), /Ada\|player/);
});

test("uses the first key of a file, and fills the user data to its last byte", async (t) => {
  const { server, key, enter } = await start(t);
  const bytes = Buffer.from(key.toString(), "base64");
  const other = randomBytes(32).toString("base64url");
  const request = { servers: [server.address], role: "admin", name: "n".repeat(248) };
  const token = await mintToken(`# Ours\r\nversion 1\r\n\r\n${bytes.toString("hex")}\r\n${other}\r\n`, request);
  assert.match(await greetingFor(await enter(token)), /^n+\|admin\|/);
  await assert.rejects(enter(await mintToken(`${other}\n${key}`, request)), { name: "ConnectionError" });
});

test("lays out addresses and times as tumble token does", async () => {
  const file = join(temporaryFolder(), "key");
  writeFileSync(file, run("tumble", "keygen"), { mode: 0o600 });
  const servers = ["203.0.113.5", "[2001:db8::a:1]:9", "[::1]", "[1:2:3:4:5:6:7:8]:65535", "[64:ff9b::192.0.2.1]:1"];
  const flags = [...servers.flatMap((server) => ["--server", server]), "--lifetime", "90", "--timeout", "7"];
  const [theirs, ours] = [
    run("tumble", "token", "--key-file", file, ...flags),
    await mintToken(readFileSync(file), { servers, lifetime: 90, timeout: 7 }),
  ].map((token) => {
    const bytes = Buffer.from(token, "base64");
    const lifetime = bytes.readBigUInt64LE(29) - bytes.readBigUInt64LE(21);
    return [bytes.length, bytes.subarray(0, 21), lifetime, bytes.subarray(1085, 1085 + 8 + 7 + 4 * 19)];
  });
  assert.deepEqual(ours, theirs);
});

test("names what is wrong with a key file or a request", async () => {
  const key = randomBytes(32).toString("base64");
  const servers = ["127.0.0.1"];
  for (const [file, message] of [
    ["# nothing", /holds no key/],
    [`\n${key.slice(2)}`, /^key file: line 2: not a key, which is 32 bytes in [a-z 46]+ \(see tumble keygen\)$/],
    ["0".repeat(64), /all-zero/],
    [`version 2\n${key}`, /format version 2/],
    [`${key}\n${key}\n${key}`, /line 3: at most two/],
  ]) {
    await assert.rejects(mintToken(file, { servers }), { message });
  }
  for (const [request, message] of [
    [{ servers: [] }, /1 to 32/],
    [{ servers: range(33, () => "127.0.0.1") }, /1 to 32/],
    [{ servers: ["127.0.0.1:65536"] }, /is not HOST/],
    [{ servers: "127.0.0.1" }, /servers: must be an array/],
    [{ world: "main" }, /world: is not one of/],
    [{ worlds: "main" }, /worlds: must be an array/],
    [{ role: "root" }, /role:/],
    [{ name: "a\nb" }, /name: must be printable/],
    [{ name: "\ud83c" }, /name: must be printable/],
    [{ name: "é".repeat(125) }, /take 250 bytes, and a token has room for 248/],
    [{ claims: { "": "x" } }, /claims:/],
    [{ clientId: -1n }, /clientId:/],
    [{ lifetime: 0 }, /lifetime:/],
    [{ timeout: 3601 }, /timeout:/],
  ]) {
    await assert.rejects(mintToken(key, { servers, ...request }), { message });
  }
});
