// `json-sluice/worker` with no bundler and no import map.

import { exerciseWorker } from "./exercise-worker.js";
import * as offThread from "./node_modules/json-sluice/dist/worker.js";
import { report } from "./report.js";

report(async (server) => {
  const outcome = await exerciseWorker(offThread, server);
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  return { ...outcome, loadedFallback: loaded.some((name) => name.includes("fallback")) };
});
