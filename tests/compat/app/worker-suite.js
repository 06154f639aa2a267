// The page on which each browser engine runs the tests of `json-sluice/worker`.

import { parse } from "json-sluice/worker";
import { runTests } from "./case-suite.js";
import { report } from "./report.js";
import { assertSame, readCases } from "./support/cases.js";
import { collect, settle } from "./support/streams.js";
import { onFallback, workerTests } from "./support/worker/suite.js";

/** Each leaves no worker running, so that the next starts its own. */
function lifeTests(server) {
  async function readAndKill(kill) {
    const worker = new Worker(new URL("./json-sluice-parse-worker.js", import.meta.url), { type: "module" });
    const values = parse(new URL(`${server}/worker/stalled`), { createWorker: () => worker, onFallback });
    await values.next();
    kill(worker);
    const outcome = await settle(values);
    assertSame([outcome.values, outcome.error?.code], [[2], "worker"]);
  }
  return {
    "a worker that throws is an error": () => readAndKill((worker) => worker.postMessage(null)),
    "a worker that is ended is an error": () => readAndKill((worker) => worker.terminate()),
    async "a missing script leaves the work to the page"() {
      const codes = [];
      const createWorker = () => new Worker("/missing.js", { type: "module" });
      const values = await collect(parse(["1\n"], { createWorker, onFallback: ({ code }) => codes.push(code) }));
      assertSame([values, codes], [[1], ["worker"]]);
    },
  };
}

report(async (server) => {
  const texts = await (await fetch(`${server}/cases.json`)).json();
  const cases = [texts.parse, texts.paths, texts.required].flatMap(readCases);
  return runTests([...Object.entries(lifeTests(server)), ...workerTests(server, cases, { onFallback })]);
});
