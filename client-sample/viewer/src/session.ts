import { Client, type Replica, type Status } from "tumble-client";

import { saveSession, takeSavedSession } from "./saved_session.js";
import { goToHttps, setting, takeSecret } from "./settings.js";
import { showError, showLasting } from "./ui/notice.js";
import { showStatus } from "./ui/status.js";

/** Who the user is to the server. It lasts through reloads of the page and restarts of the server. */
export class Session {
  client: Client;
  /** The server has refused the tab's admin secret, as it does after a restart. */
  wasAdmin: boolean;
  /** A secret by which a restarted open server recognises the player. */
  private readonly identity: string;
  private adminSecret?: string;
  /** The id of the player, if it had bodies when it last lost its connection or its page. */
  private owner?: string;

  /** `adopt` is given each client, before that connects. */
  constructor(private readonly adopt: (client: Client) => void) {
    const token = takeSecret("token");
    const saved = takeSavedSession();
    this.identity = saved.identity ?? crypto.getRandomValues(new BigUint64Array(2)).join("-");
    this.adminSecret = takeSecret("admin") ?? saved.adminSecret;
    this.wasAdmin = saved.wasAdmin ?? false;
    if (!token && saved.world === setting("world")) this.owner = saved.owner;
    this.client = this.connect(token, token ? undefined : saved.handover);

    addEventListener("pagehide", () => this.save());
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    addEventListener("hashchange", () => {
      // A new token makes a new player, and the old one must not linger.
      if (new URLSearchParams(location.hash.slice(1)).has("token")) this.client.close();
      location.reload();
    });
  }

  /** Connects again, as the same player unless there is a token. */
  reconnect(token?: string): void {
    if (token) this.client.close();
    this.client = this.connect(token, this.client.handOver());
  }

  becomeAdmin(secret: string): void {
    this.adminSecret = secret;
    this.reconnect();
  }

  private connect(token: string | undefined, handover: string | undefined): Client {
    const { identity, adminSecret } = this;
    const url = new URL(".", location.href).href.replace(/^http/, "ws");
    const client = new Client(url, { name: setting("name") ?? "viewer", token, adminSecret, identity, handover });
    showStatus(client.status);
    client.on("status", (status) => client === this.client && this.follow(status));
    client.on("joined", (world) => this.reportLoss(world));
    client.on("left", (world) => {
      // A session that ends takes the client out of its world just before the status says so.
      queueMicrotask(() => client.status.state !== "connected" && this.noteBodies(client, world));
    });
    this.adopt(client);
    return client;
  }

  private follow(status: Status): void {
    showStatus(status);
    const refusal = status.state === "refused" ? status.error.detail : "";
    if (refusal.startsWith("admin_secret:")) {
      this.adminSecret = undefined;
      this.wasAdmin = refusal === "admin_secret: is wrong";
      this.reconnect();
      if (!this.wasAdmin) return showError(refusal);
      showLasting("The admin secret is wrong. A server prints a new one each time it starts: press Admin to enter it.");
    } else if (refusal.startsWith("token:") && !isSecureContext) {
      goToHttps();
    }
  }

  private noteBodies(client: Client, world: Replica | undefined): void {
    if (world) this.owner = ownsBodies(client.player, world) ? String(client.player) : undefined;
  }

  private reportLoss(world: Replica): void {
    const { player } = this.client;
    if (this.owner !== undefined && !(this.owner === String(player) && ownsBodies(player, world))) {
      showLasting("The server did not keep your place while you were away, so the bodies that you had are gone.");
    }
    this.owner = undefined;
  }

  private save(): void {
    this.noteBodies(this.client, this.client.world);
    const { identity, adminSecret, wasAdmin, owner } = this;
    saveSession({ identity, adminSecret, wasAdmin, owner, world: setting("world"), handover: this.client.handOver() });
  }
}

function ownsBodies(player: bigint, world: Replica): boolean {
  return [...world.bodies.values()].some(({ owner }) => owner === player);
}
