// Every test that `npm test` runs: Rust, Rust in Chromium, the package in Node.js and in Chromium, the same on
// the JavaScript core, and its size.

import { findProgram } from "./programs.mjs";
import { run, runInstalled } from "./run.mjs";
import { TARGET, testToolchain } from "./toolchain.mjs";

findProgram("chromium");
const env = { ...testToolchain(), CHROMEDRIVER: findProgram("chromedriver") };

run("cargo", ["test", "--locked", "--features", "decoder"], env);
run("cargo", ["test", "--locked", "--target", TARGET, "--all-features"], env);
run(process.execPath, ["scripts/build.mjs"]);
runInstalled("vitest", ["run"]);
runInstalled("vitest", ["run", "--config", "tests/script-core/vitest.config.js"]);
runInstalled("playwright", ["test"]);
run(process.execPath, ["scripts/size.mjs"]);
