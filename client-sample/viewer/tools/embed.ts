/**
 * Bundles the viewer, and writes its files as the C++ initialisers that server/net/static_files.cpp includes. The
 * arguments are the file to write and, if the build has them, the WebAssembly module and the third-party notices.
 */

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

const contentTypes: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

function stringView(bytes: Uint8Array): string {
  const text = Buffer.from(bytes)
    .toString("latin1")
    .replace(/[^ -~]|["\\?]/g, (letter) => `\\${letter.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `{"${text}", ${bytes.length}}`;
}

function initialiser({ path, contents }: { path: string; contents: Uint8Array }): string {
  const name = basename(path);
  const etag = `W/"${createHash("sha256").update(contents).digest("hex").slice(0, 16)}"`;
  const labels = [name === "index.html" ? "/" : `/${name}`, contentTypes[extname(name)], etag];
  const bodies = [contents, gzipSync(contents, { level: 9 })];
  return `{${[...labels.map((label) => JSON.stringify(label)), ...bodies.map(stringView)].join(",\n")}},\n`;
}

const [output, ...files] = process.argv.slice(2);
const bundles = buildSync({
  entryPoints: { viewer: "src/main.ts", style: "src/style.css" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  external: ["ws"],
  define: { SERVER_HAS_MODULE: String(files.some((path) => path.endsWith(".wasm"))) },
  banner: { js: "// For the third-party code in this file, see THIRD-PARTY-NOTICES.txt beside it." },
  outdir: "generated",
  write: false,
}).outputFiles;
const draco = ["draco_decoder.wasm", "draco_wasm_wrapper.js"].map((name) =>
  require.resolve(`three/examples/jsm/libs/draco/gltf/${name}`),
);
const paths = ["src/index.html", "src/icon.svg", ...draco, ...files];
const others = paths.map((path) => ({ path, contents: readFileSync(path) }));
writeFileSync(output, [...bundles, ...others].map(initialiser).join(""));
