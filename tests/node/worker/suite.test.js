import { readFileSync } from "node:fs";
import express from "express";
import { afterAll, describe, test } from "vitest";
import { readCases } from "../../support/cases.js";
import { listen } from "../../support/page.js";
import { workerRoutes } from "../../support/worker/routes.js";
import { onFallback, workerTests } from "../../support/worker/suite.js";
import { ThreadWorker } from "./thread-worker.js";

const load = (name) => readCases(readFileSync(new URL(`../../cases/${name}.ndjson`, import.meta.url), "utf8"));
const cases = ["parse", "paths", "required"].flatMap(load);

// The calling thread comes first, since streams share any worker that is running.
const places = [
  ["on the calling thread", {}],
  ["in a worker", { createWorker: () => new ThreadWorker(), onFallback }],
];

for (const [place, settings] of places) {
  const { url, close } = await listen(express().use(workerRoutes()));
  afterAll(close);
  describe(place, () => {
    test.each(workerTests(url, cases, settings))("%s", (_name, run) => run());
  });
}
