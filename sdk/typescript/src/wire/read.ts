import { footprint, scalars, type Field, type Layout, type Type } from "./layout.js";

/** A text that starts with U+FEFF keeps it. */
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

class Reader {
  private readonly view: DataView;

  constructor(
    private readonly layout: Layout,
    private readonly bytes: Uint8Array,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  value(type: Type, at: number): unknown {
    if (typeof type !== "string") return this.vector(type[0], at);
    if (type === "string") return utf8.decode(this.vector("ubyte", at) as Uint8Array);
    const scalar = scalars[type];
    if (scalar) return scalar.get(this.view, at);
    const definition = this.layout[type];
    switch (definition.kind) {
      case "enum":
        return definition.names[this.value(definition.scalar, at) as number] ?? "unknown";
      case "table":
        return this.table(definition.fields, this.follow(at));
      case "struct": {
        if (definition.tuple) return definition.fields.map((field) => this.value(field.type, at + field.at));
        const record: Record<string, unknown> = {};
        for (const field of definition.fields) record[field.name] = this.value(field.type, at + field.at);
        return record;
      }
      case "union":
        throw new TypeError(`${type} is not in a table`);
    }
  }

  private follow(at: number): number {
    return at + this.view.getUint32(at, true);
  }

  private vector(item: string, at: number): unknown[] | Uint8Array {
    const start = this.follow(at) + 4;
    const length = this.view.getUint32(start - 4, true);
    const size = footprint(this.layout, item)?.size ?? 4;
    if (start + length * size > this.bytes.length) throw new RangeError("a vector runs past the end");
    if (item === "ubyte") return this.bytes.subarray(start, start + length);
    const items: unknown[] = [];
    for (let i = 0; i < length; i++) items.push(this.value(item, start + i * size));
    return items;
  }

  private table(fields: Field[], at: number): Record<string, unknown> {
    const vtable = at - this.view.getInt32(at, true);
    const vtableSize = this.view.getUint16(vtable, true);
    const offsetOf = (id: number): number =>
      4 + 2 * id < vtableSize ? this.view.getUint16(vtable + 4 + 2 * id, true) : 0;
    const record: Record<string, unknown> = {};
    for (const field of fields) {
      const offset = offsetOf(field.at);
      const definition = typeof field.type === "string" ? this.layout[field.type] : undefined;
      let value: unknown;
      if (offset === 0) {
        value = this.absent(field);
      } else if (definition?.kind === "union") {
        const member = definition.members[this.view.getUint8(at + offsetOf(field.at - 1))];
        value = member && { type: member.tag, ...(this.value(member.table, at + offset) as object) };
      } else {
        value = this.value(field.type, at + offset);
      }
      if (value !== undefined) record[field.name] = value;
    }
    return record;
  }

  private absent({ type, fallback }: Field): unknown {
    if (typeof type !== "string") return type[0] === "ubyte" ? new Uint8Array() : [];
    if (type === "string") return "";
    if (fallback === undefined) return undefined;
    if (type === "bool") return fallback !== 0;
    if (type === "long" || type === "ulong") return BigInt(fallback);
    const definition = this.layout[type];
    return definition?.kind === "enum" ? definition.names[fallback] : fallback;
  }
}

/** Reads a FlatBuffer. A union member that the layout lacks is left out. Throws if the bytes are malformed. */
export function readBuffer(layout: Layout, root: string, bytes: Uint8Array): unknown {
  return new Reader(layout, bytes).value(root, 0);
}
