import type { Sent } from "tumble-client";

import type { Context } from "../context.js";
import type { Session } from "../session.js";
import { byId, setPressed, setText } from "./dom.js";
import { showError } from "./notice.js";

/** An admin's buttons, and the label that tells everyone when the world is paused or overloaded. */
export class Admin {
  constructor(
    private readonly context: Context,
    private readonly session: Session,
  ) {
    const [dialog, secret] = [byId<HTMLDialogElement>("secret-dialog"), byId<HTMLInputElement>("secret")];
    byId("become-admin").addEventListener("click", () => dialog.showModal());
    byId("secret-form").addEventListener("submit", () => session.becomeAdmin(secret.value.trim()));
    dialog.addEventListener("close", () => (secret.value = ""));
    byId("pause").addEventListener("click", () => this.control(context.client.world?.paused ? "resume" : "pause"));
    byId("step").addEventListener("click", () => this.control("step"));
    byId("reset").addEventListener("click", () => this.control("reset"));
  }

  show(): void {
    const { role, world } = this.context.client;
    byId("admin").hidden = role !== "admin" || !world || world.info.recording !== undefined;
    byId("become-admin").hidden = role === "admin" || !this.session.wasAdmin;
    setPressed(byId("pause"), world?.paused ?? false);
    const sign = byId("pace");
    sign.hidden = !world || (!world.paused && world.speed >= 1);
    if (!world) return;
    const { paused, tick, speed } = world;
    setText(sign, paused ? `Paused at tick ${tick}` : `Overloaded: ${Math.round(100 * speed)}% speed`);
  }

  private control(action: Sent.WorldAction): void {
    const { client } = this.context;
    if (client.world) client.controlWorld(client.world.info.name, action).catch(showError);
  }
}
