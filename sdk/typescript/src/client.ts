import { Emitter } from "./emitter.js";
import { RefusedError } from "./errors.js";
import { InputSender, type Input } from "./input.js";
import { Line, type LineOptions, type Status } from "./line.js";
import { Follower, type Replica } from "./replica.js";
import type { Received, Sent } from "./wire/messages.js";

export type ClientOptions = LineOptions;
/** States come packed unless `packed` is false. */
export type JoinOptions = Omit<Sent.JoinWorld, "name">;

export type ClientEvents = {
  status: [status: Status];
  /** A new replica is whole: after join(), and after the client has joined again by itself. */
  joined: [world: Replica];
  /** From its world's rules. The replica already holds the bodies, labels and values that came before it. */
  message: [message: Received.Custom];
  /** Its world was deleted, or could not be joined again after reconnecting. */
  stranded: [error: RefusedError];
};

type Answer<Type> = Extract<Received.Payload, { type: Type }>;

interface Waiter {
  resolve(answer: Received.Payload): void;
  reject(error: Error): void;
}

/**
 * A connection to a Tumble server over WebSocket. Each request's promise fails with a RefusedError if the server
 * refuses it, a ConnectionError if no answer can come, or a TypeError if it cannot be written.
 */
export class Client extends Emitter<ClientEvents> {
  private readonly line: Line;
  private readonly waiters = new Map<number, Waiter>();
  private lastRequest = 0;
  private stay?: { request: number; follower: Follower; arrival?: () => void; input?: InputSender };
  /** The join to make again in a new session. */
  private wanted?: [string, JoinOptions];
  private joinsAgain = 0;
  private welcome?: Received.Welcome;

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

  /** Starts connecting, and tells how it goes by "status". */
  constructor(url: string, options: ClientOptions = {}) {
    super();
    this.line = new Line(url, options, {
      statusChanged: (status) => {
        this.welcome = this.line.session?.welcome ?? this.welcome;
        this.emit("status", status);
      },
      welcomed: () => this.joinAgain(),
      sessionEnded: (error) => this.forgetSession(error),
      take: (message, now) => this.take(message, now),
    });
  }

  get status(): Status {
    return this.line.status;
  }

  /** The `owner` of the bodies that it spawns. A resume keeps it, and a fresh start does not. */
  get player(): bigint {
    return this.welcome?.player ?? 0n;
  }

  get role(): Received.Role {
    return this.welcome?.role ?? "spectator";
  }

  /** Smoothed, in ms. */
  get roundTrip(): number {
    return this.line.roundTrip;
  }

  get bytesReceived(): number {
    return this.line.bytesReceived;
  }

  /** Undefined outside a world, and while one is arriving. */
  get world(): Replica | undefined {
    return this.stay?.arrival ? undefined : this.stay?.follower;
  }

  /** Leaves the present world for another, and resolves once every body in view has come. */
  async join(name = "main", options: JoinOptions = {}): Promise<Replica> {
    return await new Promise((resolve, reject) => {
      this.ask({ type: "join_world", name, packed: true, ...options }, {
        resolve: () => {
          this.wanted = [name, options];
          resolve(this.stay!.follower);
        },
        reject,
      });
    });
  }

  async leave(): Promise<void> {
    await new Promise((resolve, reject) => {
      this.ask({ type: "leave_world" }, {
        resolve: (answer) => {
          this.wanted = undefined;
          this.leaveWorld();
          resolve(answer);
        },
        reject,
      });
    });
  }

  /** The server's worlds, and the scenes of its gallery. */
  listWorlds(): Promise<Received.WorldList> {
    return this.request({ type: "list_worlds" }, "world_list");
  }

  /** Does not join it. */
  async createWorld(name: string, options: Omit<Sent.CreateWorld, "name"> = {}): Promise<void> {
    await this.request({ type: "create_world", name, ...options }, "command_result");
  }

  /** For admins. `ticks` is for "step". */
  controlWorld(name: string, action: Sent.WorldAction, ticks?: number): Promise<Received.CommandResult> {
    return this.request({ type: "control_world", name, action, ticks }, "command_result");
  }

  /** Takes a world that is a recording to that tick. Its clients join it again by themselves. */
  seek(name: string, tick: number): Promise<Received.CommandResult> {
    return this.request({ type: "control_world", name, action: "seek", tick }, "command_result");
  }

