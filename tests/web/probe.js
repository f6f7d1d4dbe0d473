// Runs tapes in the WebAssembly build of the engine, in Node or in a page.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { projectFolder } from "../../sdk/typescript/tests/harness.js";

const built = process.env.TUMBLE_PROBE ?? join(projectFolder, "build/tests/web");

/** Runs the native probe, and gives the lines that it prints. */
export function native(...flags) {
  return execFileSync(join(built, "wasm_probe"), flags, { encoding: "utf8" }).trim().split("\n");
}

/**
 * Plays a tape, and gives each tick's hash and the size of the module's memory. With `ahead`, it also times a rollback
 * of that many ticks before each. It uses nothing from outside, so that a page can be sent its source.
 */
async function play({ module, tape, ahead }) {
  const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const { exports } = await WebAssembly.instantiate((globalThis.probe ??= await WebAssembly.compile(bytesOf(module))));
  exports._initialize();
  const bytes = bytesOf(tape);
  const address = exports.reserve(bytes.length);
  new Uint8Array(exports.memory.buffer).set(bytes, address);
  exports.open();
  const result = { hashes: [], memory: [], times: [] };
  while (exports.ticks_left() >= Math.max(ahead, 1)) {
    const start = performance.now();
    if (ahead > 0) exports.run_ahead(ahead);
    result.times.push(performance.now() - start);
    const hash = BigInt.asUintN(64, exports.step());
    if (hash === 0n) break;
    result.hashes.push(String(hash));
    result.memory.push(exports.memory.buffer.byteLength);
  }
  const error = new Uint8Array(exports.memory.buffer, exports.error());
  if (error[0] !== 0) throw new Error(new TextDecoder().decode(error.subarray(0, error.indexOf(0))));
  return result;
}

const haveTheModule = new WeakSet();

/** `page` is left out for Node. */
export function playTape(file, { page, ahead = 0 } = {}) {
  const first = !haveTheModule.has(page ?? globalThis);
  haveTheModule.add(page ?? globalThis);
  const module = first ? readFileSync(join(built, "probe.wasm"), "base64") : undefined;
  const job = { module, tape: readFileSync(file, "base64"), ahead };
  return page ? page.evaluate(play, job) : play(job);
}
