import { attach, type AttachedPredictor, type ClientLink } from "./attachment.js";
import { ClientConnection, type ConnectionHandler, type ConnectionOptions, type Status } from "./connection.js";
import { Emitter } from "./emitter.js";
import { RefusedError } from "./errors.js";
import { readHandover, writeHandover } from "./handover.js";
import { checkInput, InputSender, type Input } from "./input.js";
import { ReplicaUpdater, type Replica } from "./replica.js";
import type { Received, Sent } from "./wire/messages.js";

export interface ClientOptions extends ConnectionOptions {
  /** What another client's handOver() gave. This one is then the same player, if the server still has it. */
  handover?: string;
}

/** States come packed unless `packed` is false. */
export type JoinOptions = Omit<Sent.JoinWorld, "name">;

export type ClientEvents = {
  status: [status: Status];
  /** A new replica is complete: after join(), and after the client has rejoined or been moved. */
  joined: [world: Replica];
  /** The client is no longer in the world that `joined` gave, whatever the cause. */
  left: [world: Replica];
  /** A message from the world's rules. The replica already holds the bodies, labels and values that came before it. */
  message: [message: Received.Custom];
  /** What the rules draw, for an admin that joined with `debug_lines`. */
  debug_lines: [lines: Received.DebugLines];
  /** The client's world was deleted, or could not be joined again after reconnecting. */
  stranded: [error: RefusedError];
};

type Answer<Type> = Extract<Received.Payload, { type: Type }>;

/** The client's membership of a world, from the server's Joined until the client leaves. */
interface Membership {
  /** The number of the JoinWorld request, which this world's snapshots and input carry. */
  request: number;
  replica: ReplicaUpdater;
  /** Resolves the join. Set only while the initial bodies are still arriving. */
  completeJoin?: () => void;
  /** The held part of the input, until it is stopped. */
  held?: Input;
  /** Undefined while a predictor sends the input. */
  input?: InputSender;
}

/** The messages that a predictor needs. */
const predictorTypes = new Set(["changes", "snapshot", "world_status", "prediction_update"]);

interface PendingRequest {
  /** The request as it was sent. */
  bytes?: Uint8Array;
  resolve(answer: Received.Payload): void;
  reject(error: Error): void;
}

/**
 * A connection to a Tumble server over WebSocket. Each request's promise fails with a RefusedError if the server
 * refuses it, a ConnectionError if no answer can come, or a TypeError if it cannot be written.
 */
export class Client extends Emitter<ClientEvents> {
  private readonly connection: ClientConnection;
  private readonly pendingRequests = new Map<number, PendingRequest>();
  private lastRequest: number;
  private membership?: Membership;
  /** The join to repeat in a new session, or when the world is replaced. */
  private lastJoin?: [string, JoinOptions];
  private rejoinAttempts = 0;
  /** How many calls of join() and leave() have yet to settle. An automatic rejoin waits for them. */
  private pendingSwitches = 0;
  private rejoinDeferred = false;
  private welcome?: Received.Welcome;
  private attached?: AttachedPredictor;

  /** Fails if the first attempt does. `url` is like "ws://localhost:7780". */
  static connect(url: string, options: ClientOptions = {}): Promise<Client> {
    return new Promise((resolve, reject) => {
      const client = new Client(url, options);
      const stop = client.on("status", (status) => {
        stop();
        if ("error" in status) reject(status.error);
        else resolve(client);
      });
    });
  }

  /** Starts connecting, and reports progress through the event "status". */
  constructor(url: string, options: ClientOptions = {}) {
    super();
    const handover = options.handover === undefined ? undefined : readHandover(options.handover);
    this.lastRequest = handover?.lastRequest ?? 0;
    const handler: ConnectionHandler = {
      statusChanged: (status) => {
        this.welcome = this.connection.session?.welcome ?? this.welcome;
        this.emit("status", status);
      },
      sessionStarted: () => this.rejoin(),
      sessionEnded: (error) => this.forgetSession(error),
      handleMessage: (message, bytes, now) => this.handleMessage(message, bytes, now),
    };
    this.connection = new ClientConnection(url, options, handler, handover?.tokens);
  }

  get status(): Status {
    return this.connection.status;
  }

  /** The `owner` of the bodies that this client spawns. A resume keeps the id, and a new session may not. */
  get player(): bigint {
    return this.welcome?.player ?? 0n;
  }

  get role(): Received.Role {
    return this.welcome?.role ?? "spectator";
  }

  /** Smoothed, in ms. */
  get roundTrip(): number {
    return this.connection.roundTrip;
  }

  get bytesReceived(): number {
    return this.connection.bytesReceived;
  }

  /** Undefined outside a world, and while its initial bodies are arriving. */
  get world(): Replica | undefined {
    return this.membership?.completeJoin ? undefined : this.membership?.replica;
  }

  /** Leaves the present world for another, and resolves once every body in view has come. */
  async join(name = "main", options: JoinOptions = {}): Promise<Replica> {
    return await this.trackSwitch(this.sendJoin(name, options));
  }

