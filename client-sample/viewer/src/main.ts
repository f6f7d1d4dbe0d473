import { Client, type Replica } from "tumble-client";
import { Predictor } from "tumble-client/predict";

import type { Context } from "./context.js";
import { Hud } from "./game/hud.js";
import { Tools } from "./play/tools.js";
import { Stage } from "./scene/stage.js";
import { Admin } from "./ui/admin.js";
import { Charts } from "./ui/charts.js";
import { byId } from "./ui/dom.js";
import { EventLog } from "./ui/event_log.js";
import { showInspector } from "./ui/inspector.js";
import { Layout } from "./ui/layout.js";
import { showError } from "./ui/notice.js";
import { Scoreboard } from "./ui/scoreboard.js";
import { onRetry, showState, showStatus } from "./ui/status.js";
import { Timeline } from "./ui/timeline.js";
import { Worlds } from "./ui/worlds.js";

/** Whether the build has the WebAssembly module. The bundler fills it in. */
declare const SERVER_HAS_MODULE: boolean;

/** Settings follow the "#", which a browser never sends. A "+" there is a token's own, and not a space. */
const settings = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));

/** A secret by which a restarted server recognises this page, and gives it the same player again. */
const identity = crypto.getRandomValues(new BigUint64Array(2)).join("-");

/** Takes a secret out of the address, so that it is not bookmarked, shared or shown. */
function takeSecret(key: string): string | undefined {
  const secret = settings.get(key) ?? undefined;
  settings.delete(key);
  saveSettings();
  return secret;
}

function saveSettings(): void {
  history.replaceState(null, "", String(settings) ? `#${settings}` : location.pathname);
}

class Viewer implements Context {
  client: Client;
  private readonly worlds = new Worlds(this);
  private readonly admin = new Admin(this);
  private readonly timeline = new Timeline(this);
  private readonly scoreboard = new Scoreboard();
  private readonly charts = new Charts();
  private readonly eventLog = new EventLog();
  private readonly layout = new Layout(this);
  private readonly tools: Tools;
  readonly hud: Hud;
  private polling = false;

  constructor(readonly stage: Stage) {
    const adminSecret = takeSecret("admin");
    if (adminSecret) sessionStorage.setItem("admin", adminSecret);
    this.client = this.connect(takeSecret("token"));
    this.hud = new Hud(this);
    this.tools = new Tools(this);
    onRetry((token) => (this.client = this.connect(token || undefined)));
    this.bindPanels();
    setInterval(() => this.refresh(), 125);
    setInterval(() => void this.poll(), 500);
    addEventListener("hashchange", () => location.reload());
    addEventListener("pagehide", () => this.client.close());
    this.animate(1000 / Number(settings.get("fps") ?? Infinity));
  }

  private connect(token: string | undefined): Client {
    const url = new URL(".", location.href).href.replace(/^http/, "ws");
    const adminSecret = sessionStorage.getItem("admin") ?? undefined;
    const client = new Client(url, { name: settings.get("name") ?? "viewer", token, adminSecret, identity });
    this.stage.predictor?.close();
    if (SERVER_HAS_MODULE && settings.get("predict") !== "off") this.stage.predictor = new Predictor(client);
    let entered = false;
    showStatus(client.status);
    client.on("status", (status) => {
      showStatus(status);
      // A restarted server has a new secret.
      if (status.state === "refused" && adminSecret && status.error.detail.startsWith("admin_secret:")) {
        sessionStorage.removeItem("admin");
        showError(`You are not an admin: ${status.error.detail}`);
        this.client = this.connect(undefined);
      }
      if (status.state !== "connected" || entered) return;
      entered = true;
      this.worlds.enter(settings.get("world")).catch(showError);
    });
    client.on("joined", (world) => this.watch(world));
    client.on("message", (message) => this.hud.takes(message) || this.scoreboard.announce(message));
    client.on("debug_lines", ({ lines }) => this.stage.debugLines.add(lines, performance.now()));
    client.on("stranded", (error) => {
      showError(error);
      this.worlds.enter(null).catch(showError);
    });
    return client;
  }

  private watch(world: Replica): void {
    const { stage } = this;
    settings.set("world", world.info.name);
    saveSettings();
    document.title = `${world.info.name} · Tumble`;
    stage.show(world);
    this.eventLog.clear();
    world.on("event", (event) => {
      this.eventLog.add(event);
      if (event.point && event.impulse > 0) stage.flashes.add(event.point, event.impulse, performance.now());
    });
    for (const removal of ["despawned", "left_view"] as const) {
      world.on(removal, (body) => {
        if (stage.selected === body) stage.selected = undefined;
        if (stage.followed === body) stage.followed = undefined;
      });
    }
  }

  private bindPanels(): void {
    byId("deselect").addEventListener("click", () => {
      this.stage.selected = undefined;
      this.stage.invalidate();
    });
    byId("despawn").addEventListener("click", () => {
      this.client.command({ type: "despawn", body: this.stage.selected?.id }).catch(showError);
    });
  }

  private animate(minFrameMs: number): void {
    let last = -Infinity;
    const frame = (now: number): void => {
      requestAnimationFrame(frame);
      if (now - last < minFrameMs) return;
      last = now;
      this.stage.frame(performance.now());
    };
    requestAnimationFrame(frame);
  }

  private refresh(): void {
    this.tools.update();
    this.admin.show();
    this.timeline.show();
    this.scoreboard.show(this.client.world);
    this.eventLog.show();
    showInspector(this.stage.selected, this.client);
    this.showPredictionProblem();
    this.layout.show();
  }

  /** It matters only to a user who drives a body. */
  private showPredictionProblem(): void {
    const { own, predictor } = this.stage;
    const lacking = SERVER_HAS_MODULE ? "" : "nothing is predicted, as the server was built without WebAssembly";
    const problem = own ? (predictor?.problem ?? lacking) : "";
    byId("problem").hidden = problem === "";
    byId("problem").textContent = problem;
  }

  private async poll(): Promise<void> {
    if (this.polling || document.hidden || this.client.status.state !== "connected") return;
    this.polling = true;
    await Promise.all([this.charts.sample(this.client), this.worlds.refresh()]).catch(showError);
    this.polling = false;
  }
}

function start(): void {
  let stage: Stage;
  try {
    stage = new Stage(byId("view"), settings.get("quality") !== "low");
  } catch {
    return showState("unsupported", "The viewer needs WebGL 2, which this browser lacks or has turned off.");
  }
  Object.assign(globalThis, { tumble: new Viewer(stage) });
}

start();
