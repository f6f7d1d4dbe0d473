import type { Received, Replica } from "tumble-client";

import type { Context } from "../context.js";
import { vector } from "../scene/shapes.js";
import { byId, make, setPressed, setText } from "../ui/dom.js";
import { showError } from "../ui/notice.js";
import { gameOf, mistakeIn, type Game } from "./description.js";

/** How long the help stays once the player has a body. */
const helpMs = 15_000;

function meterOf({ name, max, color }: Game["meters"][number]): HTMLElement {
  const gauge = max === undefined ? make("output") : Object.assign(make("progress"), { max, value: 0 });
  const meter = make("label", make("span", name), gauge);
  if (color) meter.style.setProperty("--accent", color);
  return meter;
}

/** What the page shows of a game over the picture: its meters, status line, help and crosshair. */
export class Hud {
  private readonly crosshair = Object.assign(make("div"), { id: "crosshair", hidden: true });
  private readonly arrow = Object.assign(make("div"), { id: "arrow", hidden: true });
  private readonly status = Object.assign(make("p"), { id: "player-status", role: "status" });
  private readonly colliders = byId("colliders");
  private readonly waiting: Received.Custom[] = [];
  private meters: HTMLElement[] = [];
  private world?: Replica;
  private game?: Game;
  private helpUntil = Infinity;

  /** `announce` shows the messages that are neither a status line nor an effect. */
  constructor(
    private readonly context: Context,
    private readonly announce: (message: Received.Custom) => void,
  ) {
    const { stage } = context;
    stage.canvas.after(this.crosshair, this.arrow);
    stage.problems.show = showError;
    this.colliders.addEventListener("click", () => {
      stage.showsColliders = !stage.showsColliders;
      stage.invalidate();
    });
  }

  /** A message waits until the join is complete, since the world's `viewer` value says how to show it. */
  receive(message: Received.Custom): void {
    this.waiting.push(message);
    this.syncWithWorld();
  }

  /** `controls` says how to play, and follows the game's own help. */
  show(controls: string): void {
    this.syncWithWorld();
    const { stage } = this.context;
    const { game, world } = this;
    this.colliders.hidden = !world?.info.files.length;
    setPressed(this.colliders, stage.showsColliders);
    this.crosshair.hidden = !(stage.chasing && stage.own && game?.aim === "camera");
    this.pointAtTarget();

    if (stage.own) this.helpUntil = Math.min(this.helpUntil, performance.now() + helpMs);
    const lines = game && performance.now() < this.helpUntil ? [game.help, controls] : [];
    setText(byId("help"), lines.filter(Boolean).join("\n"));

    const memory = stage.predictor?.memory ?? world?.memory;
    game?.meters.forEach(({ memory: key }, i) => {
      const value = Number(memory?.get(key) ?? 0);
      const gauge = this.meters[i].lastElementChild as HTMLProgressElement | HTMLOutputElement;
      gauge.value = gauge instanceof HTMLProgressElement ? value : String(Math.round(value));
    });
    this.arrange();
  }

  /** While the camera's target is out of the picture, an arrow around the middle shows which way to turn. */
  private pointAtTarget(): void {
    const { chasing, chase } = this.context.stage;
    const name = this.game?.camera.target;
    const bodies = chasing && name ? [...(this.world?.bodies.values() ?? [])].filter((body) => body.enabled) : [];
    const target = bodies.find((body) => body.name === name) ?? bodies.find((body) => body.tag === name);
    const bearing = target ? chase.bearingOf(vector(target.drawn.position)) : undefined;
    this.arrow.hidden = bearing === undefined;
    if (bearing !== undefined) this.arrow.style.rotate = `${bearing}rad`;
  }

  private syncWithWorld(): void {
    const { world } = this.context.client;
    const game = gameOf(world);
    const mistake = mistakeIn(world);
    if (mistake) this.context.stage.problems.report(mistake);
    if (world !== this.world) this.status.textContent = "";
    if (world !== this.world || game?.help !== this.game?.help) this.helpUntil = Infinity;
    if (game !== this.game) this.meters = game?.meters.map(meterOf) ?? [];
    [this.world, this.game] = [world, game];
    for (const message of world ? this.waiting.splice(0) : []) {
      if (game?.effects.has(message.topic)) this.context.stage.showEffect(message.topic, message.data);
      else if (game && message.topic === "status") this.status.textContent = message.data;
      else this.announce(message);
    }
  }

  /** The slot takes no room while it is empty. */
  private arrange(): void {
    const slot = byId("meters");
    const wanted = [...(this.status.textContent ? [this.status] : []), ...(this.context.stage.own ? this.meters : [])];
    const same = wanted.length === slot.children.length && wanted.every((one, i) => one === slot.children[i]);
    if (!same) slot.replaceChildren(...wanted);
  }
}
