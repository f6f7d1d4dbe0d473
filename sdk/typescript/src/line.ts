import { ConnectionError } from "./errors.js";
import { Session } from "./session.js";
import { openSocket, type SocketOptions } from "./socket.js";
import { decode, encode, type Received, type Sent } from "./wire/messages.js";

type Token = Uint8Array | string;

export interface LineOptions extends SocketOptions {
  /** The player's name, unless its token has one. */
  name?: string;
  /** A connect token, as bytes or base64. Each works once, so give a function if the client should reconnect. */
  token?: Token | (() => Token | Promise<Token>);
  /** Makes an admin on a server that has no key. */
  adminSecret?: string;
  /** On a server that has no key: a secret of at most 64 bytes, by which it knows the player after a restart. */
  identity?: string;
  /** Whether to resume after a lost link, and to start afresh where that fails. True by default. */
  reconnect?: boolean;
}

export type Status =
  | { state: "connecting" | "connected" }
  /** "refused" and "closed" are final. */
  | { state: "reconnecting" | "refused" | "closed"; error: ConnectionError };

export interface LineOwner {
  statusChanged(status: Status): void;
  /** A session has begun, in no world. */
  welcomed(): void;
  /** It is over, and its requests get no answers. */
  sessionEnded(error: ConnectionError): void;
  /** Throws if the message is malformed. */
  take(message: Received.Message, now: number): void;
}

const protocolVersion = 1;
const beatMs = 250;
/** The silence after which a link is given up: if it can be resumed, and otherwise. */
const shortPatienceMs = 1000;
const longPatienceMs = 10_000;
const maxUnconfirmedBytes = 8 << 20;
/** Trying again can cure these. */
const passing: Received.CloseReason[] = ["connection_lost", "server_stopping", "server_full", "timed_out", "too_slow"];

