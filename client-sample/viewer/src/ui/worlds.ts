import { RefusedError, type Client, type Received } from "tumble-client";

import type { Context } from "../context.js";
import { byId, make, setText, words } from "./dom.js";
import { showError } from "./notice.js";

/** The list of worlds and the gallery. */
export class Worlds {
  private readonly select = byId<HTMLSelectElement>("worlds");
  private readonly gallery = byId<HTMLDialogElement>("gallery");
  private list?: Received.WorldList;
  private shown = "";
  /** Set while there is no world to join yet. Without a name, any world will do. */
  private awaited?: { name?: string };

  constructor(private readonly context: Context) {
    this.select.addEventListener("change", () => {
      this.join(this.select.value).catch(showError);
      this.select.blur();
    });
    byId("open-gallery").addEventListener("click", () => this.gallery.showModal());
    // A click beside the dialog lands on the dialog itself.
    this.gallery.addEventListener("click", ({ target }) => target === this.gallery && this.gallery.close());
  }

  /** What the server says that the client may do in its world. */
  get permissions(): Received.Permissions | undefined {
    return this.list?.worlds.find(({ name }) => name === this.client.world?.info.name)?.permissions;
  }

  /**
   * Joins the wanted world, or else `main` or the first. It waits for a wanted world that the token names, and for any
   * world if there is none.
   */
  async enter(wanted?: string): Promise<void> {
    this.waitFor(undefined);
    const { worlds, missing, may_create: mayCreate } = await this.refresh();
    const toCome = missing.find((name) => name === wanted);
    if (wanted !== undefined && !toCome) {
      try {
        // It need not be listed: the rules can move a player to a world that its token does not name.
        return await this.join(wanted);
      } catch (error) {
        if (!(error instanceof RefusedError)) throw error;
        showError(error);
      }
    }
    const name = (worlds.find((world) => world.name === "main") ?? worlds.at(0))?.name;
    if (name !== undefined && !toCome) return this.join(name);
    this.waitFor({ name: toCome }, toCome ? [toCome] : missing);
    if (mayCreate) this.gallery.showModal();
  }

  /** Call it about twice a second. */
  async poll(): Promise<void> {
    const { worlds } = await this.refresh();
    const { awaited } = this;
    const world = awaited && worlds.find(({ name }) => name === (awaited.name ?? name));
    if (world) await this.join(world.name);
  }

  private get client(): Client {
    return this.context.client;
  }

  private waitFor(awaited: Worlds["awaited"], names: string[] = []): void {
    this.awaited = awaited;
    const what = names.length > 0 ? `the world ${names.map((name) => `"${name}"`).join(" or ")}` : "a world";
    setText(byId("waiting"), `Waiting for ${what} to be started. You will join it as soon as it is.`);
    byId("waiting").hidden = !awaited;
  }

  private async refresh(): Promise<Received.WorldList> {
    const list = (this.list = await this.client.listWorlds());
    const { scenes, games } = list;
    const names = list.worlds.map(({ name }) => name);
    const present = this.client.world?.info.name ?? "";
    if (present && !names.includes(present)) names.push(present);
    byId("open-gallery").hidden = !list.may_create;
    this.select.hidden = names.length === 0;
    const shown = JSON.stringify([names, scenes, present]);
    // Replacing the options would close an open list.
    if (shown === this.shown) return list;
    this.shown = shown;
    this.select.replaceChildren(...names.map((name) => new Option(name, name)));
    this.select.value = present;
    this.listScenes("games", games);
    this.listScenes("scenes", scenes.filter((scene) => !games.includes(scene)));
    return list;
  }

  /** Replacing the buttons would take the keyboard's focus from them. */
  private listScenes(id: string, scenes: string[]): void {
    const shelf = byId(id);
    if (shelf.dataset.scenes === String(scenes)) return;
    shelf.dataset.scenes = String(scenes);
    shelf.replaceChildren(...scenes.map((scene) => this.sceneButton(scene)));
  }

  private async join(name: string): Promise<void> {
    this.waitFor(undefined);
    this.gallery.close();
    this.shown = "";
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

  /** The new world is named after its scene, unless the token allows only other names. */
  private async start(scene: string): Promise<void> {
    const { worlds, missing } = await this.refresh();
    let name = scene;
    for (let count = 2; worlds.some((world) => world.name === name); count++) name = `${scene}-${count}`;
    name = this.awaited?.name ?? missing.at(0) ?? name;
    await this.client.createWorld(name, { scene });
    await this.join(name);
  }
}
