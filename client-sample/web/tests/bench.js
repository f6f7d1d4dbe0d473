// Times decoding and interpolating the storm: 900 cubes that all move all the time.

import { startServer, storm, until } from "./harness.js";
import { hello, rawSocket, replay } from "./raw.js";

const endings = [];
const scope = { after: (end) => endings.push(end) };

async function record(terms) {
  const server = await startServer(scope, { scene: storm(30, 20) });
  const raw = await rawSocket(scope, server);
  raw.send(hello);
  raw.send({ type: "join_world", packed: true, ...terms });
  await until(() => raw.payloads.at(-1)?.tick > 480);
  endings.splice(0).reverse().forEach((end) => end());
  return raw.recording;
}

for (const terms of [{ events: false }, { events: true, velocities: true }]) {
  const recording = await record(terms);
  const times = [];
  let last;
  const { checks } = replay(recording, (replica, now) => {
    replica.interpolate(now);
    const time = performance.now();
    if (last) times.push(time - last);
    last = time;
  });
  const mean = times.reduce((sum, time) => sum + time) / times.length;
  const percentile = (share) => [...times].sort((a, b) => a - b)[Math.floor(share * times.length)];
  const figures = { mean_ms: mean, p50_ms: percentile(0.5), p99_ms: percentile(0.99) };
  console.log(JSON.stringify({ ...terms, snapshots: times.length, mismatches: checks.failed, ...figures }));
}
