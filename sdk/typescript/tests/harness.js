// Real servers and clients on the loopback address, for the tests of this package and of the viewer. Each is ended
// with the test that made it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { Client } from "tumble-client";

export const projectFolder = fileURLToPath(new URL("../../..", import.meta.url));
const programs = process.env.TUMBLE_PROGRAMS ?? join(projectFolder, "build/bin");

/** Only a hang takes this long, however loaded the machine is. */
export const patienceMs = 120_000;

export const floor = { name: "floor", shape: { type: "plane", normal: [0, 1, 0] } };
export const ball = (more = {}) => ({ shape: { type: "sphere", radius: 0.5 }, mass: 2, ...more });
export const weightless = { world: { gravity: [0, 0, 0] }, bodies: [] };
export const range = (count, item) => Array.from({ length: count }, (_, i) => item(i));

/** A tonne on four wheels, facing -Z. The first two steer, and the others drive. */
export const car = (more = {}) => ({
  shape: { type: "box", half_extents: [0.7, 0.25, 1.9] },
  position: [0, 0.65, 0],
  mass: 1000,
  vehicle: {
    wheels: range(4, (i) => ({
      position: [i % 2 ? 0.8 : -0.8, -0.3, i < 2 ? -1.3 : 1.3],
      radius: 0.35,
      max_brake: 1500,
      ...(i < 2 ? { max_steer: 0.5 } : { max_torque: 800 }),
    })),
  },
  ...more,
});

/** Options for startServer(): a world whose rules echo messages and button presses. */
export const echo = {
  scene: { rules: "echo.lua", bodies: [{ ...floor, tag: "ground" }] },
  files: {
    "echo.lua": `
      function rules.start() world.set_value("phase", "warm-up") end
      function rules.message(player, topic, data)
        if topic ~= "echo" then return false, "only echo" end
        world.set_value("last", data)
        world.set_data("floor", data)
        world.broadcast("echo", data)
      end
      function rules.input(player, input)
        if input.pressed ~= 0 then world.send(player.id, "pressed", input.pressed .. " " .. input.held) end
      end`,
  },
};

export const walker = (more = {}) => ({
  shape: { type: "capsule", start: [0, 0.3, 0], end: [0, 1.5, 0], radius: 0.3 },
  character: {},
  ...more,
});

/** Options for startServer(): button 1 dashes, at most once a second, and the first axis adds to the walking speed. */
export const dashing = {
  scene: { control: "move.lua", bodies: [floor] },
  files: {
    "move.lua": `
      function control(body, input, memory)
        memory.cooldown = math.max((memory.cooldown or 0) - 1, 0)
        if input.pressed & 1 ~= 0 and memory.cooldown == 0 then
          memory.cooldown, memory.dashed = 60, true
          world.emit("dash", "far")
        end
        memory.trigger = input.axes[1]
        local _, boost = pcall(error, memory.cooldown > 48 and math.sin(memory.cooldown / 40) ^ 0.3 * 3 or 0)
        world.move{body = body.id, velocity = input.move * (1 + boost + input.axes[1]), jump = input.jump}
      end`,
  },
};

/** Waits for the function to give something truthy, and returns that. */
export async function until(condition) {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(10)) {
    const result = await condition();
    if (result) return result;
  }
  throw new Error(`never came true: ${condition}`);
}

/** Collects the first argument of each later event of that name. */
export function collect(emitter, name) {
  const values = [];
  emitter.on(name, (value) => values.push(value));
  return values;
}

const scratch = mkdtempSync(join(tmpdir(), "tumble-web-"));
// Not in a test's own hook, which could run while its server is still writing there.
process.on("exit", () => rmSync(scratch, { recursive: true, maxRetries: 5 }));

export const temporaryFolder = () => mkdtempSync(join(scratch, "test-"));

export const run = (program, ...flags) => execFileSync(join(programs, program), flags, { encoding: "utf8" }).trim();

/** Starts a program. The result's `lines` are the JSON Lines that the program has printed so far. */
export function launch(t, program, ...flags) {
  const child = spawn(join(programs, program), flags);
  t.after(() => child.kill("SIGKILL"));
  const running = { child, lines: [], log: "", ended: once(child, "close") };
  createInterface(child.stdout).on("line", (line) => running.lines.push(JSON.parse(line)));
  child.stderr.on("data", (text) => (running.log += text));
  return running;
}