function bytesOf(token: Token): Uint8Array {
  if (typeof token !== "string") return token;
  try {
    return Uint8Array.from(atob(token.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  } catch {
    throw new ConnectionError("refused", "token: is not base64");
  }
}

/** The way to a server: it greets, keeps alive, resumes and reconnects. */
export class Line {
  status: Status = { state: "connecting" };
  session?: Session;
  /** Smoothed, in ms. */
  roundTrip = 0;
  /** Of messages, over all sessions. */
  bytesReceived = 0;

  private socket?: WebSocket;
  /** The socket has sent a resume token, and awaits the server's count. */
  private resuming = false;
  private failures = 0;
  private silentBeats = 0;
  private lastPing = 0;
  private retry?: ReturnType<typeof setTimeout>;
  private readonly heart = setInterval(() => this.beat(), beatMs);

  constructor(
    private readonly url: string,
    private readonly options: LineOptions,
    private readonly owner: LineOwner,
  ) {
    void this.dial();
  }

  /** While the line is resuming, the message waits. */
  send(message: Sent.Message): void {
    const { session, status } = this;
    if (!session?.welcome) throw "error" in status ? status.error : new ConnectionError("connection_lost");
    if (session.unconfirmedBytes > maxUnconfirmedBytes) throw new ConnectionError("too_slow", "8 MiB wait to be sent");
    const bytes = encode(message);
    session.keep(bytes);
    if (status.state === "connected") this.socket?.send(bytes);
  }

  close(): void {
    if (this.status.state === "connected") this.socket?.send(encode({ payload: { type: "goodbye", reason: "left" } }));
    this.finish("closed", new ConnectionError("left"));
  }

  private get over(): boolean {
    return this.status.state === "refused" || this.status.state === "closed";
  }

  private async dial(): Promise<void> {
    try {
      const hello = this.session ? undefined : await this.hello();
      const socket = await openSocket(this.url, this.options);
      // Node says why a socket failed. A browser does not.
      socket.onerror = (event) => this.lose(socket, (event as ErrorEvent).message ?? `cannot reach ${this.url}`);
      if (this.over) return socket.close();
      this.socket = socket;
      this.silentBeats = 0;
      socket.onopen = () => (hello ? this.greet(socket, hello) : this.askToResume(socket));
      socket.onclose = (event) => this.lose(socket, event.reason);
      socket.onmessage = (event: MessageEvent<ArrayBuffer>) => {
        if (socket === this.socket) this.receive(new Uint8Array(event.data));
      };
    } catch (error) {
      this.end(error instanceof ConnectionError ? error : new ConnectionError("connection_lost", String(error)));
    }
  }

  private async hello(): Promise<Sent.Hello> {
    const { name, token, adminSecret, identity, reconnect = true } = this.options;
    const given = typeof token === "function" ? await token() : token;
    const bytes = given === undefined ? undefined : bytesOf(given);
    return { version: protocolVersion, name, token: bytes, admin_secret: adminSecret, identity, resumable: reconnect };
  }

  private greet(socket: WebSocket, hello: Sent.Hello): void {
    const bytes = encode({ payload: { type: "hello", ...hello } });
    this.session = new Session();
    this.session.keep(bytes);
    socket.send(bytes);
  }

  private askToResume(socket: WebSocket): void {
    const { resumeTokens, received } = this.session!;
    const hello = { version: protocolVersion, token: resumeTokens[0], received: BigInt(received) };
    this.resuming = true;
    socket.send(encode({ payload: { type: "hello", ...hello } }));
  }

  private receive(bytes: Uint8Array): void {
    const now = performance.now();
    this.bytesReceived += bytes.length;
    this.silentBeats = 0;
    try {
      const message = decode(bytes);
      if (this.resuming) return this.finishResuming(message.payload);
      this.session!.countReceived(bytes);
      this.take(message, now);
    } catch (error) {
      this.end(new ConnectionError("protocol_error", `the server's message is malformed: ${String(error)}`));
    }
    // A hidden tab's timers may fire only once a minute, but its messages still come.
    this.keepAlive(now);
  }

  private finishResuming(answer?: Received.Payload): void {
    if (answer?.type !== "received") {
      // An earlier try may have spent the token, so the next is tried at once.
      if (answer?.type === "goodbye" && answer.reason === "refused") {
        this.session!.resumeTokens.shift();
        this.failures = 0;
      }
      return this.lose(this.socket!, "the server would not resume");
    }
    this.resuming = false;
    this.session!.resumeTokens.shift();
    this.session!.confirm(answer.bytes);
    for (const message of this.session!.unconfirmed) this.socket!.send(message);
    this.setStatus({ state: "connected" });
  }

  private take(message: Received.Message, now: number): void {
    const { payload } = message;
    const session = this.session!;
    switch (payload?.type) {
      case "welcome":
        session.welcome = payload;
        this.setStatus({ state: "connected" });
        return this.owner.welcomed();
      case "goodbye":
        return this.end(new ConnectionError(payload.reason, payload.detail));
      case "resume_token":
        return void session.resumeTokens.push(payload.token);
      case "received":
        return session.confirm(payload.bytes);
      case "pong": {
        const sample = now - Number(payload.stamp) / 1000;
        this.roundTrip += (sample - this.roundTrip) * (this.roundTrip === 0 ? 1 : 0.25);
        if (payload.echo) this.send({ payload: { type: "pong" } });
        return;
      }
      default:
        return this.owner.take(message, now);
    }
  }

  private beat(): void {
    // Silence is counted in beats, so that a stall of our own is not taken for the server's.
    const resumable = this.status.state === "connected" && this.session?.resumable;
    const patience = resumable ? shortPatienceMs + 2 * this.roundTrip : longPatienceMs;
    if (this.socket && this.silentBeats++ * beatMs > patience) this.lose(this.socket, "the server has gone silent");
    this.keepAlive(performance.now());
  }

  private keepAlive(now: number): void {
    const { session } = this;
    if (this.status.state !== "connected" || !session?.welcome) return;
    if (now - this.lastPing < Math.min(500, 250 * session.welcome.timeout)) return;
    this.lastPing = now;
    const payloads: Sent.Payload[] = [{ type: "ping", stamp: BigInt(Math.floor(now * 1000)) }];
    if (session.resumable) payloads.push({ type: "received", bytes: BigInt(session.received) });
    for (const bytes of payloads.map((payload) => encode({ payload }))) {
      session.keep(bytes);
      this.socket?.send(bytes);
    }
  }

  /** The link is gone, though the session may not be. */
  private lose(socket: WebSocket, detail: string): void {
    if (socket !== this.socket) return;
    const error = new ConnectionError("connection_lost", detail);
    if (this.session?.mayResume()) this.redial(error);
    else this.end(error);
  }

  /** The session is over. */
  private end(error: ConnectionError): void {
    if (this.over) return;
    const first = this.status.state === "connecting";
    if (first || this.options.reconnect === false || !passing.includes(error.reason)) {
      const turnedAway = error.reason !== "connection_lost" && (first || !passing.includes(error.reason));
      return this.finish(turnedAway ? "refused" : "closed", error);
    }
    this.session = undefined;
    this.owner.sessionEnded(error);
    if (!this.over) this.redial(error);
  }

  private redial(error: ConnectionError): void {
    this.hangUp();
    // Spread out, so that a restarted server does not get all its clients at once.
    const wait = Math.min(100 * 2 ** this.failures++, 3000) * (0.5 + Math.random() / 2);
    this.retry = setTimeout(() => void this.dial(), wait);
    if (this.status.state !== "reconnecting") this.setStatus({ state: "reconnecting", error });
  }

  private finish(state: "refused" | "closed", error: ConnectionError): void {
    if (this.over) return;
    this.hangUp();
    clearInterval(this.heart);
    clearTimeout(this.retry);
    this.session = undefined;
    this.setStatus({ state, error });
    this.owner.sessionEnded(error);
  }

  private hangUp(): void {
    const { socket } = this;
    this.socket = undefined;
    this.resuming = false;
    socket?.close();
  }

  private setStatus(status: Status): void {
    if (status.state === "connected") this.failures = 0;
    this.status = status;
    this.owner.statusChanged(status);
  }
}
