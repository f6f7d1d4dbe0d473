// Prints what each entry point of tumble-client exports, and the public members of each export.
// Usage: node exports.mjs NODE_MODULES

import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const ts = createRequire(import.meta.url)(join(process.argv[2], "typescript"));
const folder = realpathSync(join(process.argv[2], "tumble-client"));
const entries = Object.entries(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).exports);
const typed = entries.filter(([, { types }]) => types).map(([entry, { types }]) => [entry, join(folder, types)]);
const options = { strict: true, module: ts.ModuleKind.NodeNext, lib: ["lib.es2022.d.ts"], types: [] };
const program = ts.createProgram(typed.map(([, file]) => file), options);
const checker = program.getTypeChecker();

function isPublic({ declarations = [] }) {
  const hidden = ts.ModifierFlags.NonPublicAccessibilityModifier;
  const own = (node) => node.getSourceFile().fileName.startsWith(folder);
  return declarations.some((node) => own(node) && !(ts.getCombinedModifierFlags(node) & hidden));
}

function* membersOf(symbol) {
  // The fields of the messages in a namespace come from the schemas, which have their own test.
  if (symbol.flags & ts.SymbolFlags.Module) yield* checker.getExportsOfModule(symbol).map(({ name }) => name);
  if (symbol.flags & ts.SymbolFlags.Class) {
    yield* checker.getTypeOfSymbol(symbol).getProperties().filter(isPublic).map(({ name }) => `${name} static`);
  }
  if (!(symbol.flags & ts.SymbolFlags.Type)) return;
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  for (const part of type.isUnion() ? type.types : [type]) {
    if (part.isStringLiteral()) yield `"${part.value}"`;
    else yield* part.getProperties().filter(isPublic).map(({ name }) => name);
  }
}

for (const [entry] of entries) console.log(`typescript ${entry}`);
for (const [entry, file] of typed) {
  for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    console.log(`typescript ${entry} ${exported.name}`);
    for (const member of membersOf(symbol)) console.log(`typescript ${entry} ${exported.name}.${member}`);
  }
}
