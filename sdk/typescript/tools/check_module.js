// Keeps a package from being made without its WebAssembly module, which CMake builds and copies here.

import { existsSync } from "node:fs";

if (!existsSync("dist/src/predict/predict.wasm")) {
  throw new Error("the package lacks predict.wasm: run `./dev build tumble_viewer` in the project's root first");
}
