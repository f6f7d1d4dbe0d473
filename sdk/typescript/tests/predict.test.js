// The predictor, with its WebAssembly module, against a real server.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";

import { Predictor } from "tumble-client/predict";

import { InterpolationClock } from "../dist/src/clock.js";
import { PredictionModule } from "../dist/src/predict/module.js";
import { encode } from "../dist/src/wire/messages.js";
import { ball, car, connect, dashing, floor, play, startServer, until, walker } from "./harness.js";
import { startRelay } from "./relay.js";

const moduleBytes = readFileSync(new URL("../dist/src/predict/predict.wasm", import.meta.url));

/** A client with a predictor, and a game's loop that collects what the predictor reports. */
async function startGame(t, server, options) {
  const client = await connect(t, server);
  const predictor = new Predictor(client, options);
  const game = { client, predictor, events: [], corrections: [] };
  const loop = setInterval(() => {
    predictor.update();
    game.events.push(...predictor.events);
    const moved = predictor.body && predictor.correction(predictor.body);
    if (moved !== undefined) game.corrections.push(moved);
  }, 16);
  t.after(() => clearInterval(loop));
  await client.join();
  return game;
}

/** Spawns a body, and waits until it is predicted. */
async function drive({ client, predictor }, def, input = {}) {
  const id = await client.spawn(def);
  client.setInput(input);
  return until(() => predictor.body?.id === id && predictor.body);
}

const statusesOf = ({ events }, name) => events.filter(({ event }) => event.name === name).map(({ status }) => status);

test("a control script is predicted without corrections over a slow link, with its memory and events", async (t) => {
  const hull = { type: "hull", points: [[-9, 0, -9], [9, 0, -9], [-9, 0, 9], [9, 0, 9], [0, 0.5, 0]] };
  const scene = { ...dashing.scene, bodies: [floor, { shape: hull, motion: "static" }] };
  const relay = await startRelay(t, await startServer(t, { ...dashing, scene }), { delayMs: 75 });
  const game = await startGame(t, relay);
  const { client, predictor, corrections } = game;
  const body = await drive(game, walker({ position: [0, 0.6, 0] }));
  await until(() => corrections.length > 30);
  corrections.length = 0;

  client.setInput({ move: [2, 0, 0], axes: [0.5], pressed: 1 });
  predictor.update();
  assert.equal(predictor.memory.get("dashed"), true);
  assert.equal(client.world.memory.get("dashed"), undefined);
  game.events.push(...predictor.events);
  for (let leg = 1; leg <= 6; leg++) {
    await until(() => corrections.length > 20 * leg);
    client.setInput({ move: [2 * Math.cos(2 * leg), 0, 2 * Math.sin(2 * leg)], axes: [0.5], jump: leg === 3 ? 4 : 0 });
  }
  // A stall of this machine makes input late, which is rightly corrected. So most must be exact, and not all.
  const exact = corrections.filter((metres) => metres < 1e-9).length;
  assert.ok(exact > 0.75 * corrections.length, `${exact} of ${corrections.length}`);
  t.diagnostic(`${exact} of ${corrections.length} corrections are 0, and the most is ${Math.max(...corrections)} m`);

  assert.deepEqual(statusesOf(game, "dash").slice(0, 1), ["predicted"]);
  assert.equal(statusesOf(game, "dash").filter((status) => /^(confirmed|unpredicted)/.test(status)).length, 1);
  assert.equal(game.events.find(({ event }) => event.name === "dash").event.bodies[0], body);
  assert.deepEqual(body.drawn.position, predictor.state(body).position);
  assert.equal(predictor.problem, "");
});

test("a vehicle's wheels turn at once, and a radius takes in the bodies around it", async (t) => {
  const bodies = [floor, ball({ name: "near", position: [4, 0.5, 0] }), ball({ name: "far", position: [40, 0.5, 0] })];
  const relay = await startRelay(t, await startServer(t, { scene: { bodies } }), { delayMs: 150 });
  const game = await startGame(t, relay, { radius: 8 });
  const { client, predictor } = game;
  const body = await drive(game, car());
  await client.command({ type: "impulse", body: "near", impulse: [0, 0, 0.5] });
  await until(() => predictor.predicts(client.world.find("near")));
  assert.equal(predictor.predicts(client.world.find("far")), false);
  predictor.setRadius(50);
  await client.command({ type: "impulse", body: "far", impulse: [0, 0, 0.5] });
  await until(() => predictor.predicts(client.world.find("far")));

  client.setInput({ move: [-1, 0, -1] });
  await until(() => predictor.vehicle(body).wheels[0].steer > 0);
  assert.equal(body.state.vehicle.wheels[0].steer, 0);
  await until(() => body.drawnWheels[3].angle > 1 && body.drawn.position[2] < body.state.position[2] - 0.2);
});

