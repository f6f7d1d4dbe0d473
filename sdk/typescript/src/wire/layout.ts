/** A FlatBuffers schema as data, from which messages are read and written as plain objects. */

/** The name of a scalar or of a definition, "string", or a vector of one of them. */
export type Type = string | [string];

export interface Field {
  name: string;
  type: Type;
  /** Its id in a table, where a union's tag has the id before. Its offset in a struct. */
  at: number;
  /** A scalar's default value. Without one, an absent scalar stays undefined. */
  fallback?: number;
}

export type Definition =
  | { kind: "table"; fields: Field[] }
  /** A tuple, such as a vector or a quaternion, is an array of its fields. */
  | { kind: "struct"; fields: Field[]; size: number; align: number; tuple: boolean }
  | { kind: "enum"; scalar: string; names: Record<number, string> }
  | { kind: "union"; members: Record<number, { tag: string; table: string }> };

export type Layout = Record<string, Definition>;

interface Scalar {
  size: number;
  get(view: DataView, at: number): number | bigint | boolean;
  set(view: DataView, at: number, value: number | bigint | boolean): void;
  /** The JavaScript types of the values that set() accepts. */
  types: string[];
}

type Width = "Int8" | "Uint8" | "Int16" | "Uint16" | "Int32" | "Uint32" | "Float32" | "Float64";

function numeric(width: Width, size: number): Scalar {
  const getter = `get${width}` as const;
  const setter = `set${width}` as const;
  return {
    size,
    get: (view, at) => view[getter](at, true),
    set: (view, at, value) => view[setter](at, Number(value), true),
    types: ["number"],
  };
}

const ulong: Scalar = {
  size: 8,
  get: (view, at) => view.getBigUint64(at, true),
  set: (view, at, value) => view.setBigUint64(at, BigInt(value), true),
  types: ["bigint", "number"],
};

export const scalars: Partial<Record<string, Scalar>> = {
  bool: { ...numeric("Uint8", 1), get: (view, at) => view.getUint8(at) !== 0, types: ["boolean"] },
  byte: numeric("Int8", 1),
  ubyte: numeric("Uint8", 1),
  short: numeric("Int16", 2),
  ushort: numeric("Uint16", 2),
  int: numeric("Int32", 4),
  uint: numeric("Uint32", 4),
  long: { ...ulong, get: (view, at) => view.getBigInt64(at, true) },
  ulong,
  float: numeric("Float32", 4),
  double: numeric("Float64", 8),
  /** A ulong that stays far below 2^53. */
  tick: { ...ulong, get: (view, at) => view.getUint32(at, true) + view.getUint32(at + 4, true) * 2 ** 32 },
};

/** The size and alignment of a value that is stored inline, or undefined for one that is behind an offset. */
export function footprint(layout: Layout, type: Type): { size: number; align: number } | undefined {
  if (typeof type !== "string" || type === "string") return undefined;
  const size = scalars[type]?.size;
  if (size !== undefined) return { size, align: size };
  const definition = layout[type];
  if (definition.kind === "enum") return footprint(layout, definition.scalar);
  return definition.kind === "struct" ? definition : undefined;
}
