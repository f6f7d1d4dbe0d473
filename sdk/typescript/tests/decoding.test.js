import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";

import { Track } from "../dist/src/body.js";
import { InterpolationClock } from "../dist/src/clock.js";
import { decode } from "../dist/src/wire/messages.js";
import { ball, launch, play, range, startServer, storm, until, weightless } from "./harness.js";
import { hello, rawSocket, replay } from "./raw.js";

/** Bridges the C++ console's TCP to a WebSocket, and replaces its version and the options of its join. */
async function startBridge(t, raw, terms, version) {
  const changes = { hello: { resumable: false, version }, join_world: terms };
  const listener = createServer((socket) => {
    let held = Buffer.alloc(0);
    socket.on("error", () => socket.destroy());
    socket.on("data", (bytes) => {
      held = Buffer.concat([held, bytes]);
      while (held.length >= 4 && held.length >= 4 + held.readUInt32LE()) {
        const { request, payload } = decode(held.subarray(4, 4 + held.readUInt32LE()));
        held = held.subarray(4 + held.readUInt32LE());
        raw.send({ ...payload, ...changes[payload.type] }, request);
      }
    });
    raw.socket.on("message", (bytes) => {
      socket.write(Buffer.concat([Buffer.from(Uint32Array.of(bytes.length).buffer), bytes]));
    });
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => listener.close());
  return `127.0.0.1:${listener.address().port}`;
}

/** The storm, and above it bodies whose steady motions are sent as trajectories, until each is thrown anew. */
function stormAndFliers() {
  const { bodies, commands } = storm(6, 120);
  const fliers = range(12, (i) => ball({
    name: `flier${i}`,
    position: [-3 * i, 900, -20],
    velocity: [0, i, 2 * i * i],
    angular_velocity: [i, 2, -3 * i],
    gravity_scale: [1, 0, 0.02][i % 3],
  }));
  const throws = range(1200, (n) => ({ tick: 8 * n, type: "set", body: `flier${n % 12}`, velocity: [0, 4, n % 7] }));
  return { bodies: [...bodies, ...fliers], commands: [...commands, ...throws] };
}

for (const [name, terms, world, version = 2] of [
  ["version 1", { packed: true, velocities: true }, { rotation_bits: 47 }, 1],
  ["pose-only", { packed: true, velocities: false }, {}],
  ["plain", { packed: false }, {}],
  ["packed", { packed: true, velocities: true }, {}],
  ["finely packed", { packed: true, velocities: true }, { rotation_bits: 47, position_precision: 0.0001 }],
  ["coarsely packed", { packed: true, velocities: false }, { rotation_bits: 14, position_precision: 0.1 }],
]) {
  test(`C++ and TypeScript decode the same ${name} packets to the same values`, async (t) => {
    const raw = await rawSocket(t, await startServer(t, { scene: { ...stormAndFliers(), world } }));
    const cpp = launch(t, "tumble-client", await startBridge(t, raw, terms, version), "--transport", "tcp", "--json");
    const states = () => cpp.lines.filter((line) => line.type === "state");
    await until(() => states().length > 90);

    // C++ keeps all but positions as floats.
    const floats = (values) => values.map((value) => Math.fround(value) + 0);
    const valuesOf = ({ position, rotation, velocity, angular_velocity, asleep }) => {
      return [position.map((value) => value + 0), floats(rotation), asleep,
        ...(terms.velocities === false ? [] : [floats(velocity), floats(angular_velocity)])];
    };
    const theirs = new Map(states().slice(1).map((line) => [line.tick, line.bodies]));
    let compared = 0;
    const replica = replay(raw.recording, (replica) => {
      for (const body of theirs.get(replica.tick) ?? []) {
        assert.deepEqual(valuesOf(replica.find(body.name).state), valuesOf(body));
        compared++;
      }
    });
    assert.ok(compared >= 90 * 36, `${compared}`);
    assert.equal(replica.checks.failed, 0);
  });
}

test("rotations come within the documented error, and the identity exactly", async (t) => {
  const half = Math.SQRT1_2;
  const about = (axis, sine, cosine) => [...range(3, (i) => (i === axis ? sine : 0)), cosine];
  const unit = (q) => q.map((x) => x / Math.hypot(...q));
  const rotations = [
    [0, 0, 0, 1],
    ...range(3, (axis) => [about(axis, half, half), about(axis, -half, half), about(axis, 1, 0)]).flat(),
    ...range(16, (signs) => range(4, (i) => ((signs >> i) & 1) - 0.5)),
    ...range(2000, (n) => unit(range(4, (i) => Math.sin((n + 1) * (i + 1) ** 2)))),
  ];
  const bodies = rotations.map((rotation, i) => ball({ name: `${i}`, rotation, position: [2 * i, 0, 0] }));
  const { world } = await play(t, await startServer(t, { scene: { ...weightless, bodies } }));
  assert.deepEqual(world.find("0").state.rotation, [0, 0, 0, 1]);
  assert.equal(world.bodies.size, rotations.length);
  for (const { name, state } of world.bodies.values()) {
    const cosine = state.rotation.reduce((sum, value, i) => sum + value * rotations[name][i], 0);
    assert.ok(2 * Math.acos(Math.min(Math.abs(cosine), 1)) <= 2.55 / 255, name);
  }
});

test("a body is drawn between its states, by the shorter arc, and lies still until it is pushed", () => {
  const state = (tick, x, angle, speed) => ({
    tick,
    position: [x, 0, 0],
    rotation: [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)],
    velocity: [speed, 0, 0],
    angular_velocity: [0, 0, 0],
  });
  const track = new Track({}, state(0, 0, 0, 0));
  track.update(state(100, 4, 2 * Math.PI + 1, 120), 2);
  track.draw(50, 60);
  assert.deepEqual(track.body.drawn.position, [0, 0, 0]);
  track.draw(98.5, 60);
  assert.deepEqual(track.body.drawn.position, [1, 0, 0]);
  assert.ok(Math.abs(2 * Math.asin(track.body.drawn.rotation[1]) - 0.25) < 1e-12);
});

