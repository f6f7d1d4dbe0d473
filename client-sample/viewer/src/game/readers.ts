/** Checks parsed JSON against a form. A reader gives a typed value, or throws an error that names the key at fault. */

import type { Vec3 } from "tumble-client";

type Reader<Value> = (value: unknown, path: string) => Value;
export type Read<Some> = Some extends Reader<infer Value> ? Value : never;

function refuse(path: string, wanted: string, value: unknown): never {
  const found = value === undefined ? "but is missing" : `not ${JSON.stringify(value)}`;
  throw new TypeError(`${path}: must be ${wanted}, ${found}`);
}

export const text: Reader<string> = (value, path) => (typeof value === "string" ? value : refuse(path, "text", value));

export function matching(pattern: RegExp, wanted: string): Reader<string> {
  return (value, path) => (typeof value === "string" && pattern.test(value) ? value : refuse(path, wanted, value));
}

export const colour = matching(/^#[\da-f]{6}$/i, 'a colour such as "#ff8800"');

export function number(min: number, max: number): Reader<number> {
  return (value, path) =>
    typeof value === "number" && value >= min && value <= max ? value : refuse(path, `from ${min} to ${max}`, value);
}

export const vec3: Reader<Vec3> = (value, path) =>
  Array.isArray(value) && value.length === 3 && value.every(Number.isFinite)
    ? (value as Vec3)
    : refuse(path, "three numbers", value);

export function oneOf<const Choice extends string>(...choices: Choice[]): Reader<Choice> {
  return (value, path) => choices.find((one) => one === value) ?? refuse(path, `one of ${choices.join(", ")}`, value);
}

export function optional<Value>(read: Reader<Value>): Reader<Value | undefined>;
export function optional<Value>(read: Reader<Value>, otherwise: NoInfer<Value>): Reader<Value>;
export function optional<Value>(read: Reader<Value>, otherwise?: Value): Reader<Value | undefined> {
  return (value, path) => (value === undefined || value === null ? otherwise : read(value, path));
}

/** Lua writes an empty list as an empty object. */
export function list<Value>(read: Reader<Value>, most: number): Reader<Value[]> {
  return (value, path) => {
    if (JSON.stringify(value) === "{}") return [];
    if (!Array.isArray(value)) return refuse(path, "a list", value);
    if (value.length > most) return refuse(path, `a list of at most ${most}`, value.length);
    return value.map((item, i) => read(item, `${path}[${i}]`));
  };
}

function entriesOf(value: unknown, path: string): [string, unknown][] {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? Object.entries(value) : refuse(path, "an object", value);
}

/** An object with any keys. */
export function table<Value>(read: Reader<Value>): Reader<Map<string, Value>> {
  return (value, path) => new Map(entriesOf(value, path).map(([key, item]) => [key, read(item, `${path}.${key}`)]));
}

/** An object with only these keys. */
export function record<Form extends Record<string, Reader<unknown>>>(
  form: Form,
): Reader<{ [Key in keyof Form]: Read<Form[Key]> }> {
  return (value, path) => {
    const given = new Map(entriesOf(value, path));
    const unknown = [...given.keys()].find((key) => !Object.hasOwn(form, key));
    if (unknown !== undefined) {
      throw new TypeError(`${path}: unknown key "${unknown}"; the keys are ${Object.keys(form).join(", ")}`);
    }
    const entries = Object.entries(form).map(([key, read]) => [key, read(given.get(key), `${path}.${key}`)]);
    return Object.fromEntries(entries) as { [Key in keyof Form]: Read<Form[Key]> };
  };
}
