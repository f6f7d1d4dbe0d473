// Edits of live bodies, wheels, a character's ground and water, and the keys and commands that go with them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ball, car, collect, floor, launch, play, range, startServer, until, weightless } from "./harness.js";

const near = (actual, expected, within) => assert.ok(Math.abs(actual - expected) <= within, `${actual}`);

test("every client hears of an edit, and the body stays the same object", async (t) => {
  const server = await startServer(t, { scene: weightless });
  const client = await play(t, server, { adminSecret: server.adminSecret });
  const { world } = await play(t, server);
  const id = await client.spawn(ball({ tag: "round" }));
  const body = await until(() => world.bodies.get(id));
  const seen = [];
  world.on("edited", ({ shape, motion, enabled }) => seen.push([shape.type, motion, enabled]));
  const set = (keys) => client.command({ type: "set", body: id, ...keys });
  await set({ shape: { type: "box", half_extents: [1, 2, 3], scale: 0.5 } });
  await set({ friction: 0.1, lock_position: [false, true, false], tag: "" });
  await set({ motion: "static" });
  await set({ enabled: false });
  await set({ enabled: true, remove: ["inertia", "center_of_mass"] });
  await until(() => seen.length === 4);
  const story = [["box", "dynamic", true], ["box", "static", true], ["box", "static", false], ["box", "static", true]];
  assert.deepEqual(seen, story);
  assert.equal(world.bodies.get(id), body);
  assert.deepEqual([body.shape.half_extents, body.tag, body.traits], [[0.5, 1, 1.5], "", undefined]);
  assert.equal(world.checks.failed, 0);
});

test("a body keeps its old shape until a large new one has come", async (t) => {
  const client = await play(t, await startServer(t, { scene: weightless }));
  const body = await client.spawn(ball());
  const types = [];
  client.world.on("edited", ({ shape }) => types.push(shape.type));
  const points = range(120, (i) => [Math.cos(i >> 1), i % 2, Math.sin(i >> 1)]);
  await client.command({ type: "set", body, shape: { type: "hull", points } });
  await until(() => types.length === 2);
  assert.deepEqual(types, ["sphere", "hull"]);
});

test("locks hold the axes that were given", async (t) => {
  const client = await play(t, await startServer(t, { scene: weightless }));
  const id = await client.spawn(ball({ lock_position: [false, true, false] }));
  await client.command({ type: "impulse", body: id, impulse: [2, 2, 2] });
  const body = client.world.bodies.get(id);
  const { velocity } = await until(() => body.state.velocity[0] && body.state);
  velocity.forEach((speed, axis) => near(speed, [1, 0, 1][axis], 0.02));
});

test("set_motor keeps what it is told to, and takes a rotation as its target", async (t) => {
  const client = await play(t, await startServer(t, { scene: weightless }));
  const [a, b] = [await client.spawn(ball()), await client.spawn(ball({ position: [5, 0, 0] }))];
  const hinge = { type: "hinge", anchor: [0, 0, 0], axis: [0, 1, 0], motor: { speed: 2, max_force: 0 } };
  await client.command({ type: "add_joint", joint: { name: "hinge", a, type: hinge } });
  const speedIs = (wanted) =>
    until(async () => Math.abs((await client.command({ type: "joint_state", joint: "hinge" })).speed - wanted) < 0.01);
  await client.command({ type: "set_motor", joint: "hinge", max_force: 100, keep_speed: true });
  await speedIs(2);
  await client.command({ type: "set_motor", joint: "hinge", speed: -1, keep_max_force: true });
  await speedIs(-1);
  await client.command({ type: "set_motor", joint: "hinge", max_force: 100 });
  await speedIs(0);

  const motor = { stiffness: 50, damping: 5, max_force: 100 };
  const hip = { type: "ball", anchor: [5, 0, 0], motor };
  await client.command({ type: "add_joint", joint: { name: "hip", a: b, type: hip } });
  await client.command({ type: "set_motor", joint: "hip", target: [Math.sin(0.3), 0, 0, Math.cos(0.3)] });
  await until(() => Math.abs(client.world.bodies.get(b).state.rotation[0] - Math.sin(0.3)) < 0.01);
});

for (const packed of [true, false]) {
  test(`wheels come with ${packed ? "packed" : "plain"} states, and are drawn`, async (t) => {
    const server = await startServer(t, { scene: { bodies: [floor] } });
    const client = await play(t, server, { join: { packed } });
    const body = client.world.bodies.get(await client.spawn(car({ name: "car" })));
    await until(() => body.state.asleep);
    // Each spring bears a quarter of the weight.
    for (const wheel of body.state.vehicle.wheels) near(wheel.travel, (1000 * 9.81) / 4 / 30000, 0.003);
    const late = (await play(t, server, { join: { packed } })).world.find("car");
    assert.deepEqual(late.state.vehicle, body.state.vehicle);
    assert.deepEqual(late.traits.vehicle.wheels[0].position, [-0.8, -0.3, -1.3]);

    await client.command({ type: "drive", body: body.id, throttle: 0.3, steer: 0.2 });
    const { vehicle, velocity } = await until(() => Math.hypot(...body.state.velocity) > 2 && body.state);
    assert.deepEqual(vehicle.wheels.map(({ steer }) => Math.sign(steer)), [1, 1, 0, 0]);
    near(((vehicle.wheels[2].spin + vehicle.wheels[3].spin) / 2) * 0.35, Math.hypot(...velocity), 0.2);
    await until(() => (client.world.interpolate(), body.drawnWheels[3].angle > 1 && body.drawnWheels[0].steer > 0));

    const { lines } = launch(t, "tumble-client", server.address, "--json");
    const printed = await until(() => lines.find(({ type }) => type === "state"));
    assert.deepEqual(printed.bodies[0].wheels.map(({ spin, grounded }) => spin > 4 && grounded), range(4, () => true));
  });
}

test("a character's state has its ground while it stands", async (t) => {
  const normal = [Math.sin(0.3), Math.cos(0.3), 0];
  const scene = { bodies: [{ ...floor, shape: { type: "plane", normal } }] };
  const client = await play(t, await startServer(t, { scene }));
  const shape = { type: "capsule", start: [0, 0.3, 0], end: [0, 1.5, 0], radius: 0.3 };
  const me = client.world.bodies.get(await client.spawn({ shape, position: [0, 1, 0], character: {} }));
  assert.equal(me.state.ground, undefined);
  await until(() => me.state.grounded);
  await client.command({ type: "move", body: me.id, velocity: [0, 0, 2] });
  await until(() => me.state.position[2] > 1);
  assert.equal(me.state.ground, client.world.find("floor").id);
  me.state.ground_normal.forEach((component, axis) => near(component, normal[axis], 0.004));
});

test("water comes on joining, and when it changes", async (t) => {
  const water = (name) => ({ type: "water", name, min: [0, 0, 0], max: [4, 2, 4] });
  const client = await play(t, await startServer(t, { scene: { bodies: [], fields: [water("sea")] } }));
  assert.deepEqual(client.world.water.map(({ name, max }) => [name, max]), [["sea", [4, 2, 4]]]);
  await client.createWorld("own");
  const changes = collect(await client.join("own"), "water");
  await client.command({ type: "add_field", field: water("pool") });
  await client.command({ type: "add_field", field: { type: "drag", coefficient: 1 } });
  await client.command({ type: "remove_field", field: "pool" });
  assert.deepEqual(changes.map((all) => all.map(({ name }) => name)), [["pool"], []]);
});
