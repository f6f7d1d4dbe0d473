import { once } from "node:events";

import { WebSocketServer } from "ws";

import { decode, encode } from "../dist/src/wire/messages.js";

/** The tick of every mock world. Its client draws far behind this tick, so an event of this tick is never due. */
export const currentTick = 1_000_000;

const settings = { tick_rate: 60 };

/**
 * A scripted server, for the orders of messages that a real one gives only by chance. Every world exists and is empty,
 * except "missing". `received` has the payloads from clients, without pings.
 */
export async function startMockServer(t, { version = 1, files = [] } = {}) {
  const listener = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(listener, "listening");
  const drop = () => listener.clients.forEach((socket) => socket.terminate());
  const send = (payload, request) => listener.clients.forEach((socket) => socket.send(encode({ request, payload })));
  const server = { url: `ws://127.0.0.1:${listener.address().port}`, version, received: [], send, drop };
  t.after(() => {
    drop();
    listener.close();
  });

  function answerTo({ type, name }) {
    if (type === "hello") return { type: "welcome", version: server.version, player: 1n, timeout: 10 };
    if (type === "ping") return { type: "pong" };
    if (type !== "join_world") return { type: "command_result" };
    if (name === "missing") return { type: "command_result", error: "there is no such world" };
    return { type: "joined", world: { name, tick: currentTick, snapshot_rate: 0.001, settings, files } };
  }

  listener.on("connection", (socket) => {
    socket.on("message", (bytes) => {
      const { request, payload } = decode(bytes);
      if (payload.type !== "ping") server.received.push(payload);
      socket.send(encode({ request, payload: answerTo(payload) }));
    });
  });
  return server;
}
