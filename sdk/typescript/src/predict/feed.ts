import { attach, type AttachedPredictor, type ClientLink } from "../attachment.js";
import type { Client } from "../client.js";
import { flushIntervalMs, type Input } from "../input.js";
import type { ReplicaUpdater } from "../replica.js";
import type { Frame } from "./frame.js";
import type { PredictionModule } from "./module.js";

/** How much of a world's stream is kept for a module that is still loading. */
const maxBacklogBytes = 32 << 20;
/** When no frame has been drawn for this long, a timer sends the input. */
const framelessMs = 50;

type Arrival = [message: Uint8Array, now?: number];

/** Feeds the module with a client's messages and input, sends what it returns, and survives its failure. */
export class ModuleFeed implements AttachedPredictor {
  world?: ReplicaUpdater;
  private readonly link: ClientLink;
  private module?: PredictionModule;
  /** Why there will be no module. */
  private failure = "";
  /** Why the module lacks some of the present world's messages. */
  private worldProblem = "";
  private backlog: Arrival[] = [];
  private backlogBytes = 0;
  private timer?: ReturnType<typeof setInterval>;
  private time = 0;
  private lastFrame = -Infinity;

  constructor(
    private readonly client: Client,
    private readonly entered: (world: ReplicaUpdater) => void,
  ) {
    this.link = client[attach](this);
    if (!this.link.missed) return;
    this.worldProblem = "the predictor was made after the client had joined this world";
    entered((this.world = this.link.missed));
  }

  /** Whether the module has all of the present world's messages. */
  get running(): boolean {
    return this.module !== undefined && this.worldProblem === "";
  }

  get problem(): string {
    const cause = this.failure || this.worldProblem;
    return cause && `nothing is predicted, as ${cause}`;
  }

  /** Hands the module what has come while it was loading, and then the input. */
  start(module: PredictionModule): void {
    if (this.failure) return;
    this.module = module;
    for (const [message, now] of this.takeBacklog()) this.receive(message, now);
    this.link.repeatInput();
  }

  /** Gives the module up for good, and the input back to the client. */
  fail(cause: string): void {
    if (this.failure) return;
    this.failure = cause;
    this.module = undefined;
    this.takeBacklog();
    this.stopInput();
    this.link.repeatInput();
  }

  close(): void {
    this.fail("the predictor is closed");
    this.link.detach();
    this.world = undefined;
  }

  /** Undefined unless the module is running. */
  update(now: number, radius: number): Frame | undefined {
    this.lastFrame = performance.now();
    this.call((module) => module.setRadius(radius));
    this.advance(now);
    return this.call((module) => module.update());
  }

  enter(world: ReplicaUpdater, request: Uint8Array): void {
    this.entered((this.world = world));
    this.receive(request);
  }

  receive(message: Uint8Array, now?: number): void {
    if (this.failure || this.worldProblem) return;
    if (this.module) return this.call((module) => module.take(message, now));
    this.backlog.push([message, now]);
    if ((this.backlogBytes += message.length) <= maxBacklogBytes) return;
    this.takeBacklog();
    this.worldProblem = `over ${maxBacklogBytes >> 20} MiB of this world came before the WebAssembly module had loaded`;
  }

  leave(): void {
    this.world = undefined;
    this.worldProblem = "";
    this.takeBacklog();
    this.call((module) => module.leave());
  }

  setInput(input: Input): boolean {
    this.call((module) => module.setInput(input));
    if (!this.running) return false;
    // Advancing between frames would put the prediction's clock ahead of the next frame's time.
    this.timer ??= setInterval(() => {
      if (performance.now() - this.lastFrame > framelessMs) this.advance(performance.now());
    }, flushIntervalMs);
    return true;
  }

  stopInput(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.call((module) => module.stopInput());
  }

  private advance(now: number): void {
    const { roundTrip, status } = this.client;
    this.time = Math.max(this.time, now);
    const inputs = this.call((module) => module.advance(roundTrip, status.state === "connected", this.time));
    if (inputs) this.link.send(inputs);
  }

  private call<Result>(work: (module: PredictionModule) => Result): Result | undefined {
    try {
      return this.running ? work(this.module!) : undefined;
    } catch (error) {
      this.fail(`the WebAssembly module has failed: ${String(error)}`);
      return undefined;
    }
  }

  private takeBacklog(): Arrival[] {
    this.backlogBytes = 0;
    return this.backlog.splice(0);
  }
}
