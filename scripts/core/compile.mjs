// From the crate to one wasm file, and a way to skip that when nothing has changed.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, root, run } from "../run.mjs";
import { compilers, TARGET, toolchain } from "../toolchain.mjs";

export const generated = join(root, "js", "generated");
export const staging = join(root, "target", "bindgen");

/** @param {string} folder */
const filesIn = (folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(rs|mjs)$/.test(name))
    .map((name) => join(folder, name))
    .sort();

/** @param {string} name */
const read = (name) => readFileSync(join(root, name), "utf8");

export const rustSources = () => filesIn("src").map(read);

/** The versions of the tools that decide what the same sources become. Cargo.lock has wasm-bindgen's. */
function toolVersions() {
  const packages = ["binaryen", "esbuild"].map((name) => JSON.parse(read(`node_modules/${name}/package.json`)).version);
  return [output("rustc", ["--version"], compilers()), ...packages].join();
}

/**
 * Calls `build` unless it has run on the same sources with the same tools.
 * @param {string} name
 * @param {() => void} build
 */
export function buildOnce(name, build) {
  const settings = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml", "scripts/build-wasm.mjs", "scripts/builders.mjs"];
  const hash = createHash("sha256")
    .update(process.env.WASM_NAMES ?? "")
    .update(toolVersions());
  for (const file of [...filesIn("src"), ...filesIn("scripts/core"), ...settings]) hash.update(file).update(read(file));
  const digest = hash.digest("hex");
  const stamp = join(generated, `${name}.sha256`);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  mkdirSync(generated, { recursive: true });
  build();
  writeFileSync(stamp, digest);
}

/**
 * Compiles the crate and runs wasm-bindgen on it. Returns the path of the wasm.
 * @param {{ name: string, feature: string, simd: boolean }} build
 */
export function compile({ name, feature, simd }) {
  // An empty list of flags outranks the one in .cargo/config.toml, which turns SIMD on.
  const env = { ...toolchain(), ...(simd ? {} : { CARGO_ENCODED_RUSTFLAGS: "" }) };
  const target = ["--target", TARGET, "--target-dir", join(root, "target"), "--crate-type", "cdylib"];
  const features = ["--no-default-features", "--features", feature];
  // Nothing recurses by the input's depth, so a quarter of the usual stack is ample.
  const stack = ["-C", "link-arg=-zstack-size=262144"];
  run("cargo", ["rustc", "--locked", "--release", ...target, ...features, "--", ...stack], env);
  const compiled = join(root, "target", TARGET, "release", "json_sluice.wasm");
  run("wasm-bindgen", [compiled, "--target", "web", "--out-name", "core", "--out-dir", join(staging, name)], env);
  return join(staging, name, "core_bg.wasm");
}
