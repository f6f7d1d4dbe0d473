import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A TCP relay to a server's HTTP port, whose links a test can break or refuse. `delayMs` is added each way. */
export async function startRelay(t, server, { delayMs = 0 } = {}) {
  const links = [];
  const relay = { links, refusing: false };
  const later = (action) => (delayMs > 0 ? setTimeout(action, delayMs) : action());
  const listener = createServer({ noDelay: true }, (client) => {
    if (relay.refusing) return void client.destroy();
    const upstream = connect({ port: server.httpPort, host: "127.0.0.1", noDelay: true });
    const link = {
      /** Whether bytes pass in each direction. If not, they are dropped. */
      up: true,
      down: true,
      upstream,
      cut: () => [client, upstream].forEach((socket) => socket.destroy()),
    };
    client.on("data", (bytes) => link.up && later(() => upstream.write(bytes)));
    upstream.on("data", (bytes) => link.down && later(() => client.write(bytes)));
    client.on("close", () => link.up && later(() => upstream.end()));
    upstream.on("close", () => link.down && later(() => client.end()));
    for (const socket of [client, upstream]) socket.on("error", () => socket.destroy());
    links.push(link);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    links.forEach((link) => link.cut());
    listener.close();
  });
  return Object.assign(relay, { url: `ws://127.0.0.1:${listener.address().port}` });
}
