// The viewer draws bodies from served glTF files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import {
  ball, car, floor, play, projectFolder, startServer, until, walker,
} from "../../../sdk/typescript/tests/harness.js";
import { colourAt, inPage, openViewer, startBrowser } from "./browser.js";
import { holdKeys, modelsLoaded, readyToPlay } from "./playing.js";

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

const greenPixel = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNg+M8AAAICAQB7CYF4AAAAAElFTkSuQmCC", "base64");

/** The cube from -1 to 1. Bits 0, 1 and 2 of a corner's index are its signs along X, Y and Z. */
const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [1, 2, 4].map((bit) => (i & bit ? 1 : -1)));
const faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
const offsets = [0, 0, 0, 3, 0, 0];
const cube = Buffer.concat([
  Buffer.from(Float32Array.of(...corners, ...offsets).buffer),
  Buffer.from(faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d])),
]);
const [red, textured, tinted] = [0, 1, 2];

/** A file of cubes, with its buffer and its image beside it. A node's `mesh` chooses its material. */
function model(nodes) {
  const colours = [{ baseColorFactor: [1, 0, 0, 1] }, { baseColorTexture: { index: 0 } }, {}];
  const gltf = {
    asset: { version: "2.0" },
    extensionsUsed: ["EXT_mesh_gpu_instancing"],
    nodes,
    meshes: colours.map((_, material) => ({ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material }] })),
    materials: colours.map((colour, i) => ({ name: i === tinted ? "tint" : "paint", pbrMetallicRoughness: colour })),
    textures: [{ source: 0 }],
    images: [{ uri: "green%20pixel.png" }],
    buffers: [{ uri: "cube.bin", byteLength: cube.length }],
    bufferViews: [[0, 96], [120, 36], [96, 24]]
      .map(([byteOffset, byteLength]) => ({ buffer: 0, byteOffset, byteLength })),
    accessors: [
      { bufferView: 0, componentType: 5126, type: "VEC3", count: 8, min: [-1, -1, -1], max: [1, 1, 1] },
      { bufferView: 1, componentType: 5121, type: "SCALAR", count: 36 },
      { bufferView: 2, componentType: 5126, type: "VEC3", count: 2 },
    ],
  };
  return { "a.gltf": JSON.stringify(gltf), "cube.bin": cube, "green pixel.png": greenPixel };
}

async function open(t, scene, files) {
  const page = await openViewer(t, browser, await startServer(t, { scene, files }));
  await modelsLoaded(page);
  return page;
}

/** "red", "green" or "blue" where one of those stands out, and otherwise "grey". */
async function hueAt(page, point) {
  const channels = (await colourAt(page, point)).slice(0, 3);
  const [most, next] = [...channels].sort((a, b) => b - a);
  return most > 2.5 * next ? ["red", "green", "blue"][channels.indexOf(most)] : "grey";
}

/** Picks on a grid over the page, and gives where that finds the visuals to differ from the server's shapes. */
function compareWithShapes(page) {
  return page.evaluate(() => {
    const { stage } = tumble;
    const spots = Array.from({ length: 1200 }, (_, i) => ({ clientX: (i % 40) * 19, clientY: 0.4 * i }));
    const [shapes, visuals] = [true, false].map((shown) => {
      stage.showsColliders = shown;
      return spots.map((spot) => stage.pick(spot));
    });
    const differ = (a, b) => a.body !== b.body || a.point.distanceTo(b.point) > 0.01;
    const differing = shapes.filter((pick, i) => differ(pick, visuals[i]));
    const bodies = [...tumble.client.world.bodies.values()];
    return {
      differing: differing.map(({ body }) => body?.name),
      unseen: bodies.filter((body) => !visuals.some((pick) => pick.body === body)).map(({ name }) => name),
      plain: bodies.filter(({ visual }) => !stage.visuals.get(visual)).map(({ name }) => name),
    };
  });
}
const alike = { differing: [], unseen: [], plain: [] };

test("a level's bodies are drawn where their shapes are, however its nodes and the level are placed", async (t) => {
  const turn = [0, Math.sin(0.3), 0, Math.cos(0.3)];
  const files = model([
    { name: "Two words.001", mesh: red, scale: [-1, 0.5, -2], rotation: turn, children: [1] },
    { name: "Twin", mesh: red, translation: [0, 4, 0], rotation: turn },
    { name: "Twin", mesh: red, translation: [4, 0, 0], scale: [-0.7, 1, 1] },
    { mesh: red, translation: [0, 0, 5], extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 2 } } } },
    { name: "Lift", translation: [-5, 0, 0], rotation: turn, children: [5], extras: { motion: "kinematic" } },
    { mesh: red, translation: [0, 1, 0], name: "Deck" },
  ]);
  const second = { file: "a.gltf", prefix: "b/", position: [14, 0, -6], rotation: turn, scale: 1.5 };
  const page = await open(t, { import: [{ file: "a.gltf" }, second] }, files);
  assert.deepEqual(await compareWithShapes(page), alike);
  assert.equal(await hueAt(page, [4, 1, 0]), "red");
});

