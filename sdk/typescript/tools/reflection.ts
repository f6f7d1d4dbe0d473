/** Compiles a schema with flatc, and reads the result: a FlatBuffer of FlatBuffers' own reflection.fbs. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

import type { Definition, Layout, Type } from "../src/wire/layout.js";
import { readBuffer } from "../src/wire/read.js";

/** The names of the types, indexed by the values of reflection.BaseType. */
export const baseTypes = (
  "none tag bool byte ubyte short ushort int uint long ulong float double string vector object union array"
).split(" ");

export interface SchemaType {
  base: number;
  element: number;
  /** An index into the schema's objects or enums, or -1 for any other type. */
  index: number;
}

interface Named {
  name: string;
  documentation: string[];
}

export interface SchemaField extends Named {
  type: SchemaType;
  id: number;
  offset: number;
  integer: bigint;
  real: number;
  deprecated: boolean;
  optional: boolean;
}

export interface SchemaObject extends Named {
  fields: SchemaField[];
  struct: boolean;
  align: number;
  size: number;
}

export interface SchemaEnum extends Named {
  values: { name: string; value: bigint; type?: SchemaType }[];
  union: boolean;
  underlying: SchemaType;
}

export interface Schema {
  objects: SchemaObject[];
  enums: SchemaEnum[];
}

function table(fields: Record<string, [id: number, type: Type, fallback?: number]>): Definition {
  const list = Object.entries(fields).map(([name, [at, type, fallback]]) => ({ name, at, type, fallback }));
  return { kind: "table", fields: list };
}

const reflection: Layout = {
  Type: table({ base: [0, "byte", 0], element: [1, "byte", 0], index: [2, "int", -1] }),
  Value: table({ name: [0, "string"], value: [1, "long", 0], type: [3, "Type"] }),
  Enum: table({
    name: [0, "string"],
    values: [1, ["Value"]],
    union: [2, "bool", 0],
    underlying: [3, "Type"],
    documentation: [5, ["string"]],
  }),
  Field: table({
    name: [0, "string"],
    type: [1, "Type"],
    id: [2, "ushort", 0],
    offset: [3, "ushort", 0],
    integer: [4, "long", 0],
    real: [5, "double", 0],
    deprecated: [6, "bool", 0],
    documentation: [10, ["string"]],
    optional: [11, "bool", 0],
  }),
  Object: table({
    name: [0, "string"],
    fields: [1, ["Field"]],
    struct: [2, "bool", 0],
    align: [3, "int", 0],
    size: [4, "int", 0],
    documentation: [6, ["string"]],
  }),
  Schema: table({ objects: [0, ["Object"]], enums: [1, ["Enum"]] }),
};

export function compileSchema(file: string): Schema {
  const folder = mkdtempSync(join(tmpdir(), "tumble-schema-"));
  try {
    const flags = ["--binary", "--schema", "--bfbs-comments", "-o", folder, file];
    execFileSync(process.env.FLATC ?? "flatc", flags, { stdio: "inherit" });
    return readBuffer(reflection, "Schema", readFileSync(join(folder, `${basename(file, ".fbs")}.bfbs`))) as Schema;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