test("a module that loads late misses nothing, and the client plays meanwhile", async (t) => {
  const files = createServer();
  await once(files.listen(0, "127.0.0.1"), "listening");
  t.after(() => files.close());
  const asked = once(files, "request");
  const module = `http://127.0.0.1:${files.address().port}/predict.wasm`;
  const game = await startGame(t, await startServer(t, dashing), { module });
  const { client, predictor } = game;
  const id = await client.spawn(walker());
  client.setInput({ move: [1, 0, 0], pressed: 1 });
  await until(() => statusesOf(game, "dash").length > 0);
  assert.equal(predictor.predicts(id), false);

  (await asked)[1].setHeader("Connection", "close").end(moduleBytes);
  await until(() => predictor.predicts(id) && game.corrections.length > 20);
  assert.ok(predictor.state(predictor.body).velocity[0] > 0.99);
  assert.deepEqual(statusesOf(game, "dash"), ["unpredicted"]);
});

test("prediction goes on after a resume, a stop of input, and a move to another world", async (t) => {
  const rules = `function rules.message(player)
    world.create_world({name = "next", scene = "bounce"})
    world.move_player(player, "next") end`;
  const server = await startServer(t, { scene: { bodies: [floor], rules: "game.lua" }, files: { "game.lua": rules } });
  const relay = await startRelay(t, server);
  const game = await startGame(t, relay);
  const { client, predictor } = game;
  const body = await drive(game, walker());

  relay.links[0].cut();
  await until(() => relay.links.length > 1 && client.status.state === "connected");
  client.setInput({ move: [0, 0, 2] });
  await until(() => predictor.body === body && body.state.position[2] > 0.5);

  client.stopInput();
  await until(() => !predictor.body && body.state.velocity[2] === 0);
  await until(() => body.drawn.position[2] === body.state.position[2]);
  client.setInput({ move: [2, 0, 0] });
  await until(() => predictor.body === body && body.state.position[0] > 0.5);

  await client.sendMessage("go");
  await until(() => client.world?.info.name === "next");
  await drive(game, walker({ position: [0, 0.1, 3] }));
  assert.equal(predictor.problem, "");
});

test("a predictor that cannot work says why, and the client still plays", async (t) => {
  const server = await startServer(t, { scene: { bodies: [floor] } });
  const walks = async (client, x) => {
    const body = client.world.bodies.get(await client.spawn(walker({ position: [x, 0, 0] })));
    client.setInput({ move: [0, 0, 2] });
    await until(() => body.state.position[2] > 0.2);
    return body;
  };
  const broken = await startGame(t, server, { module: new Uint8Array(8) });
  await broken.predictor.ready;
  assert.match(broken.predictor.problem, /module did not load/);
  await walks(broken.client, 0);

  const client = await play(t, server);
  assert.throws(() => new Predictor(client, { radius: -1 }), /radius: must be a number/);
  assert.throws(() => new Predictor(client, { max_bodies: 3 }), /max_bodies: is not an option/);
  const late = new Predictor(client);
  assert.throws(() => new Predictor(client), /already has a predictor/);
  assert.throws(() => late.setRadius("5"), /radius: must be a number/);
  await late.ready;
  assert.match(late.problem, /made after the client had joined/);
  await walks(client, 2);
  await client.join("main", { predict: false });
  await until(() => (late.update(), /without `predict`/.test(late.problem)));

  const body = await walks(client, 4);
  late.close();
  await until(() => body.state.position[2] > 2);
});

test("the TypeScript client draws the same tick as the C++ one, through jitter, a stall and a pause", async () => {
  const module = await PredictionModule.load({});
  const world = { tick: 500, paused: false, speed: 1, snapshot_rate: 25, settings: { tick_rate: 60 } };
  const clock = new InterpolationClock(60, 25, world, 1000);
  module.take(encode({ request: 1, payload: { type: "joined", world } }), 1000);
  let now = 1000;
  for (let i = 1, tick = 503; i < 2000; i++, tick += 3) {
    const jitter = (i < 1000 ? 20 : 2) * Math.sin(i * i);
    now = Math.max(now, 1000 + 50 * i + jitter + (i > 600 ? 400 : 0));
    module.take(encode({ payload: { type: "snapshot", join: 1, tick } }), now);
    clock.observe(tick, now);
    const status = { 1400: { paused: true, speed: 1 }, 1420: { paused: false, speed: 0.9 } }[i];
    if (status) module.take(encode({ payload: { type: "world_status", tick, ...status } }), now);
    if (status) clock.setPace({ tick, ...status }, now);
    module.advance(0, true, now + 5);
    assert.ok(Math.abs(clock.tickToDraw(now + 5) - module.drawTick) < 1e-4, `at snapshot ${i}`);
    // One interval, 10 ms, and three times the mean of |20 sin| ms, which is 12.7.
    if (i === 590) assert.ok(Math.abs(clock.delay - (50 + 10 + 38)) < 10, `${clock.delay}`);
  }
});