/** `files` maps names to the contents of files that are written beside the scene. */
export async function startServer(t, options = {}) {
  const { scene, files = {}, config = "", flags = [], port = 0, httpPort = 0 } = options;
  const folder = temporaryFolder();
  const file = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));
  for (const [name, text] of Object.entries(files)) file(name, text);
  const named = ["--config", file("server.toml", config)];
  if (scene) named.push("--scene", file("scene.json", JSON.stringify(scene)));
  const server = launch(t, "tumble", "serve", "--port", `${port}`, "--http-port", `${httpPort}`, ...named, ...flags);
  return Object.assign(await listening(server), { options });
}

/** Ends a server with the signal, and starts another like it on the same ports. */
export async function restart(t, server, signal = "SIGTERM") {
  server.child.kill(signal);
  await server.ended;
  const next = await startServer(t, { ...server.options, port: server.lines[0].port, httpPort: server.httpPort });
  return { ...server, ...next, url: server.url };
}

/** Serves a recording of the scene, which is over 150 ticks long. */
export async function startReplay(t, scene) {
  const folder = temporaryFolder();
  const live = await startServer(t, { scene, config: "storage.record = true", flags: ["--data-dir", folder] });
  const { world } = await play(t, live, { reconnect: false });
  await until(() => world.tick > 150);
  live.child.kill("SIGTERM");
  await live.ended;
  const recordings = join(folder, "recordings/main");
  const file = join(recordings, readdirSync(recordings)[0]);
  return listening(launch(t, "tumble", "replay", file, "--serve", "--port", "0", "--http-port", "0"));
}

/** Waits for a server that has been launched, and adds its addresses. */
export async function listening(server) {
  await until(() => server.lines.length > 0 || server.child.exitCode !== null);
  if (server.lines.length === 0) throw new Error(server.log);
  const { port, http_port, admin_secret } = server.lines[0];
  const addresses = { address: `127.0.0.1:${port}`, httpPort: http_port, url: `ws://127.0.0.1:${http_port}` };
  return Object.assign(server, addresses, { adminSecret: admin_secret });
}

export async function connect(t, { url }, options) {
  const client = await Client.connect(url, options);
  t.after(() => client.close());
  return client;
}

export async function play(t, server, { join, ...options } = {}) {
  const client = await connect(t, server, options);
  await client.join("main", { velocities: true, ...join });
  return client;
}

/** A server that takes tokens over TLS, its certificate, and a way to mint them. */
export async function startKeyedServer(t, { config: more = "", ...options } = {}) {
  const folder = temporaryFolder();
  const [keyFile, certificate, key] = ["key", "certificate.pem", "key.pem"].map((name) => join(folder, name));
  writeFileSync(keyFile, run("tumble", "keygen"), { mode: 0o600 });
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test".split(" ");
  const names = ["-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", [...request, ...names, "-keyout", key, "-out", certificate], { stdio: "ignore" });
  const config = `key_file = "${keyFile}"\ntls.certificate = "${certificate}"\ntls.key = "${key}"\n${more}`;
  const server = await startServer(t, { config, ...options });
  const mint = (...flags) => run("tumble", "token", "--key-file", keyFile, "--server", server.address, ...flags);
  return { ...server, url: server.url.replace("ws:", "wss:"), certificate, mint };
}

/** Cubes of 0.5 m on a square grid, each thrown up spinning once a second. */
export function storm(side, seconds) {
  const cube = { type: "box", half_extents: [0.25, 0.25, 0.25] };
  const place = (i) => [1.5 * (i % side), 0.25, 1.5 * Math.floor(i / side)];
  const bodies = range(side * side, (i) => ({ name: `cube${i}`, shape: cube, position: place(i) }));
  const commands = range(seconds * bodies.length, (n) => ({
    tick: Math.floor((60 * n) / bodies.length),
    type: "set",
    body: `cube${(n * 7) % bodies.length}`,
    velocity: [0.5 * Math.sin(n), 4.5, 0.5 * Math.cos(3 * n)],
    angular_velocity: [5 * Math.sin(5 * n), 5 * Math.cos(7 * n), 5 * Math.sin(11 * n)],
  }));
  return { bodies: [floor, ...bodies], commands };
}
