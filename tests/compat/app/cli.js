// For Node.js, Bun and Deno. It must end by itself: nothing of the package may keep a process alive.

import { readFileSync } from "node:fs";
import { argv } from "node:process";
import { openLog } from "json-sluice/log";
import * as offThread from "json-sluice/worker";
import { runCoreSuite } from "./core-suite.js";
import { run } from "./entry.js";
import { exerciseLog } from "./exercise-log.js";
import { exerciseWorker } from "./exercise-worker.js";
import { runSlim } from "./slim.js";

const server = argv[2];
const wasm = readFileSync(new URL(import.meta.resolve("json-sluice/core.wasm")));

const outcome = {
  page: await run(server),
  slim: await runSlim(wasm, server),
  log: await exerciseLog(openLog, server),
  offThread: await exerciseWorker(offThread, server),
  core: await runCoreSuite(server),
};
console.log(JSON.stringify(outcome));
