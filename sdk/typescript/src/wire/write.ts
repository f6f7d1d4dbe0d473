import { Builder } from "flatbuffers";

import { footprint, scalars, type Field, type Layout, type Type } from "./layout.js";

type Fields = Record<string, unknown>;

function refuse(path: string, problem: string): never {
  throw new TypeError(`${path}: ${problem}`);
}

function numberOf<T>(entries: Record<number, T>, name: (entry: T) => string, wanted: unknown, path: string): number {
  const found = Object.entries(entries).find(([, entry]) => name(entry) === wanted);
  return found ? Number(found[0]) : refuse(path, `must be one of ${Object.values(entries).map(name).join(", ")}`);
}

function fieldsOf(value: unknown, path: string): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : refuse(path, "must be an object");
}

const servoKeys = ["target", "target_rotation", "stiffness", "damping", "axis"];

/** Spells out the short forms that scene files allow too. */
function expanded(table: string, fields: Fields): Fields {
  if (typeof fields.scale === "number") return { ...fields, scale: [fields.scale, fields.scale, fields.scale] };
  // A command with only the keys of release 0.1.0 keeps that release's meaning, in which what is left out is 0.
  if (table !== "SetMotor" || servoKeys.every((key) => fields[key] === undefined)) return fields;
  return {
    ...fields,
    ...(Array.isArray(fields.target) && { target: undefined, target_rotation: fields.target }),
    // The wire cannot leave these two out, so it has flags that stand for that.
    ...(fields.speed === undefined && { keep_speed: true }),
    ...(fields.max_force === undefined && { keep_max_force: true }),
  };
}

class Writer {
  readonly builder = new Builder(256);

  constructor(private readonly layout: Layout) {}

  table(name: string, value: unknown, path: string): number {
    const { fields } = this.layout[name] as { fields: Field[] };
    // What lies behind an offset must be written before the table starts.
    const slots: (() => void)[] = [];
    for (const [key, item] of Object.entries(expanded(name, fieldsOf(value, path)))) {
      if (item === undefined) continue;
      const where = `${path}.${key}`;
      const byName = typeof item === "string" ? fields.find((field) => field.name === `${key}_name`) : undefined;
      const field = byName ?? fields.find((field) => field.name === key) ?? refuse(where, "unknown key");
      slots.push(this.prepare(field, item, where));
    }
    this.builder.startObject(Math.max(-1, ...fields.map((field) => field.at)) + 1);
    for (const fill of slots) fill();
    return this.builder.endObject();
  }

  private prepare({ type, at }: Field, value: unknown, path: string): () => void {
    if (footprint(this.layout, type)) {
      return () => {
        this.inline(type as string, value, path);
        this.builder.slot(at);
      };
    }
    const definition = typeof type === "string" ? this.layout[type] : undefined;
    if (definition?.kind !== "union") {
      const offset = this.indirect(type, value, path);
      return () => this.builder.addFieldOffset(at, offset, 0);
    }
    const { type: tag, ...rest } = fieldsOf(value, path);
    const number = numberOf(definition.members, (member) => member.tag, tag, `${path}.type`);
    const offset = this.table(definition.members[number].table, rest, path);
    return () => {
      this.builder.addFieldInt8(at - 1, number, 0);
      this.builder.addFieldOffset(at, offset, 0);
    };
  }

  private indirect(type: Type, value: unknown, path: string): number {
    if (typeof type !== "string") return this.vector(type[0], value, path);
    if (type !== "string") return this.table(type, value, path);
    return typeof value === "string" ? this.builder.createString(value) : refuse(path, "must be a string");
  }

  private vector(type: string, value: unknown, path: string): number {
    if (type === "ubyte" && value instanceof Uint8Array) return this.builder.createByteVector(value);
    const items: unknown[] = Array.isArray(value) ? value : refuse(path, "must be an array");
    const place = footprint(this.layout, type);
    const offsets = place ? [] : items.map((item, i) => this.indirect(type, item, `${path}[${i}]`));
    this.builder.startVector(place?.size ?? 4, items.length, place?.align ?? 4);
    for (let i = items.length - 1; i >= 0; i--) {
      if (place) this.inline(type, items[i], `${path}[${i}]`);
      else this.builder.addOffset(offsets[i]);
    }
    return this.builder.endVector();
  }

  private inline(type: string, value: unknown, path: string): void {
    const { size, align } = footprint(this.layout, type)!;
    this.builder.prep(align, size);
    this.builder.pad(size);
    const bytes = this.builder.dataBuffer().bytes();
    this.store(new DataView(bytes.buffer), bytes.length - this.builder.offset(), type, value, path);
  }

  private store(view: DataView, at: number, type: string, value: unknown, path: string): void {
    const scalar = scalars[type];
    const definition = this.layout[type];
    if (scalar) {
      if (!scalar.types.includes(typeof value)) refuse(path, `must be a ${scalar.types[0]}`);
      scalar.set(view, at, value as number);
      const exact = type === "float" || type === "double" || Number(scalar.get(view, at)) === Number(value);
      if (!exact) refuse(path, `must be a whole number that fits a ${type}`);
    } else if (definition.kind === "enum") {
      this.store(view, at, definition.scalar, numberOf(definition.names, String, value, path), path);
    } else if (definition.kind === "struct") {
      const { fields, tuple } = definition;
      if (tuple && !(Array.isArray(value) && value.length === fields.length)) {
        refuse(path, `must be [${fields.map((field) => field.name).join(", ")}]`);
      }
      fields.forEach((field, i) => {
        const item = fieldsOf(value, path)[tuple ? i : field.name];
        this.store(view, at + field.at, field.type as string, item, `${path}.${field.name}`);
      });
    }
  }
}

/**
 * Writes a FlatBuffer. A string given for a field `x` goes to `x_name`, if there is one. Throws a TypeError that names
 * the field at fault.
 */
export function writeBuffer(layout: Layout, root: string, identifier: string, value: object): Uint8Array {
  const writer = new Writer(layout);
  writer.builder.finish(writer.table(root, value, root.toLowerCase()), identifier);
  return writer.builder.asUint8Array();
}
