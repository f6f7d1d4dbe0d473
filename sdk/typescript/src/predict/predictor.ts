import type { Body, BodyState, DrawnWheel } from "../body.js";
import type { Client } from "../client.js";
import { noMemory, type Memory } from "../memory.js";
import type { Received } from "../wire/messages.js";
import { EventRelay, type PredictedEvent } from "./events.js";
import { ModuleFeed } from "./feed.js";
import { emptyFrame } from "./frame.js";
import { PredictionModule, type ModuleSource, type PredictionOptions } from "./module.js";

export interface PredictorOptions extends PredictionOptions {
  /** By default, the predict.wasm beside this package's code. */
  module?: ModuleSource;
}

/** A wheel rolls on by no more than this between two frames. */
const maxRollSeconds = 0.1;

/**
 * Runs the body that a client's input drives, and what it touches, ahead of the server. The work is done by the C++
 * predictor, compiled to WebAssembly.
 */
export class Predictor {
  /** Resolves when the module has loaded, or has failed to and `problem` says so. Nothing needs to wait for it. */
  readonly ready: Promise<void>;
  private readonly relay: EventRelay = new EventRelay(() => this.feed.running);
  private readonly feed: ModuleFeed;
  private frame = emptyFrame;
  private found: readonly PredictedEvent[] = [];
  private wheels = new Map<bigint, DrawnWheel[]>();
  private lastUpdate = 0;
  private radius: number;

  /** Make it before joining. The client then joins with `predict`, and plays unpredicted until the module is there. */
  constructor(client: Client, { module, ...options }: PredictorOptions = {}) {
    for (const [name, value] of Object.entries(options)) {
      if (!["smoothingSeconds", "snapDistance", "maxBodies", "radius"].includes(name)) {
        throw new TypeError(`${name}: is not an option of a predictor`);
      }
      if (value !== undefined) checkOption(name, value);
    }
    this.radius = options.radius ?? 0;
    this.feed = new ModuleFeed(client, (world) => this.relay.watch(world));
    this.ready = PredictionModule.load(options, module).then(
      (loaded) => this.feed.start(loaded),
      (error: unknown) => this.feed.fail(`the WebAssembly module did not load: ${String(error)}`),
    );
  }

  /**
   * Call it once a frame, after setting the input, in place of the replica's interpolate(). It sets `drawn` and
   * `drawnWheels` of every body, predicted or not. Returns whether there is anything new to draw.
   */
  update(now = performance.now()): boolean {
    const before = this.frame;
    this.frame = this.feed.update(now, this.radius) ?? emptyFrame;
    const { world } = this.feed;
    for (const id of before.bodies.keys()) if (!this.frame.bodies.has(id)) world?.redraw(id);
    const interpolated = world?.interpolate(now) ?? false;
    this.drawPredicted(Math.min(Math.max(now - this.lastUpdate, 0) / 1000, maxRollSeconds));
    this.lastUpdate = now;
    this.found = this.relay.take(this.frame.events);
    const moved = [...this.frame.bodies].some(([id, { state }]) => differ(state, before.bodies.get(id)?.state));
    return interpolated || moved;
  }

  /** Changes the option `radius`, for a game that learns it from its world. */
  setRadius(radius: number): void {
    checkOption("radius", radius);
    this.radius = radius;
  }

  /** What to draw of any body: its predicted state if it has one, and else its newest with the interpolated pose. */
  state(body: Body): BodyState {
    const { position, rotation } = body.drawn;
    return this.frame.bodies.get(body.id)?.state ?? { ...body.state, position: [...position], rotation: [...rotation] };
  }

  /** What to draw of a vehicle's wheels and engine. Undefined unless the body is a vehicle. */
  vehicle(body: Body): Received.VehicleState | undefined {
    const { vehicle } = this.state(body);
    return vehicle && { ...vehicle, wheels: [...body.drawnWheels] };
  }

  /** Whether state() is ahead of the snapshots for that body. */
  predicts(body: Body | bigint): boolean {
    return this.frame.bodies.has(idOf(body));
  }

  /** How many metres reconciliation moved a predicted body, before smoothing, if the last update reconciled. */
  correction(body: Body | bigint): number | undefined {
    return this.frame.bodies.get(idOf(body))?.correction;
  }

  /** The driven body. Undefined while there is none that can be predicted. */
  get body(): Body | undefined {
    return this.feed.world?.bodies.get(this.frame.body);
  }

  /** The driven body's predicted memory. While it is not predicted, this is the replica's `memory`. */
  get memory(): Memory {
    return this.body ? this.frame.memory : (this.feed.world?.memory ?? noMemory);
  }

  /**
   * The events of the last update(). They include all that the replica emits as `event` and `control_event`, so a game
   * that reads them here should not listen for those too.
   */
  get events(): readonly PredictedEvent[] {
    return this.found;
  }

  /**
   * Why nothing is predicted, that the control script failed on this client, or that the server has another engine
   * version. Empty if none of these holds, however often bodies are corrected.
   */
  get problem(): string {
    return this.feed.problem || this.frame.problem;
  }

  /** Frees the module. The client plays on without prediction, and may be given another predictor. */
  close(): void {
    for (const id of this.frame.bodies.keys()) this.feed.world?.redraw(id);
    this.frame = emptyFrame;
    this.feed.close();
    this.relay.watch(undefined);
  }

  private drawPredicted(seconds: number): void {
    const before = this.wheels;
    this.wheels = new Map();
    for (const [id, { state }] of this.frame.bodies) {
      const body = this.feed.world?.bodies.get(id);
      if (!body) continue;
      Object.assign(body.drawn.position, state.position);
      Object.assign(body.drawn.rotation, state.rotation);
      if (!state.vehicle) continue;
      const last = before.get(id) ?? body.drawnWheels;
      const drawnWheels = state.vehicle.wheels.map((wheel, i) => {
        return { ...wheel, angle: ((last.at(i)?.angle ?? 0) + wheel.spin * seconds) % (2 * Math.PI) };
      });
      this.wheels.set(id, drawnWheels);
      Object.assign(body, { drawnWheels });
    }
  }
}

function checkOption(name: string, value: unknown): void {
  if (!(typeof value === "number" && value >= 0)) throw new TypeError(`${name}: must be a number, and at least 0`);
}

function idOf(body: Body | bigint): bigint {
  return typeof body === "bigint" ? body : body.id;
}

/** Whether a body would be drawn differently. */
function differ(state: BodyState, before?: BodyState): boolean {
  if (!before || (state.vehicle && !state.asleep)) return true;
  const moved = (key: "position" | "rotation"): boolean => state[key].some((value, i) => value !== before[key][i]);
  return moved("position") || moved("rotation");
}
