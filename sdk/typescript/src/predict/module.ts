import type { Input } from "../input.js";
import { readFrame, type Frame } from "./frame.js";

export interface PredictionOptions {
  /** The time in which what is left of a correction falls to 1/e. 0.1 by default. */
  smoothingSeconds?: number;
  /** A correction of more metres than this is shown at once, like a teleport. 2 by default. */
  snapDistance?: number;
  /** The most bodies that are simulated, the nearest first. Static ones do not count. 64 by default. */
  maxBodies?: number;
  /** Every moving body within this many metres of the driven one is predicted, and not only those that it touches. */
  radius?: number;
}

/** The package's predict.wasm: where to fetch it, its bytes, or its compiled form. */
export type ModuleSource = URL | string | BufferSource | WebAssembly.Module;

/** The functions of sdk/wasm/exports.cpp. */
interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  reserve(size: number): number;
  output(): number;
  start(smoothingSeconds?: number, snapDistance?: number, maxBodies?: number): void;
  set_radius(radius: number): void;
  take(fromServer: boolean, now: number): number;
  leave(): void;
  set_input(body: bigint, held: number, pressed: number, jump: number, ...moveAimAndAxes: number[]): void;
  stop_input(): void;
  advance(roundTrip: number, connected: boolean, now: number): number;
  update(): number;
  draw_tick(): number;
}

type NodeFiles = typeof import("node:fs/promises");

async function download(source: URL | string): Promise<BufferSource> {
  if (String(source).startsWith("file:")) {
    // A name in a variable keeps bundlers from looking for Node's library.
    const name = "node:fs/promises";
    const files = (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as NodeFiles;
    return new Uint8Array(await files.readFile(new URL(source)));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`${response.url} gave the status ${response.status}`);
  return response.arrayBuffer();
}

async function compile(source: ModuleSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  return WebAssembly.compile(typeof source === "string" || source instanceof URL ? await download(source) : source);
}

let packaged: Promise<WebAssembly.Module> | undefined;

/** The module beside this file is fetched and compiled once, unless that fails. Bundlers know this form of address. */
function compilePackaged(): Promise<WebAssembly.Module> {
  return (packaged ??= compile(new URL("./predict.wasm", import.meta.url)).catch((error: unknown) => {
    packaged = undefined;
    throw error;
  }));
}

/** One instance of the WebAssembly module, with its own memory. After an exception it is of no more use. */
export class PredictionModule {
  private constructor(private readonly exports: Exports) {}

  static async load(options: PredictionOptions, source?: ModuleSource): Promise<PredictionModule> {
    const instance = await WebAssembly.instantiate(await (source === undefined ? compilePackaged() : compile(source)));
    const exports = instance.exports as unknown as Exports;
    exports._initialize();
    exports.start(options.smoothingSeconds, options.snapDistance, options.maxBodies);
    return new PredictionModule(exports);
  }

  /** Takes a message of the server's, or without a time the client's JoinWorld. */
  take(message: Uint8Array, now?: number): void {
    this.bytesAt(this.exports.reserve(message.length), message.length).set(message);
    const error = this.output(this.exports.take(now !== undefined, now ?? 0));
    if (error.length > 0) throw new Error(new TextDecoder().decode(error));
  }

  setRadius(radius: number): void {
    this.exports.set_radius(radius);
  }

  leave(): void {
    this.exports.leave();
  }

  setInput({ body = 0n, held = 0, pressed = 0, jump = 0, move, aim, axes }: Input): void {
    const filled = (count: number, given?: (number | undefined)[]): number[] =>
      Array.from({ length: count }, (_, i) => given?.[i] ?? 0);
    const numbers = [...filled(3, move), ...filled(3, aim), ...filled(4, axes)];
    this.exports.set_input(BigInt(body), held, pressed, jump, ...numbers);
  }

  stopInput(): void {
    this.exports.stop_input();
  }

  /** Advances the clocks. Returns a message that must be sent, if one is due and the client is connected. */
  advance(roundTrip: number, connected: boolean, now: number): Uint8Array | undefined {
    const message = this.output(this.exports.advance(roundTrip, connected, now));
    return message.length > 0 ? message.slice() : undefined;
  }

  update(): Frame {
    return readFrame(this.output(this.exports.update()));
  }

  get drawTick(): number {
    return this.exports.draw_tick();
  }

  private output(size: number): Uint8Array {
    return this.bytesAt(this.exports.output(), size);
  }

  /** The view lasts until the module's memory next grows. Addresses come as signed numbers. */
  private bytesAt(address: number, size: number): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, size);
  }
}
