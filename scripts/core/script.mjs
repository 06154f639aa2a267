// Compiles the core to JavaScript, as js/generated/core.js, for places where WebAssembly is off.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { patch } from "../patch.mjs";
import { root, runInstalled } from "../run.mjs";
import { buildOnce, compile, generated, staging } from "./compile.mjs";

const FEATURES = ["--enable-bulk-memory", "--enable-sign-ext", "--enable-nontrapping-float-to-int"];
/**
 * Binaryen would put every function that has one caller into that caller. V8 does not optimise a function as large as
 * that makes `run`, which then takes ten times as long.
 */
const INLINING = ["--one-caller-inline-max-function-size", "200"];

/**
 * wasm2js knows no table of JavaScript objects. wasm-bindgen adds one, with a function that starts it, though only
 * numbers cross. Both go when nothing but our own exports is kept.
 * @param {string} wasm
 */
function keepOwnExports(wasm) {
  const names = WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(wasm))).map(({ name }) => name);
  const own = names.filter((name) => !name.startsWith("__")).map((name) => ({ name, export: name, root: true }));
  const graph = join(staging, "roots.json");
  writeFileSync(graph, JSON.stringify(own));
  // It lists all that it removes, which is of no interest.
  execFileSync(join(root, "node_modules/.bin/wasm-metadce"), [wasm, "--graph-file", graph, "-o", wasm]);
}

/**
 * wasm2js writes a module that starts one instance as it is imported. This makes a function of it, so that importing
 * has no side effect and a spoiled instance can be replaced.
 * @param {string} module
 */
function asFactory(module) {
  const withoutExports = patch(module, /^export var .*$/gm, "", "The output of wasm2js");
  const body = patch(withoutExports, "var retasmFunc =", "var instance =", "The output of wasm2js");
  return `export function instantiate() {\n${body}\nreturn instance;\n}`;
}

export function buildScriptCore() {
  buildOnce("script", () => {
    console.log("Compiling the core to JavaScript.");
    const wasm = compile({ name: "scalar", feature: "log-bindings", simd: false });
    keepOwnExports(wasm);
    const lowering = ["--signext-lowering", "--llvm-nontrapping-fptoint-lowering"];
    runInstalled("wasm-opt", [wasm, ...FEATURES, "-Oz", ...INLINING, ...lowering, "--strip-debug", "-o", wasm]);
    const script = join(staging, "scalar.js");
    runInstalled("wasm2js", [wasm, ...FEATURES, "-O", ...INLINING, "-o", script]);
    const { code } = transformSync(asFactory(readFileSync(script, "utf8")), { minify: true, target: "es2020" });
    writeFileSync(join(generated, "core.js"), code);
  });
}
