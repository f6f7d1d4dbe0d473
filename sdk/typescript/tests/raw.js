import { once } from "node:events";

import WebSocket from "ws";

import { Follower } from "../dist/src/replica.js";
import { decode, encode } from "../dist/src/wire/messages.js";
import { until } from "./harness.js";

export const hello = { type: "hello", version: 1 };

/** A bare socket from the package ws, with every message that it has had. */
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

/** Follows a recording as a client would, and calls back after each whole snapshot. */
export function replay(recording, afterSnapshot) {
  let follower;
  let whole = false;
  for (const bytes of recording) {
    const { payload } = decode(bytes);
    const now = ((payload.tick ?? payload.world?.tick ?? 0) * 1000) / 60;
    if (payload.type === "joined") (follower = new Follower(payload, now)).on("snapshot", () => (whole = true));
    if (payload.type === "changes") follower.takeChanges(payload, now);
    if (payload.type === "snapshot") follower.takeSnapshot(payload, now);
    if (whole) afterSnapshot(follower, now);
    whole = false;
  }
  return follower;
}