  async setView(view: Sent.View): Promise<void> {
    await this.request({ type: "view", ...view }, "command_result");
    if (this.wanted) this.wanted[1] = { ...this.wanted[1], view: { ...view, body: undefined } };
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

  /** To the world's rules. If they refuse it, the error has their reason. */
  async sendMessage(topic: string, data = ""): Promise<void> {
    await this.request({ type: "custom", topic, data }, "command_result");
  }

  /**
   * It holds until it is replaced or the world is left, but for `pressed` and `jump`, which act once. Outside a world
   * it does nothing.
   */
  setInput(input: Input): void {
    const { stay } = this;
    if (!stay) return;
    stay.input ??= new InputSender(stay.follower, {
      roundTrip: () => this.roundTrip,
      send: (body, frame) => {
        if (this.status.state !== "connected") return false;
        this.line.send({ payload: { type: "inputs", join: stay.request, body, frames: [frame] } });
        return true;
      },
    });
    stay.input.set(input);
  }

  /** Sends no more input. What was held lapses within half a second. */
  stopInput(): void {
    this.stay?.input?.stop();
    delete this.stay?.input;
  }

  /** Sends any request of the protocol, and resolves to its answer, which must be of that type. */
  async request<Type extends Received.Payload["type"]>(payload: Sent.Payload, type: Type): Promise<Answer<Type>> {
    const answer = await new Promise<Received.Payload>((resolve, reject) => this.ask(payload, { resolve, reject }));
    if (answer.type !== type) throw new TypeError(`${payload.type} was answered by ${answer.type}`);
    return answer as Answer<Type>;
  }

  /** Says goodbye. Requests that are still waiting fail. */
  close(): void {
    this.line.close();
  }

  private ask(payload: Sent.Payload, waiter: Waiter): void {
    const request = (this.lastRequest = (this.lastRequest % 0xffffffff) + 1);
    this.line.send({ request, payload });
    this.waiters.set(request, waiter);
  }

  private take({ request, payload }: Received.Message, now: number): void {
    if (payload?.type === "joined") this.enter(request, payload, now);
    else if (payload?.type === "changes") this.stay?.follower.takeChanges(payload, now);
    else if (payload?.type === "world_status") this.takeStatus(payload);
    else if (payload?.type === "custom") this.emit("message", { topic: payload.topic, data: payload.data });
    else if (payload?.type === "snapshot") {
      if (payload.join === this.stay?.request) this.stay.follower.takeSnapshot(payload, now);
    } else if (payload) this.answer(request, payload);
    this.arrive();
  }

  private takeStatus(status: Received.WorldStatus): void {
    if (!status.deleted) return this.stay?.follower.takeStatus(status);
    this.leaveWorld();
    if (status.replaced) this.joinAgain();
    else this.strand(new RefusedError("the world was deleted"));
  }

  private strand(error: RefusedError): void {
    this.wanted = undefined;
    this.emit("stranded", error);
  }

  private answer(request: number, payload: Received.Payload): void {
    const waiter = this.waiters.get(request);
    this.waiters.delete(request);
    if (payload.type === "command_result" && payload.error) waiter?.reject(new RefusedError(payload.error));
    else waiter?.resolve(payload);
  }

  private enter(request: number, joined: Answer<"joined">, now: number): void {
    this.leaveWorld();
    this.stay = { request, follower: new Follower(joined, now), arrival: () => this.answer(request, joined) };
  }

  private arrive(): void {
    const { stay } = this;
    if (!stay?.arrival || !stay.follower.whole) return;
    stay.arrival();
    stay.arrival = undefined;
    this.emit("joined", stay.follower);
  }

  private leaveWorld(): void {
    const { stay } = this;
    this.stopInput();
    this.stay = undefined;
    stay?.follower.tellEvents(Infinity);
    if (!stay?.arrival) return;
    this.waiters.get(stay.request)?.reject(new RefusedError("the world was left before it had all come"));
    this.waiters.delete(stay.request);
  }

  private joinAgain(): void {
    if (!this.wanted || this.line.status.state !== "connected") return;
    const attempt = ++this.joinsAgain;
    this.join(...this.wanted).catch((error: unknown) => {
      if (error instanceof RefusedError && attempt === this.joinsAgain) this.strand(error);
    });
  }

  private forgetSession(error: Error): void {
    for (const waiter of this.waiters.values()) waiter.reject(error);
    this.waiters.clear();
    this.leaveWorld();
  }
}
