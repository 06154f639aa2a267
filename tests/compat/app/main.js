// The page that each bundler builds, with no configuration for the package.

import { openLog } from "json-sluice/log";
import * as offThread from "json-sluice/worker";
import { run } from "./entry.js";
import { exerciseLog } from "./exercise-log.js";
import { exerciseWorker } from "./exercise-worker.js";
import { ask, report } from "./report.js";

report(async (server) => ({
  page: await run(server),
  worker: await ask(new Worker(new URL("./own-worker.js", import.meta.url), { type: "module" }), server),
  log: await exerciseLog(openLog, server),
  offThread: await exerciseWorker(offThread, server),
}));
