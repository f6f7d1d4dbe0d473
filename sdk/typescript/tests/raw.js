import { once } from "node:events";

import WebSocket from "ws";

import { ReplicaUpdater } from "../dist/src/replica.js";
import { decode, encode } from "../dist/src/wire/messages.js";
import { until } from "./harness.js";

export const hello = { type: "hello", version: 1 };

/** A bare socket from the package ws, with every message that it has received. */
export async function rawSocket(t, { url }, options) {
  const socket = new WebSocket(url, options);
  t.after(() => socket.terminate());
  const raw = {
    socket,
    recording: [],
    payloads: [],
    requests: [],
    closed: new Promise((resolve) => socket.on("close", resolve)),
    send: (payload, request = 1) => socket.send(encode({ request, payload })),
    first: (type) => until(() => raw.payloads.find((payload) => payload.type === type)),
  };
  socket.on("message", (bytes) => {
    raw.recording.push(bytes);
    const { request, payload } = decode(bytes);
    raw.requests.push(request);
    raw.payloads.push(payload);
  });
  await once(socket, "open");
  return raw;
}

/** Applies recorded messages to a replica, and calls back after each complete snapshot. */
export function replay(recording, afterSnapshot) {
  let replica;
  let version;
  let complete = false;
  for (const bytes of recording) {
    const { payload } = decode(bytes);
    const now = ((payload.tick ?? payload.world?.tick ?? 0) * 1000) / 60;
    if (payload.type === "welcome") version = payload.version;
    if (payload.type === "joined") {
      replica = new ReplicaUpdater(payload, now, version);
      replica.on("snapshot", () => (complete = true));
    }
    if (payload.type === "changes") replica.applyChanges(payload, now);
    if (payload.type === "snapshot") replica.applySnapshot(payload, now);
    if (complete) afterSnapshot(replica, now);
    complete = false;
  }
  return replica;
}
