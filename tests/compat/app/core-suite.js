// The core tests, for any engine.

import { fetchStream, JsonParseStream, parse, parsePartial } from "json-sluice";
import { caseTests, runTests } from "./case-suite.js";
import { assertSame } from "./support/cases.js";
import { compareIterators } from "./support/iterator-scripts.js";
import { collect, settle } from "./support/streams.js";

const text = async (url) => (await fetch(url)).text();

function fetchTests(server) {
  return {
    async "a large log equals JSON.parse"() {
      const lines = (await text(`${server}/log`)).trimEnd().split("\n");
      const values = await collect(parse(fetch(`${server}/log`)));
      assertSame(values.length, lines.length);
      for (const [index, line] of lines.entries()) assertSame(values[index], JSON.parse(line), `line ${index + 1}`);
    },
    async "a response and its clone, read at once, are both whole"() {
      const response = await fetch(`${server}/log`);
      const [lines, ...read] = await Promise.all([
        response.clone().text(),
        ...[response.clone(), response].map((source) => collect(parse(source))),
      ]);
      for (const values of read) assertSame(`${values.map((value) => JSON.stringify(value)).join("\n")}\n`, lines);
    },
    async "for await over a pipe gives what parse does for a URL"() {
      const values = [];
      for await (const value of (await fetch(`${server}/log`)).body.pipeThrough(new JsonParseStream()))
        values.push(value);
      assertSame(values, await collect(parse(new URL(`${server}/log`))));
    },
    async "the pipe's iterator does what the platform's own does"() {
      for (let seed = 0; seed < 100; seed++) await compareIterators(seed);
    },
    async "a partial value ends whole"() {
      const states = await collect(parsePartial(fetch(`${server}/array`)));
      assertSame(states.at(-1).value, JSON.parse(await text(`${server}/array`)));
    },
    async "a failing status is an http error"() {
      const { error } = await settle(parse(fetch(`${server}/busy`)));
      assertSame([error.code, error.status, error.body], ["http", 429, { error: "busy" }]);
    },
    async "a stream resumes after its last whole event"() {
      assertSame(await collect(fetchStream(`${server}/resume`, { reconnect: { delay: 1 } })), [1, 2]);
    },
    async "a silent server times out after its values"() {
      const { values, error } = await settle(parse(fetch(`${server}/live`), { idleTimeout: 2000 }));
      assertSame([values.length, error.code], [1, "timeout"]);
    },
    async "a timer ends a source that never waits"() {
      // Bounded, so that a reader that never yields fails the test rather than hanging it.
      const chunks = Array(20_000).fill('{"n":1}\n'.repeat(1000));
      const controller = new AbortController();
      setTimeout(() => controller.abort("timer"), 1);
      const { error } = await settle(parse(chunks, { signal: controller.signal, batch: true }));
      assertSame(error, "timer");
    },
    async "an abort throws its reason"() {
      const controller = new AbortController();
      const values = parse(fetch(`${server}/live`), { signal: controller.signal });
      await values.next();
      controller.abort("enough");
      assertSame((await settle(values)).error, "enough");
    },
  };
}

export async function runCoreSuite(server) {
  const cases = caseTests(JSON.parse(await text(`${server}/cases.json`)));
  return runTests([...Object.entries(fetchTests(server)), ...cases]);
}
