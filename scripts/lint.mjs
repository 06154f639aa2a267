// Formatting, lints and types. `npm run lint -- --fix` rewrites what it can.

import { run, runInstalled } from "./run.mjs";
import { compilers, TARGET } from "./toolchain.mjs";

const fix = process.argv.includes("--fix");
const env = compilers();
const clippy = (/** @type {string[]} */ args) =>
  run("cargo", ["clippy", "--locked", ...args, "--", "-D", "warnings"], env);
const FUZZ = ["--manifest-path", "fuzz/Cargo.toml"];
const TOOLS = ["--manifest-path", "tools/Cargo.toml"];
const USER_CRATE = ["--manifest-path", "tests/compat/crate/Cargo.toml"];

for (const workspace of [[], FUZZ, TOOLS, USER_CRATE]) {
  run("cargo", ["fmt", ...workspace, "--all", ...(fix ? [] : ["--check"])], env);
}
clippy(FUZZ);
clippy([...USER_CRATE, "--target", TARGET]);
clippy([...TOOLS, "--all-features"]);
clippy(["--all-targets", "--features", "decoder"]);
clippy(["--all-targets", "--all-features", "--target", TARGET]);
clippy(["--no-default-features", "--features", "bindings", "--target", TARGET]);
runInstalled("biome", ["check", "--error-on-warnings", ...(fix ? ["--write"] : [])]);
runInstalled("tsc", []);
