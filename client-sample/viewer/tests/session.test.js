// Who the viewer's user is, through reloads, restarts and outages.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import {
  ball, connect, floor, play, restart, run, startKeyedServer, startServer, temporaryFolder, until,
} from "../../../sdk/typescript/tests/harness.js";
import { startRelay } from "../../../sdk/typescript/tests/relay.js";
import { inPage, inState, inWorld, openViewer, press, startBrowser } from "./browser.js";

let browser;
// A page on this name is not a secure context, as one on a loopback address is.
before(async () => (browser = await startBrowser("--host-resolver-rules=MAP play.test 127.0.0.1")));
after(() => browser.close());

const scene = { bodies: [floor] };
const settings = "predict=off";
const storing = () => ({ scene, flags: ["--data-dir", temporaryFolder()] });
const byName = ({ url }) => ({ url: url.replace(/^wss?:\/\/127.0.0.1/, "ws://play.test") });

const spawnMine = (page) => page.evaluate((def) => tumble.client.spawn(def).then(String), ball({ name: "mine" }));
const ownsMine = (page) => inPage(page, () => tumble.client.world?.find("mine")?.owner === tumble.client.player);
const hasRole = (page, role) => inPage(page, (role) => tumble.client.world && tumble.client.role === role, role);
const told = (page, hasText) => page.locator("#notice", { hasText }).waitFor();

test("a reload keeps the player, its name, its world and its bodies", async (t) => {
  const server = await startServer(t, { scene });
  const page = await openViewer(t, browser, server, { settings: `${settings}&name=Ada%20L%2B` });
  await inWorld(page);
  await press(page, "Gallery");
  await press(page, "bounce");
  await inWorld(page, "bounce");
  await spawnMine(page);
  await page.reload();
  await inWorld(page, "bounce");
  await ownsMine(page);
  assert.ok(await page.locator("#notice").isHidden());
  // It is still the world's creator, and has left nothing for a duplicate of the tab.
  await page.locator("#shapes option", { hasText: "Plane" }).waitFor({ state: "attached" });
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  const admin = await connect(t, server, { adminSecret: server.adminSecret, name: "admin" });
  const { clients } = await admin.request({ type: "list_clients" }, "client_list");
  assert.deepEqual(clients.map(({ name }) => name).sort(), ["Ada L+", "admin"]);

  // Going to another world by its address loses the bodies too, but by choice.
  await page.evaluate(() => (location.hash = "fps=0&predict=off&world=main"));
  await inPage(page, () => window.tumble?.client.world?.info.name === "main");
  assert.ok(await page.locator("#notice").isHidden());
});

test("after a restart an admin enters the new secret, and keeps its bodies", async (t) => {
  const server = await startServer(t, storing());
  const page = await openViewer(t, browser, server, { settings: `${settings}&admin=${server.adminSecret}` });
  await hasRole(page, "admin");
  await spawnMine(page);
  server.child.kill("SIGTERM");
  await page.getByRole("heading", { name: "Reconnecting" }).waitFor();
  const { adminSecret } = await restart(t, server);
  await told(page, "press Admin");
  for (const secret of ["a guess", adminSecret]) {
    await hasRole(page, "player");
    await press(page, "Admin");
    await page.getByLabel("admin_secret").fill(secret);
    await page.keyboard.press("Enter");
  }
  await hasRole(page, "admin");
  await ownsMine(page);
  await page.reload();
  await hasRole(page, "admin");
});

test("with a key, an http:// page goes to https://, and comes back after a restart and a reload", async (t) => {
  const server = await startKeyedServer(t, storing());
  const page = await openViewer(t, browser, byName(server), { settings: `${settings}&token=${server.mint()}` });
  await inWorld(page);
  assert.match(page.url(), /^https:(?!.*token)/);
  await spawnMine(page);
  await page.evaluate(() => tumble.client.on("joined", () => (window.rejoined = true)));
  await restart(t, server);
  await inPage(page, () => window.rejoined);
  await ownsMine(page);
  await page.reload();
  await ownsMine(page);
});

test("behind a proxy, an http:// page keeps its token until it is on https://", async (t) => {
  const server = await startKeyedServer(t, { scene, config: 'proxies = ["127.0.0.1"]' });
  const token = server.mint("--role", "spectator");
  const page = await openViewer(t, browser, byName(server), { settings: `${settings}&token=${token}` });
  await page.waitForURL(/^https:/);
  await hasRole(page, "spectator");

  const asking = await openViewer(t, browser, byName(server), { settings });
  await asking.waitForURL(/^https:/);
  await inState(asking, "token_needed");
});

test("a server with a key and no certificate says why it does not serve the viewer", async (t) => {
  const key = join(temporaryFolder(), "key");
  writeFileSync(key, run("tumble", "keygen"), { mode: 0o600 });
  const { url } = await startServer(t, { flags: ["--key-file", key] });
  const response = await fetch(url.replace("ws", "http"));
  assert.equal(response.status, 403);
  assert.match(await response.text(), /only over TLS, and has no certificate/);
});

test("a token's world is awaited and joined, or started from the gallery", async (t) => {
  const server = await startKeyedServer(t, { scene });
  const open = (...flags) => openViewer(t, browser, server, { settings: `${settings}&token=${server.mint(...flags)}` });
  const spectator = await open("--world", "final", "--role", "spectator");
  await spectator.getByText('Waiting for the world "final"').waitFor();
  assert.ok(await spectator.locator("#open-gallery").isHidden());
  const player = await open("--world", "final");
  await press(player, "bounce");
  await inWorld(player, "final");
  await inWorld(spectator, "final");
  assert.ok(await spectator.locator("#waiting").isHidden());

  const ca = readFileSync(server.certificate, "utf8");
  const admin = await connect(t, server, { ca, token: server.mint("--role", "admin") });
  await admin.controlWorld("final", "delete");
  await spectator.locator("#waiting").waitFor();
  await admin.createWorld("final", { scene: "pinball" });
  await inPage(spectator, () => tumble.stage.cameras.isFlat);
});

test("after a long outage the page says that the bodies are gone", async (t) => {
  const server = await startServer(t, { scene, config: "limits.resume_seconds = 1" });
  const relay = await startRelay(t, server);
  const { world } = await play(t, server);
  const page = await openViewer(t, browser, relay, { settings });
  await inWorld(page);
  await spawnMine(page);
  await until(() => world.find("mine"));
  relay.refusing = true;
  for (const link of relay.links) link.cut();
  await inState(page, "reconnecting");
  await until(() => !world.find("mine"));
  relay.refusing = false;
  await told(page, "the bodies that you had are gone");
});
