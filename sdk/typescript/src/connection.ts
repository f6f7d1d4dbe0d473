import { fromBase64 } from "./base64.js";
import { ConnectionError } from "./errors.js";
import { Session } from "./session.js";
import { openSocket, type SocketOptions } from "./socket.js";
import { decode, encode, type Received, type Sent } from "./wire/messages.js";

type Token = Uint8Array | string;

export interface ConnectionOptions extends SocketOptions {
  /** The player's name, unless its token has one. */
  name?: string;
  /** A connect token, as bytes or base64. Each works once, so a new player after a long outage needs a function. */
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

export interface ConnectionHandler {
  statusChanged(status: Status): void;
  /** A new session has begun, and is in no world yet. Not called after a resume. */
  sessionStarted(): void;
  /** The session is over, and its pending requests will get no answers. */
  sessionEnded(error: ConnectionError): void;
  /** Throws if the message is malformed. */
  handleMessage(message: Received.Message, bytes: Uint8Array, now: number): void;
}

/** The versions of the wire protocol that this client speaks. Hello offers the newest, and Welcome picks one. */
const protocolVersions = { oldest: 1, newest: 2 };
/** The first version in which a resume token can start a new session. */
const newSessionVersion = 2;
const heartbeatMs = 250;
/** How long the server may be silent before a link that can be resumed is dropped. Two round trips are added. */
const resumableTimeoutMs = 1000;
/** How long the server may be silent before any other link is dropped. */
const defaultTimeoutMs = 10_000;
const maxUnconfirmedBytes = 8 << 20;
/** The reasons for closing after which reconnecting may succeed. */
const retryableReasons: Received.CloseReason[] = [
  "connection_lost",
  "server_stopping",
  "server_full",
  "timed_out",
  "too_slow",
];

function bytesOf(token: Token): Uint8Array {
  if (typeof token !== "string") return token;
  try {
    return fromBase64(token);
  } catch {
    throw new ConnectionError("refused", "token: is not base64");
  }
}

/** Whether an earlier try has spent the resume token, so that the next may still serve. */
const wasSpent = ({ detail }: Received.Goodbye): boolean => detail === "token: has been used";

/** The connection to a server: its handshake and heartbeat, and resuming or reconnecting after a lost link. */
export class ClientConnection {
  status: Status = { state: "connecting" };
  session?: Session;
  /** Smoothed, in ms. */
  roundTrip = 0;
  /** The bytes of all messages, over all sessions. */
  bytesReceived = 0;

  private socket?: WebSocket;
  /** The socket has sent a resume token, and awaits the server's count of received bytes. */
  private resuming = false;
  private failures = 0;
  private silentHeartbeats = 0;
  private lastPing = 0;
  private retryTimer?: ReturnType<typeof setTimeout>;
  private readonly heartbeatTimer = setInterval(() => this.heartbeat(), heartbeatMs);

  constructor(
    readonly url: string,
    private readonly options: ConnectionOptions,
    private readonly handler: ConnectionHandler,
    /** The unused resume tokens of the last session, with which the next one can be the same player's. */
    private spareTokens: Uint8Array[] = [],
  ) {
    void this.open();
  }

  /** While the connection is resuming, the message is queued. Returns it as it was encoded. */
  send(message: Sent.Message | Uint8Array): Uint8Array {
    const { session, status } = this;
    if (!session?.welcome) throw "error" in status ? status.error : new ConnectionError("connection_lost");
    if (session.unconfirmedBytes > maxUnconfirmedBytes) throw new ConnectionError("too_slow", "8 MiB wait to be sent");
    const bytes = message instanceof Uint8Array ? message : encode(message);
    session.keepForResend(bytes);
    if (status.state === "connected") this.socket?.send(bytes);
    return bytes;
  }

  close(): void {
    if (this.status.state === "connected") this.socket?.send(encode({ payload: { type: "goodbye", reason: "left" } }));
    this.abandon();
    this.spareTokens = [];
  }

