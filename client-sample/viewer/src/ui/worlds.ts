import type { Client, Received } from "tumble-client";

import type { Context } from "../context.js";
import { byId, make, words } from "./dom.js";
import { showError } from "./notice.js";

/** The list of worlds and the gallery. */
export class Worlds {
  private readonly select = byId<HTMLSelectElement>("worlds");
  private readonly gallery = byId<HTMLDialogElement>("gallery");
  private listed = "";

  constructor(private readonly context: Context) {
    this.select.addEventListener("change", () => {
      this.join(this.select.value).catch(showError);
      this.select.blur();
    });
    byId("open-gallery").addEventListener("click", () => this.gallery.showModal());
  }

  /** Joins the wanted world if it exists, and otherwise the first world. With no world, opens the gallery. */
  async enter(wanted: string | null): Promise<void> {
    const { worlds } = await this.refresh();
    const world = worlds.find(({ name }) => name === (wanted ?? "main")) ?? worlds.at(0);
    if (wanted !== null && world?.name !== wanted) showError(`There is no world named "${wanted}".`);
    if (world) await this.join(world.name);
    else this.gallery.showModal();
  }

  async refresh(): Promise<Received.WorldList> {
    const list = await this.client.listWorlds();
    const names = list.worlds.map(({ name }) => name);
    const listed = JSON.stringify([names, list.scenes, this.client.world?.info.name]);
    // Replacing the options would close an open list.
    if (listed === this.listed) return list;
    this.listed = listed;
    this.select.replaceChildren(...names.map((name) => new Option(name, name)));
    this.select.value = this.client.world?.info.name ?? "";
    byId("scenes").replaceChildren(...list.scenes.map((scene) => this.sceneButton(scene)));
    return list;
  }

  private get client(): Client {
    return this.context.client;
  }

  private async join(name: string): Promise<void> {
    this.listed = "";
    await this.client.join(name, { velocities: true, debug_lines: this.client.role === "admin" });
    await this.refresh();
  }

  private sceneButton(scene: string): HTMLElement {
    const button = make("button", words(scene));
    button.addEventListener("click", () => {
      this.gallery.close();
      this.start(scene).catch(showError);
    });
    return button;
  }

  private async start(scene: string): Promise<void> {
    const taken = new Set((await this.refresh()).worlds.map(({ name }) => name));
    let name = scene;
    for (let count = 2; taken.has(name); count++) name = `${scene}-${count}`;
    await this.client.createWorld(name, { scene });
    await this.join(name);
  }
}