for (const [name, terms, tolerance] of [
  ["plain", { packed: false }, 1e-3],
  ["packed", { packed: true, velocities: true }, 5e-3],
  ["packed without velocities", { packed: true, velocities: false }, 0.6],
]) {
  test(`a teleport is drawn at its tick and a fast body is interpolated: ${name}`, async (t) => {
    // One runs along X at 6 m/s, and changes between lanes 1.02 m apart every 31 ticks. The other is merely fast.
    const lane = (tick) => (Math.floor((tick - 1) / 31) % 2) * 1.02;
    const bodies = [
      ball({ name: "fast", position: [0, 3, 0], velocity: [90, 0, 0] }),
      ball({ name: "runner", velocity: [6, 0, 0] }),
    ];
    const commands = range(300, (i) => 31 * (i + 1)).map((tick) => {
      return { tick, type: "set", body: "runner", position: [tick / 10, 0, lane(tick + 1)] };
    });
    const raw = await rawSocket(t, await startServer(t, { scene: { ...weightless, bodies, commands } }));
    raw.send(hello);
    raw.send({ type: "join_world", name: "main", ...terms }, 2);
    await until(() => raw.payloads.filter((payload) => payload.teleports?.length > 0).length > 4);

    let last;
    let drawn = 0;
    replay(raw.recording, (replica) => {
      // Extrapolation is limited, so the ticks over a stall of the machine are skipped.
      const steady = replica.tick - last <= 6;
      for (let tick = last; steady && tick < replica.tick; tick += 0.25, drawn++) {
        replica.clock.tickToDraw = () => tick;
        replica.interpolate();
        const [x, , z] = replica.find("runner").drawn.position;
        const waits = Math.floor(tick) % 31 === 0 && tick >= 31;
        assert.ok(Math.abs(z - lane(Math.max(tick, 1))) < 0.002, `${z} at ${tick}`);
        assert.ok(Math.abs(x - (waits ? Math.floor(tick) : tick) / 10) < tolerance, `${x} at ${tick}`);
        assert.ok(Math.abs(replica.find("fast").drawn.position[0] - 1.5 * tick) < 0.01, `${tick}`);
      }
      assert.ok(Math.abs(replica.find("runner").state.velocity[2]) < 0.01);
      last = replica.tick;
    });
    assert.ok(drawn > 100, `${drawn}`);
  });
}

test("over an hour the clock keeps within two ticks of a drifting server, and stops with a paused world", () => {
  const start = 49 * 86_400_000;
  const arrival = (tick) => start + (tick * 1000 * 1.0001) / 60;
  const clock = new InterpolationClock(60, 30, { tick: 0, paused: false, speed: 1 }, start);
  for (let tick = 2; tick <= 216_000; tick += 2) {
    const now = arrival(tick) + 5 + 5 * Math.sin(tick);
    clock.observe(tick, now);
    // No frames for ten minutes, as in a hidden tab.
    if (tick > 60_000 && tick < 96_000) continue;
    assert.ok(Math.abs(clock.tickToDraw(now) + (clock.delay * 60) / 1000 - tick) < 2, `${tick}`);
  }
  clock.setPace({ tick: 216_000, paused: true, speed: 1 }, arrival(216_000));
  assert.equal(clock.tickToDraw(arrival(300_000)), 216_000);
});
