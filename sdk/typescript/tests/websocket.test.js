// The HTTP port, as seen by clients that are not ours.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { connect as connectTcp } from "node:net";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { gunzipSync } from "node:zlib";

import { Receiver, Sender } from "ws";

import { decode, encode } from "../dist/src/wire/messages.js";
import { collect, startKeyedServer, startServer, until } from "./harness.js";
import { hello, rawSocket } from "./raw.js";

async function fetchFrom(server, path, headers = {}) {
  const [response] = await once(get({ host: "127.0.0.1", port: server.httpPort, path, headers }), "response");
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

test("serves the viewer, which may load nothing from elsewhere", async (t) => {
  const server = await startServer(t);
  const page = await fetchFrom(server, "/?any=query");
  assert.equal(page.headers["content-type"], "text/html; charset=utf-8");
  assert.match(page.headers["content-security-policy"], /default-src 'self'.*frame-ancestors 'none'/);
  for (const [, name] of page.body.toString().matchAll(/(?:src|href)="(.*?)"/g)) {
    const plain = await fetchFrom(server, `/${name}`);
    assert.equal(plain.status, 200, name);
    const packed = await fetchFrom(server, `/${name}`, { "accept-encoding": "br, gzip" });
    assert.deepEqual(gunzipSync(packed.body), plain.body);
    assert.equal((await fetchFrom(server, `/${name}`, { "if-none-match": plain.headers.etag })).status, 304);
  }
  assert.equal((await fetchFrom(server, "/../server.toml")).status, 404);
});

test("takes pages of its own origin and of those listed", async (t) => {
  const server = await startServer(t, { config: `web.origins = ["https://game.example"]` });
  const own = `127.0.0.1:${server.httpPort}`;
  for (const origin of [undefined, `http://${own}`, "https://Game.example"]) await rawSocket(t, server, { origin });
  const strays = ["null", "http://127.0.0.1:1", `http://${own}.stray.example`, "http://game.example"];
  for (const origin of strays) await assert.rejects(rawSocket(t, server, { origin }), /403/, origin);
});

test("an open server answers only to its own names", async (t) => {
  const server = await startServer(t, { config: `web.hosts = ["physics.example"]` });
  const open = (host) => rawSocket(t, server, { origin: `http://${host}`, headers: { host } });
  for (const host of ["localhost:7780", "[::1]:7780", "192.0.2.1", "physics.example:80"]) await open(host);
  for (const host of ["rebound.example", "localhost.rebound.example", "127.0.0.1.rebound.example:7780"]) {
    await assert.rejects(open(host), /403/, host);
  }
  assert.match((await fetchFrom(server, "/", { host: "rebound.example" })).body.toString(), /add it to web\.hosts/);
  assert.equal((await fetchFrom(server, "/healthz", { host: "rebound.example" })).status, 200);
});

test("ws connects over TLS, and a token works once and never in the clear", async (t) => {
  const server = await startKeyedServer(t);
  const ca = readFileSync(server.certificate);
  const answer = async (url, token) => {
    const raw = await rawSocket(t, { url }, { ca });
    raw.send({ ...hello, token: token && Buffer.from(token, "base64") });
    return until(() => raw.payloads[0]);
  };
  const token = server.mint("--role", "admin");
  assert.equal((await answer(server.url, token)).role, "admin");
  assert.match((await answer(server.url, token)).detail, /^token:/);
  assert.match((await answer(server.url)).detail, /^token:/);
  assert.match((await answer(server.url.replace("wss:", "ws:"), server.mint())).detail, /TLS/);
  await assert.rejects(rawSocket(t, server), /self.signed/);
});

test("works behind a proxy that rewrites headers, dribbles bytes and fragments messages", async (t) => {
  const server = await startServer(t, { config: `proxies = ["127.0.0.1"]`, flags: ["--log-level", "debug"] });
  const socket = connectTcp({ host: "127.0.0.1", port: server.httpPort, noDelay: true });
  t.after(() => socket.destroy());
  const dribble = async (bytes) => {
    for (const byte of Buffer.from(bytes)) await turn(socket.write(Buffer.of(byte)));
  };
  const headers = [
    "GET /behind/a/prefix HTTP/1.1",
    "host: localhost",
    "connection: keep-alive, Upgrade",
    "upgrade: WebSocket",
    `cookie: big=${"c".repeat(8000)}`,
    "x-forwarded-for: 198.51.100.1",
    "x-forwarded-for: 192.0.2.7",
    "sec-websocket-version: 13",
    "sec-websocket-key: dGhlIHNhbXBsZSBub25jZQ==",
  ];
  await dribble(`${headers.join("\r\n")}\r\n\r\n`);
  // The key and its answer are RFC 6455's example.
  assert.match(String(await once(socket, "data")), /^HTTP\/1.1 101.*s3pPLMBiTxaQ9kYGzzhZRbK\+xOo=/s);

  const receiver = socket.pipe(new Receiver());
  const [messages, pongs] = [collect(receiver, "message"), collect(receiver, "pong")];
  const frame = (opcode, fin, bytes) => Buffer.concat(Sender.frame(Buffer.from(bytes), { opcode, fin, mask: true }));
  const greeting = encode({ payload: hello });
  await dribble(frame(2, false, greeting.subarray(0, 5)));
  await dribble(frame(9, true, "between"));
  await dribble(frame(0, true, greeting.subarray(5)));
  assert.equal(decode(await until(() => messages[0])).payload.type, "welcome");
  assert.deepEqual(pongs.map(String), ["between"]);
  await until(() => server.log.includes("192.0.2.7"));
});

test("says why it closes on text, on nonsense and on a message over the limit", async (t) => {
  const server = await startServer(t, { config: "limits.message_bytes = 2000" });
  const text = await rawSocket(t, server);
  text.socket.send("hello");
  assert.equal(await text.closed, 1003);

  for (const [size, reason] of [[0, /./], [100, /./], [5_000_000, /over the limit of 2000/]]) {
    const raw = await rawSocket(t, server);
    raw.socket.send(Buffer.alloc(size));
    const goodbye = await raw.first("goodbye");
    assert.equal(goodbye.reason, "protocol_error");
    assert.match(goodbye.detail, reason);
    await raw.closed;
  }
});

test("says goodbye before it stops", async (t) => {
  const server = await startServer(t);
  const raw = await rawSocket(t, server);
  raw.send(hello);
  await raw.first("welcome");
  server.child.kill("SIGTERM");
  assert.equal((await raw.first("goodbye")).reason, "server_stopping");
  assert.deepEqual(await server.ended, [0, null]);
});
