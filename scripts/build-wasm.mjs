// Builds the Rust core into js/generated: the wasm, the wasm again as text in a module, its types, the numbers that
// Rust and TypeScript share, and the pool of object builders.

import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildersSource } from "./builders.mjs";
import { buildOnce, compile, generated, rustSources } from "./core/compile.mjs";
import { pack } from "./core/pack.mjs";
import { sharedSource } from "./core/shared.mjs";
import { runInstalled } from "./run.mjs";

/**
 * Writes NAME.wasm and NAME-packed.ts, and returns the path of the exports' types.
 * @param {string} name
 * @param {string} feature
 */
function buildWasm(name, feature) {
  console.log(`Compiling the ${name} core to WebAssembly.`);
  const compiled = compile({ name, feature, simd: true });
  const wasm = join(generated, `${name}.wasm`);
  // Keeping names (-g) lets a profiler show them.
  const names = process.env.WASM_NAMES ? "-g" : "--strip-debug";
  // Rebuilding the control flow first, from a flat form, leaves fewer blocks.
  const reloop = ["--flatten", "--rereloop", "-Oz"];
  const passes = ["-Oz", "--converge", "--reorder-functions-by-name", "--strip-producers", "--strip-target-features"];
  // The alignment of a load or a store is only a hint, and hints that are all alike gzip to nothing.
  runInstalled("wasm-opt", [compiled, ...reloop, ...passes, "--dealign", names, "-o", wasm]);
  const packed = JSON.stringify(pack(readFileSync(wasm)));
  writeFileSync(join(generated, `${name}-packed.ts`), `export const packed: string[] = ${packed};\n`);
  return `${compiled}.d.ts`;
}

buildOnce("wasm", () => {
  writeFileSync(join(generated, "shared.ts"), sharedSource(rustSources()));
  writeFileSync(join(generated, "builders.ts"), buildersSource);
  // `parse` carries the small core, and `parseColumns` the next. The full one adds what logs need, and is also the
  // package's core.wasm.
  buildWasm("small", "bindings");
  buildWasm("columns", "column-bindings");
  copyFileSync(buildWasm("full", "log-bindings"), join(generated, "exports.d.ts"));
});
