import type { Client, Replica } from "tumble-client";
import { Predictor } from "tumble-client/predict";

import type { Context } from "./context.js";
import { Hud } from "./game/hud.js";
import { permissionsOf } from "./play/permissions.js";
import { Tools } from "./play/tools.js";
import { Stage } from "./scene/stage.js";
import { Session } from "./session.js";
import { goToHttps, saveSetting, setting } from "./settings.js";
import { Admin } from "./ui/admin.js";
import { Charts } from "./ui/charts.js";
import { byId, setText } from "./ui/dom.js";
import { Inspector } from "./ui/inspector.js";
import { Layout } from "./ui/layout.js";
import { showError } from "./ui/notice.js";
import { Scoreboard } from "./ui/scoreboard.js";
import { onRetry, showState } from "./ui/status.js";
import { Timeline } from "./ui/timeline.js";
import { Worlds } from "./ui/worlds.js";
import { counterpartOf, Visit } from "./visit.js";

/** Whether the build has the WebAssembly module. The bundler fills it in. */
declare const SERVER_HAS_MODULE: boolean;

class Viewer implements Context {
  readonly hud: Hud;
  private readonly worlds = new Worlds(this);
  private readonly timeline = new Timeline(this);
  private readonly scoreboard = new Scoreboard();
  private readonly charts = new Charts();
  private readonly layout = new Layout(this);
  private readonly session: Session;
  private readonly admin: Admin;
  private readonly inspector: Inspector;
  private readonly tools: Tools;
  private visit?: Visit;
  private polling = false;

  constructor(readonly stage: Stage) {
    this.session = new Session((client) => this.adopt(client));
    this.admin = new Admin(this, this.session);
    this.inspector = new Inspector(this);
    this.hud = new Hud(this, (message) => this.scoreboard.announce(message));
    this.tools = new Tools(this);
    onRetry((token) => this.session.reconnect(token));
    setInterval(() => this.refresh(), 125);
    setInterval(() => void this.poll(), 500);
    this.animate(1000 / Number(setting("fps") ?? Infinity));
    this.refresh();
  }

  get client(): Client {
    return this.session.client;
  }

  private adopt(client: Client): void {
    this.stage.predictor?.close();
    if (SERVER_HAS_MODULE && setting("predict") !== "off") this.stage.predictor = new Predictor(client);
    // Once it has been in a world, the client goes back there by itself.
    let entered = false;
    client.on("status", ({ state }) => {
      if (state === "connected" && !entered) this.worlds.enter(setting("world")).catch(showError);
    });
    client.on("joined", (world) => {
      entered = true;
      this.begin(world);
    });
    client.on("left", () => this.visit?.end());
    client.on("message", (message) => this.hud.receive(message));
    client.on("debug_lines", ({ lines }) => this.stage.debugLines.add(lines, performance.now()));
    client.on("stranded", (error) => {
      entered = false;
      this.stage.clear();
      showError(error);
      this.worlds.enter().catch(showError);
    });
  }

  private begin(world: Replica): void {
    const { stage } = this;
    const { name } = world.info;
    const kept = name === setting("world") ? [stage.selected, stage.followed] : [];
    saveSetting("world", name);
    document.title = `${name} · Tumble`;
    stage.show(world);
    [stage.selected, stage.followed] = kept.map((body) => counterpartOf(body, world));
    this.visit = new Visit(this, world, this.tools);
    this.refresh();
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
    const { client } = this;
    this.tools.update(permissionsOf(client, this.worlds.permissions));
    this.admin.show();
    this.timeline.show();
    this.scoreboard.show(client.world);
    this.visit?.eventLog.show();
    this.inspector.show(this.tools.permissions.despawn);
    this.showPredictionProblem();
    this.layout.show();
  }

  /** It matters only to a user who drives a body. */
  private showPredictionProblem(): void {
    const { own, predictor } = this.stage;
    const lacking = SERVER_HAS_MODULE ? "" : "nothing is predicted, as the server was built without WebAssembly";
    const problem = own ? (predictor?.problem ?? lacking) : "";
    byId("problem").hidden = problem === "";
    setText(byId("problem"), problem);
  }

  private async poll(): Promise<void> {
    if (this.polling || document.hidden || this.client.status.state !== "connected") return;
    this.polling = true;
    await Promise.all([this.charts.sample(this.client), this.worlds.poll()]).catch(showError);
    this.polling = false;
  }
}

function start(): void {
  if (setting("token") && !isSecureContext) return goToHttps();
  let stage: Stage;
  try {
    stage = new Stage(byId("view"), setting("quality") !== "low");
  } catch {
    return showState("unsupported", "The viewer needs WebGL 2, which this browser lacks or has turned off.");
  }
  Object.assign(globalThis, { tumble: new Viewer(stage) });
}

start();