  /** Closes without a goodbye, so the server keeps the player. Returns the tokens that can claim it. */
  abandon(): Uint8Array[] {
    this.finish("closed", new ConnectionError("left"));
    return this.spareTokens;
  }

  private get finished(): boolean {
    return this.status.state === "refused" || this.status.state === "closed";
  }

  private async open(): Promise<void> {
    try {
      const hello = this.session ? undefined : await this.makeHello();
      const socket = await openSocket(this.url, this.options);
      // Node says why a socket failed. A browser does not.
      socket.onerror = (event) => this.linkLost(socket, (event as ErrorEvent).message ?? `cannot reach ${this.url}`);
      if (this.finished) return socket.close();
      this.socket = socket;
      this.silentHeartbeats = 0;
      socket.onopen = () => (hello ? this.sendHello(socket, hello) : this.askToResume(socket));
      socket.onclose = (event) => this.linkLost(socket, event.reason);
      socket.onmessage = (event: MessageEvent<ArrayBuffer>) => {
        if (socket === this.socket) this.receive(new Uint8Array(event.data));
      };
    } catch (error) {
      this.endSession(error instanceof ConnectionError ? error : new ConnectionError("connection_lost", String(error)));
    }
  }

  private async makeHello(): Promise<Sent.Hello> {
    const { name, token, adminSecret, identity, reconnect = true } = this.options;
    const hello = { version: protocolVersions.newest, name, admin_secret: adminSecret, identity, resumable: reconnect };
    if (this.spareTokens.length > 0) return { ...hello, token: this.spareTokens[0], new_session: true };
    const given = typeof token === "function" ? await token() : token;
    return { ...hello, token: given === undefined ? undefined : bytesOf(given) };
  }

  private sendHello(socket: WebSocket, hello: Sent.Hello): void {
    const bytes = encode({ payload: { type: "hello", ...hello } });
    this.session = new Session();
    this.session.keepForResend(bytes);
    socket.send(bytes);
  }

  private askToResume(socket: WebSocket): void {
    const { welcome, resumeTokens, received } = this.session!;
    // A resumed session goes on in the version that it negotiated.
    const hello = { version: welcome!.version, token: resumeTokens[0], received: BigInt(received) };
    this.resuming = true;
    socket.send(encode({ payload: { type: "hello", ...hello } }));
  }

  private receive(bytes: Uint8Array): void {
    const now = performance.now();
    this.bytesReceived += bytes.length;
    this.silentHeartbeats = 0;
    try {
      const message = decode(bytes);
      if (this.resuming) return this.finishResuming(message.payload);
      this.session!.countReceived(bytes);
      this.handleMessage(message, bytes, now);
    } catch (error) {
      this.endSession(new ConnectionError("protocol_error", `the server's message is malformed: ${String(error)}`));
    }
    // A hidden tab's timers may fire only once a minute, but its messages still come.
    this.keepAlive(now);
  }

  private finishResuming(answer?: Received.Payload): void {
    if (answer?.type !== "received") {
      const detail = "the server would not resume";
      if (answer?.type === "goodbye" && answer.reason === "refused") {
        this.session!.resumeTokens.shift();
        this.failures = 0;
        if (!wasSpent(answer)) return this.endSession(new ConnectionError("connection_lost", detail));
      }
      return this.linkLost(this.socket!, detail);
    }
    this.resuming = false;
    this.session!.resumeTokens.shift();
    this.session!.confirm(answer.bytes);
    for (const message of this.session!.unconfirmed) this.socket!.send(message);
    this.setStatus({ state: "connected" });
  }

  private handleMessage(message: Received.Message, bytes: Uint8Array, now: number): void {
    const { payload } = message;
    const session = this.session!;
    switch (payload?.type) {
      case "welcome":
        return this.handleWelcome(session, payload);
      case "goodbye":
        return this.handleGoodbye(payload);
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
        return this.handler.handleMessage(message, bytes, now);
    }
  }

