/**
 * Turns the protocol's schemas into generated/: their layout, and the types of messages as sent and as received.
 * flatc's own TypeScript has a class for each table and two fields for each union, where this has plain objects that
 * read like scene files.
 */

import { writeFileSync } from "node:fs";

import { scalars, type Definition, type Field, type Layout, type Type } from "../src/wire/layout.js";
import { baseTypes, compileSchema, type SchemaEnum, type SchemaField, type SchemaObject } from "./reflection.js";

const schema = compileSchema("../../protocol/schema/session.fbs");
const layout: Layout = {};
/** The schema's doc comments, keyed by "Table" and by "Table.field". */
const comments = new Map<string, string>();

const shortName = ({ name }: { name: string }): string => name.slice(name.lastIndexOf(".") + 1);
const snakeCase = (name: string): string => name.replace(/(?<=.)(?=[A-Z])/g, "_").toLowerCase();

function typeOf({ name, type }: SchemaField): Type {
  const vector = baseTypes[type.base] === "vector";
  let item = baseTypes[vector ? type.element : type.base];
  if (item === "object") item = shortName(schema.objects[type.index]);
  else if (type.index >= 0) item = shortName(schema.enums[type.index]);
  else if (item === "ulong" && /(^|_)tick$/.test(name)) item = "tick";
  return vector ? [item] : item;
}

function defineObject(object: SchemaObject): Definition {
  const fields = object.fields
    .filter((field) => !field.deprecated && baseTypes[field.type.base] !== "tag")
    .sort((a, b) => a.id - b.id)
    .map((field): Field => {
      comments.set(`${shortName(object)}.${field.name}`, field.documentation.join("").trim());
      const hasDefault = !object.struct && !field.optional && baseTypes[field.type.base] in scalars;
      const fallback = hasDefault ? field.real || Number(field.integer) : undefined;
      return { name: field.name, type: typeOf(field), at: object.struct ? field.offset : field.id, fallback };
    });
  if (!object.struct) return { kind: "table", fields };
  const tuple = fields.every((field) => field.type === fields[0].type);
  return { kind: "struct", fields, size: object.size, align: object.align, tuple };
}

function defineEnum({ union, values, underlying }: SchemaEnum): Definition {
  if (!union) {
    const names = Object.fromEntries(values.map(({ name, value }) => [Number(value), snakeCase(name)]));
    return { kind: "enum", scalar: baseTypes[underlying.base], names };
  }
  const members = values.slice(1).map(({ name, value, type }) => {
    return [Number(value), { tag: snakeCase(name), table: shortName(schema.objects[type!.index]) }] as const;
  });
  return { kind: "union", members: Object.fromEntries(members) };
}

function typeText(type: Type): string {
  if (typeof type !== "string") return type[0] === "ubyte" ? "Uint8Array" : `${typeText(type[0])}[]`;
  return type === "tick" ? "number" : (scalars[type]?.types[0] ?? type);
}

function commentText(key: string, indent: string): string {
  const comment = comments.get(key);
  return comment ? `${indent}/** ${comment.replaceAll("*/", "* /")} */\n` : "";
}

/** The other type that a sent field may have, which the writer turns into the schema's. */
function shortForm(key: string, field: Field): string {
  if (field.type === "Scale") return " | number";
  return key === "SetMotor.target" ? " | Quat" : "";
}

/** A hull's points are optional in the schema, but only a scene file can give a `file` in their place. */
function isRequired(key: string): boolean {
  return key === "Hull.points" || (comments.get(key) ?? "").includes("Required.");
}

function fieldText(owner: string, field: Field, siblings: Field[], sent: boolean): string {
  const key = `${owner}.${field.name}`;
  const filledIn = field.fallback !== undefined || field.type === "string" || Array.isArray(field.type);
  const present = layout[owner].kind === "struct" || isRequired(key) || (!sent && filledIn);
  const named = sent && siblings.some((sibling) => sibling.name === `${field.name}_name`);
  const type = typeText(field.type) + (named ? " | string" : "") + (sent ? shortForm(key, field) : "");
  return `${commentText(key, "  ")}  ${field.name}${present ? "" : "?"}: ${type};\n`;
}

function definitionText(name: string, definition: Definition, sent: boolean): string {
  if (definition.kind === "enum") {
    return [...Object.values(definition.names), ...(sent ? [] : ["unknown"])].map((word) => `"${word}"`).join(" | ");
  }
  if (definition.kind === "union") {
    return Object.values(definition.members)
      .map(({ tag, table }) => `\n  | ({ type: "${tag}" } & ${table})`)
      .join("");
  }
  const { fields } = definition;
  if (definition.kind === "struct" && definition.tuple) {
    return `[${fields.map((field) => `${field.name}: ${typeText(field.type)}`).join(", ")}]`;
  }
  return `{\n${fields.map((field) => fieldText(name, field, fields, sent)).join("")}}`;
}

function writeGenerated(file: string, text: string): void {
  writeFileSync(`generated/${file}`, `// Generated from the protocol's schemas.\n\n${text}\n`);
}

for (const entry of [...schema.objects, ...schema.enums]) {
  layout[shortName(entry)] = "fields" in entry ? defineObject(entry) : defineEnum(entry);
  comments.set(shortName(entry), entry.documentation.join("").trim());
}

writeGenerated(
  "layout.ts",
  `import type { Layout } from "../src/wire/layout.js";\n\nexport const layout: Layout = ${JSON.stringify(layout)};`,
);
for (const sent of [true, false]) {
  const types = Object.entries(layout).map(
    ([name, definition]) => `${commentText(name, "")}export type ${name} = ${definitionText(name, definition, sent)};`,
  );
  writeGenerated(sent ? "sent.ts" : "received.ts", types.join("\n\n"));
}