  async leave(): Promise<void> {
    await this.trackSwitch(this.sendLeave());
  }

  /** The server's worlds, and the scenes of its gallery. */
  listWorlds(): Promise<Received.WorldList> {
    return this.request({ type: "list_worlds" }, "world_list");
  }

  /** Does not join the new world. */
  async createWorld(name: string, options: Omit<Sent.CreateWorld, "name"> = {}): Promise<void> {
    await this.request({ type: "create_world", name, ...options }, "command_result");
  }

  /** For admins. `ticks` is for "step". */
  controlWorld(name: string, action: Sent.WorldAction, ticks?: number): Promise<Received.CommandResult> {
    return this.request({ type: "control_world", name, action, ticks }, "command_result");
  }

  /** Moves a world that is a recording to the given tick. The world's clients rejoin by themselves. */
  seek(name: string, tick: number): Promise<Received.CommandResult> {
    return this.request({ type: "control_world", name, action: "seek", tick }, "command_result");
  }

  async setView(view: Sent.View): Promise<void> {
    await this.request({ type: "view", ...view }, "command_result");
    if (this.lastJoin) this.lastJoin[1] = { ...this.lastJoin[1], view: { ...view, body: undefined } };
  }

  getStatistics(): Promise<Received.Statistics> {
    return this.request({ type: "get_statistics" }, "statistics");
  }

  /** Runs any command or query in the joined world. A body or a joint is given by its id or its name. */
  command(action: Sent.Action): Promise<Received.CommandResult> {
    return this.request({ type: "command", action }, "command_result");
  }

  /** Resolves to the new body's id. */
  async spawn(body: Sent.BodyDef): Promise<bigint> {
    return (await this.command({ type: "spawn", body })).body;
  }

  /** The address of one of the joined world's `info.files`, such as the model that a body's `visual` names. */
  fileUrl(name: string): string | undefined {
    const file = this.membership?.replica.info.files.find((one) => one.name === name);
    if (!file) return undefined;
    const url = new URL(this.connection.url.replace(/^ws/, "http"));
    return `${url.origin}${url.pathname.replace(/\/$/, "")}/files/${file.hash}`;
  }

  /** Sends a message to the world's rules. If they refuse it, the error has their reason. */
  async sendMessage(topic: string, data = ""): Promise<void> {
    await this.request({ type: "custom", topic, data }, "command_result");
  }

  /**
   * The input is held until it is replaced or the world is left, except `pressed` and `jump`, which act once. Outside
   * a world this does nothing.
   */
  setInput(input: Input): void {
    const { membership } = this;
    if (!membership) return;
    checkInput(input);
    membership.held = structuredClone({ ...input, pressed: 0, jump: 0 });
    if (this.attached?.setInput(input)) return this.stopOwnInput();
    membership.input ??= new InputSender(membership.replica, {
      roundTrip: () => this.roundTrip,
      send: (body, frame) => {
        if (this.status.state !== "connected") return false;
        this.connection.send({ payload: { type: "inputs", join: membership.request, body, frames: [frame] } });
        return true;
      },
    });
    membership.input.set(input);
  }

  /** Sends no more input. What was held lapses within half a second. */
  stopInput(): void {
    delete this.membership?.held;
    this.stopOwnInput();
    this.attached?.stopInput();
  }

  /** Sends any request of the protocol, and resolves to its answer, which must be of the given type. */
  async request<Type extends Received.Payload["type"]>(payload: Sent.Payload, type: Type): Promise<Answer<Type>> {
    const answer = await new Promise<Received.Payload>((resolve, reject) => {
      this.sendRequest(payload, { resolve, reject });
    });
    if (answer.type !== type) throw new TypeError(`${payload.type} was answered by ${answer.type}`);
    return answer as Answer<Type>;
  }

  /** Closes the connection for good. Requests that are still waiting fail. */
  close(): void {
    this.connection.close();
  }

  /**
   * Closes the client but leaves its player on the server, as a lost link does. Returns a secret for the option
   * `handover` of the client that takes its place, as when a page is reloaded.
   */
  handOver(): string {
    return writeHandover({ tokens: this.connection.abandon(), lastRequest: this.lastRequest });
  }

  /** @internal */
  [attach](predictor: AttachedPredictor): ClientLink {
    if (this.attached) throw new TypeError("the client already has a predictor");
    this.attached = predictor;
    return {
      missed: this.membership?.replica,
      send: (message) => void this.connection.send(message),
      repeatInput: () => this.membership?.held && this.setInput(this.membership.held),
      detach: () => {
        if (this.attached === predictor) this.attached = undefined;
      },
    };
  }

  private stopOwnInput(): void {
    this.membership?.input?.stop();
    delete this.membership?.input;
  }

  private sendRequest(payload: Sent.Payload, pending: PendingRequest): void {
    const request = (this.lastRequest = (this.lastRequest % 0xffffffff) + 1);
    this.pendingRequests.set(request, { ...pending, bytes: this.connection.send({ request, payload }) });
  }

