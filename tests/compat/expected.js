// What the app must report, wherever it runs.

import { expect } from "vitest";

export const LOG_LINES = 50_000;
export const logLine = (id) => ({ id, level: id % 10 ? "info" : "error", text: `café "${id}"`, ms: id / 7 });

/** From app/exercise.js. */
export const EXERCISED = {
  live: [{ text: "naïve 🦀" }, [1.5, null]],
  roundTrip: [
    { name: "Zoë", id: "9007199254740993" },
    { name: "🦀", id: 2 },
  ],
  chat: { text: "Héllo", code: "truncated", isStreamError: true },
  rpc: ["ready"],
};

/** From app/exercise-log.js. */
export const LOG = { count: LOG_LINES, errors: LOG_LINES / 10, lastError: logLine(LOG_LINES - 10) };
export const LOG_IN_WORKERS = { ...LOG, workersAnswered: true };

/** From app/exercise-worker.js. */
export const OFF_THREAD = {
  errors: LOG_LINES / 10,
  idSum: (LOG_LINES * (LOG_LINES - 1)) / 2,
  fromBlob: ["é"],
  inWorker: true,
};
export const ON_THREAD = { ...OFF_THREAD, inWorker: false };

/** From app/core-suite.js. */
export const CORE_PASSED = { ran: expect.toSatisfy((count) => count > 100), failures: [] };
