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

function time(recording) {
  const times = [];
  let last;
  const { checks } = replay(recording, (replica, now) => {
    replica.interpolate(now);
    const end = performance.now();
    if (last) times.push(end - last);
    last = end;
  });
  times.sort((a, b) => a - b);
  const percentile = (share) => times[Math.floor(share * times.length)];
  const mean = times.reduce((sum, each) => sum + each) / times.length;
  return { mismatches: checks.failed, mean_ms: mean, p50_ms: percentile(0.5), p99_ms: percentile(0.99) };
}

for (const terms of [{ events: false }, { events: true, velocities: true }]) {
  const recording = await record(terms);
  for (const pass of [1, 2, 3]) console.log(JSON.stringify({ ...terms, pass, ...time(recording) }));
}