  private sendJoin(name: string, options: JoinOptions): Promise<Replica> {
    return new Promise((resolve, reject) => {
      this.sendRequest({ type: "join_world", name, packed: true, predict: this.attached !== undefined, ...options }, {
        resolve: () => {
          this.lastJoin = [name, options];
          resolve(this.membership!.replica);
        },
        reject,
      });
    });
  }

  private sendLeave(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.sendRequest({ type: "leave_world" }, {
        resolve: () => {
          this.lastJoin = undefined;
          this.leaveWorld();
          resolve();
        },
        reject,
      });
    });
  }

  /** Holds back any automatic rejoin until the caller's own join or leave settles, so the rejoin cannot undo it. */
  private async trackSwitch<Result>(request: Promise<Result>): Promise<Result> {
    this.pendingSwitches++;
    try {
      return await request;
    } finally {
      this.pendingSwitches--;
      if (this.rejoinDeferred) this.rejoin();
    }
  }

  private handleMessage({ request, payload }: Received.Message, bytes: Uint8Array, now: number): void {
    if (this.membership && predictorTypes.has(payload?.type ?? "")) this.attached?.receive(bytes, now);
    if (payload?.type === "joined") this.enterWorld(request, payload, bytes, now);
    else if (payload?.type === "changes") this.membership?.replica.applyChanges(payload, now);
    else if (payload?.type === "world_status") this.handleWorldStatus(payload, now);
    else if (payload?.type === "custom") this.emit("message", { topic: payload.topic, data: payload.data });
    else if (payload?.type === "debug_lines") this.emit("debug_lines", payload);
    else if (payload?.type === "snapshot") {
      if (payload.join === this.membership?.request) this.membership.replica.applySnapshot(payload, now);
    } else if (payload && payload.type !== "prediction_update") this.settle(request, payload);
    this.completeJoinIfReady();
  }

  private handleWorldStatus(status: Received.WorldStatus, now: number): void {
    if (!status.deleted) return this.membership?.replica.applyStatus(status, now);
    this.leaveWorld();
    if (this.closed) return;
    if (status.moved_to && this.lastJoin) {
      const [, options] = this.lastJoin;
      this.lastJoin = [status.moved_to, { ...options, view: { ...options.view, body: undefined } }];
    }
    if (status.replaced || status.moved_to) this.rejoin();
    else this.strand(new RefusedError("the world was deleted"));
  }

  private strand(error: RefusedError): void {
    this.lastJoin = undefined;
    this.emit("stranded", error);
  }

  private settle(request: number, payload: Received.Payload): void {
    const pending = this.pendingRequests.get(request);
    this.pendingRequests.delete(request);
    if (payload.type === "command_result" && payload.error) pending?.reject(new RefusedError(payload.error));
    else pending?.resolve(payload);
  }

  private enterWorld(request: number, joined: Answer<"joined">, bytes: Uint8Array, now: number): void {
    this.leaveWorld();
    if (this.closed) return;
    const replica = new ReplicaUpdater(joined, now, this.welcome!.version);
    this.membership = { request, replica, completeJoin: () => this.settle(request, joined) };
    this.attached?.enter(replica, this.pendingRequests.get(request)?.bytes ?? new Uint8Array());
    this.attached?.receive(bytes, now);
  }

  private completeJoinIfReady(): void {
    const { membership } = this;
    if (!membership?.completeJoin || !membership.replica.complete) return;
    membership.completeJoin();
    membership.completeJoin = undefined;
    this.emit("joined", membership.replica);
  }

  private get closed(): boolean {
    return this.status.state === "closed";
  }

  /** Emits the world's remaining events, so a listener may have closed the client by the time this returns. */
  private leaveWorld(): void {
    const { membership } = this;
    this.stopInput();
    this.membership = undefined;
    membership?.replica.end();
    this.attached?.leave();
    if (!membership) return;
    if (!membership.completeJoin) return this.emit("left", membership.replica);
    const error = new RefusedError("the world was left before all of its bodies had arrived");
    this.pendingRequests.get(membership.request)?.reject(error);
    this.pendingRequests.delete(membership.request);
  }

  private rejoin(): void {
    this.rejoinDeferred = this.pendingSwitches > 0;
    if (this.rejoinDeferred || !this.lastJoin || this.membership || !this.connection.session?.welcome) return;
    const attempt = ++this.rejoinAttempts;
    this.sendJoin(...this.lastJoin).catch((error: unknown) => {
      const superseded = attempt !== this.rejoinAttempts || this.rejoinDeferred || !this.lastJoin || this.membership;
      if (error instanceof RefusedError && !superseded) this.strand(error);
    });
  }

  private forgetSession(error: Error): void {
    for (const pending of this.pendingRequests.values()) pending.reject(error);
    this.pendingRequests.clear();
    this.leaveWorld();
  }
}
