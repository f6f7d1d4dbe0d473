import type { Received } from "./wire/messages.js";

/** What a driven body's control function keeps from one tick to the next. Lua's integer keys are here in decimal. */
export type Memory = ReadonlyMap<string, number | boolean>;

export const noMemory: Memory = new Map();

export function memoryOf(report?: Received.DriverReport): Memory {
  if (!report?.memory_keys) return noMemory;
  const { memory_keys: keys, memory_values: values, memory_kinds: kinds } = report;
  const names = keys.split("\n").slice(0, -1);
  return new Map(names.map((name, i) => [name, kinds[i] === "boolean" ? values[i] !== 0 : values[i]]));
}