test("Draco and meshopt meshes are drawn as the server reads them", async (t) => {
  const names = ["draco.glb", "meshopt_v0.glb", "meshopt_v1.glb"];
  const read = (name) => readFileSync(join(projectFolder, "tests/fuzz/levels", name));
  const placed = names.map((file, i) => ({ file, prefix: file, position: [4 * i, 0, -4 * i], scale: 3 }));
  const page = await open(t, { import: placed }, Object.fromEntries(names.map((name) => [name, read(name)])));
  assert.deepEqual(await compareWithShapes(page), alike);
});

test("decoration, textures and tints are drawn, but no preview or hidden body; Colliders shows shapes", async (t) => {
  const files = model([
    { name: "Bush", mesh: textured, translation: [-3, 1, 0], extras: { collider: "none" } },
    { name: "Flag", mesh: tinted, translation: [0, 1, 0], extras: { data: "#0000ff" } },
    { name: "Preview", mesh: red, translation: [3, 1, 0], extras: { prefab: "dot" } },
    { name: "Secret", mesh: red, translation: [3, 2, 0], extras: { visible_to: { teams: ["others"] } } },
  ]);
  const prefabs = [{ name: "dot", bodies: [{ shape: { type: "sphere", radius: 0.05 }, motion: "static" }] }];
  const scene = { bodies: [floor], prefabs, import: [{ file: "a.gltf", position: [0, 0, 1] }] };
  const page = await open(t, scene, files);
  const hues = async () => [await hueAt(page, [-3, 2, 1]), await hueAt(page, [0, 2, 1]), await hueAt(page, [3, 2, 1])];
  assert.deepEqual(await hues(), ["green", "blue", "grey"]);
  await page.getByRole("button", { name: "Colliders" }).click();
  assert.deepEqual(await hues(), ["grey", "blue", "grey"]);
  await page.getByRole("button", { name: "Colliders" }).click();

  const { x, y } = await page.evaluate(() => tumble.stage.project([0, 2, 1]));
  await page.mouse.click(x, y);
  await page.locator("#inspected", { hasText: "Flag" }).waitFor();
});

test("a visual that cannot be drawn falls back to its shape, and the page says why once", async (t) => {
  const files = { ...model([{ name: "Crate", mesh: red }]), "bad.glb": "not glTF" };
  const server = await startServer(t, { scene: { bodies: [floor], files: Object.keys(files) }, files });
  const page = await openViewer(t, browser, server);
  await page.locator("#notice", { hasText: `"bad.glb", which did not load` }).waitFor({ state: "attached" });
  const warnings = [];
  page.on("console", (message) => message.text().startsWith("The visual") && warnings.push(message.text()));
  const owner = await play(t, server);
  const body = await owner.spawn(ball({ position: [0, 0.5, 0], data: "#0000ff", visual: "bad.glb" }));
  await until(async () => (await hueAt(page, [0.3, 0.8, 0.2])) === "blue");
  const faults = { "a.gltf#Lid": "no such node", "b.glb#Crate": "does not serve" };
  for (const [visual, reason] of Object.entries(faults)) {
    await owner.command({ type: "set", body, visual });
    await until(async () => (await hueAt(page, [0, 0.8, 0.3]), warnings.at(-1)?.includes(reason)));
    await page.locator("#notice", { hasText: reason }).waitFor({ state: "attached" });
    assert.equal(await hueAt(page, [0.3, 0.8, 0.2]), "blue");
  }
  await owner.command({ type: "set", body, visual: "a.gltf#Crate" });
  await until(async () => (await hueAt(page, [0.3, 0.8, 0.2])) === "red");
  assert.equal(warnings.length, 2);
});

test("a model's wheels go to the vehicle's, and a character's model faces its way and crouches", async (t) => {
  const files = model([
    { name: "Car", children: [1] },
    { name: "Wheel1.001", mesh: red, translation: [0, 9, 0], scale: [0.3, 0.3, 0.3] },
    { name: "Runner", children: [3, 4] },
    { mesh: tinted, translation: [0, 0.9, 0], scale: [0.2, 0.9, 0.2] },
    { mesh: textured, translation: [0, 1.6, -3], scale: [0.6, 0.2, 0.6] },
  ]);
  const bodies = [floor, car({ position: [-4, 0.65, 0], visual: "a.gltf#Car" })];
  const page = await open(t, { bodies, files: Object.keys(files) }, files);
  await until(async () => (await hueAt(page, [-3.2, 0.4, -1.3])) === "red");

  await page.evaluate((def) => void tumble.client.spawn(def), walker({ visual: "a.gltf#Runner" }));
  await readyToPlay(page);
  const noseIsAt = (offset) => until(async () => {
    const position = await page.evaluate(() => tumble.stage.own.drawn.position);
    return (await hueAt(page, position.map((x, i) => x + offset[i]))) === "green";
  });
  await noseIsAt([0, 1.8, -3]);
  await holdKeys(page, ["KeyD"], () => (tumble.stage.frame(performance.now()), tumble.stage.own.state.position[0] > 3));
  await noseIsAt([3, 1.8, 0]);
  const half = { type: "capsule", start: [0, 0.3, 0], end: [0, 0.6, 0], radius: 0.3 };
  await page.evaluate((shape) => void tumble.client.command({ type: "set", body: tumble.stage.own.id, shape }), half);
  await inPage(page, () => tumble.stage.own.shape.end[1] < 1);
  await noseIsAt([3, 0.9, 0.5]);
});