  /** If a spare token is refused, the next one or the client's own token is tried at once, with no change of status. */
  private handleGoodbye(goodbye: Received.Goodbye): void {
    const offeredSpare = this.spareTokens.shift() !== undefined;
    if (!offeredSpare || !goodbye.detail.startsWith("token:")) {
      return this.endSession(new ConnectionError(goodbye.reason, goodbye.detail));
    }
    if (!wasSpent(goodbye)) this.spareTokens = [];
    this.closeSocket();
    this.dropSession();
    void this.open();
  }

  private handleWelcome(session: Session, welcome: Received.Welcome): void {
    const { oldest, newest } = protocolVersions;
    if (welcome.version < oldest || welcome.version > newest) {
      const detail = `version: the server chose ${welcome.version}, and this client speaks ${oldest} to ${newest}`;
      this.socket?.send(encode({ payload: { type: "goodbye", reason: "unsupported_version", detail } }));
      return this.endSession(new ConnectionError("unsupported_version", detail));
    }
    session.welcome = welcome;
    this.spareTokens = [];
    this.setStatus({ state: "connected" });
    this.handler.sessionStarted();
  }

  private heartbeat(): void {
    // Silence is counted in heartbeats, so that a stall of this process is not mistaken for the server's.
    const resumable = this.status.state === "connected" && this.session?.resumable;
    const timeout = resumable ? resumableTimeoutMs + 2 * this.roundTrip : defaultTimeoutMs;
    if (this.socket && this.silentHeartbeats++ * heartbeatMs > timeout) {
      this.linkLost(this.socket, "the server has gone silent");
    }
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
      session.keepForResend(bytes);
      this.socket?.send(bytes);
    }
  }

  /** The socket has failed. Resumes the session if it can, and otherwise ends it. */
  private linkLost(socket: WebSocket, detail: string): void {
    if (socket !== this.socket) return;
    const error = new ConnectionError("connection_lost", detail);
    if (this.session?.mayResume()) this.reconnectLater(error);
    else this.endSession(error);
  }

  /** Ends the session, and then either reconnects with a new one or closes for good. */
  private endSession(error: ConnectionError): void {
    if (this.finished) return;
    const first = this.status.state === "connecting";
    const retryable = retryableReasons.includes(error.reason);
    if (first || this.options.reconnect === false || !retryable) {
      const refused = error.reason !== "connection_lost" && (first || !retryable);
      return this.finish(refused ? "refused" : "closed", error);
    }
    this.dropSession();
    this.handler.sessionEnded(error);
    if (!this.finished) this.reconnectLater(error);
  }

  private dropSession(): void {
    const { session } = this;
    if (session?.welcome && session.welcome.version >= newSessionVersion) this.spareTokens = session.resumeTokens;
    this.session = undefined;
  }

  private reconnectLater(error: ConnectionError): void {
    this.closeSocket();
    // Exponential backoff with jitter, so that a restarted server does not get all its clients at once.
    const wait = Math.min(100 * 2 ** this.failures++, 3000) * (0.5 + Math.random() / 2);
    this.retryTimer = setTimeout(() => void this.open(), wait);
    if (this.status.state !== "reconnecting") this.setStatus({ state: "reconnecting", error });
  }

  private finish(state: "refused" | "closed", error: ConnectionError): void {
    if (this.finished) return;
    this.closeSocket();
    clearInterval(this.heartbeatTimer);
    clearTimeout(this.retryTimer);
    this.dropSession();
    this.setStatus({ state, error });
    this.handler.sessionEnded(error);
  }

  private closeSocket(): void {
    const { socket } = this;
    this.socket = undefined;
    this.resuming = false;
    socket?.close();
  }

  private setStatus(status: Status): void {
    if (status.state === "connected") this.failures = 0;
    this.status = status;
    this.handler.statusChanged(status);
  }
}
