import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/run.mjs";
import { compilers, TARGET } from "../../scripts/toolchain.mjs";
import { runIn } from "./commands.js";

test("a user's crate builds on another version of wasm-bindgen", async () => {
  const crate = join(import.meta.dirname, "crate");
  const built = join(root, "target", "compat-crate");
  const versionIn = (folder) =>
    /"wasm-bindgen"\nversion = "(.*)"/.exec(readFileSync(join(folder, "Cargo.lock"), "utf8"))[1];
  expect(versionIn(crate)).not.toBe(versionIn(root));

  await runIn(crate, "cargo", ["build", "--locked", "--target", TARGET, "--target-dir", built], {
    PATH: compilers().PATH,
  });
  const wasm = new WebAssembly.Module(readFileSync(join(built, TARGET, "debug/compat_crate.wasm")));
  expect(WebAssembly.Module.exports(wasm).map(({ name }) => name)).toEqual(
    expect.arrayContaining(["count_values", "values"]),
  );
});
