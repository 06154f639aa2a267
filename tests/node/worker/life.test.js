// The life of the shared worker. Each test has the entry's modules, and so the worker, to itself.

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { collect, settle } from "../../support/streams.js";
import { scriptOf, ThreadWorker } from "./thread-worker.js";

let parse;
let workers;

const creating = (script) => () => workers[workers.push(new ThreadWorker(script)) - 1];
const stalled = () => new ReadableStream({ start: (controller) => controller.enqueue("1\n2\n") });

beforeEach(async () => {
  vi.resetModules();
  ({ parse } = await import("json-sluice/worker"));
  workers = [];
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
});

afterEach(() => {
  vi.useRealTimers();
  for (const worker of workers) worker.terminate();
});

test("streams share a worker, which starts at the first read and ends when idle", async () => {
  const streams = ["1", "2"].map((text) => parse(text, { createWorker: creating() }));
  expect(workers).toHaveLength(0);
  expect(await Promise.all(streams.map(collect))).toEqual([[1], [2]]);
  expect(workers).toHaveLength(1);
  vi.advanceTimersByTime(4900);
  expect(workers[0].hasEnded).toBe(false);
  vi.advanceTimersByTime(200);
  expect([workers[0].hasEnded, vi.getTimerCount()]).toEqual([true, 0]);
  expect(await collect(parse("3", { createWorker: creating() }))).toEqual([3]);
  expect(workers).toHaveLength(2);
});

test("a stream that is left while the worker starts does not keep it", async () => {
  const values = parse("1", { createWorker: creating() });
  values.next();
  await values.return();
  await collect(parse("2"));
  vi.advanceTimersByTime(5000);
  expect(workers[0].hasEnded).toBe(true);
});

test("a quiet stream keeps a worker that answers its pings", async () => {
  const values = parse(stalled(), { createWorker: creating() });
  await values.next();
  const [worker] = workers;
  for (let ping = 0; ping < 10; ping++) {
    const { length } = worker.messages;
    vi.advanceTimersByTime(3000);
    while (worker.messages.length === length) await new Promise(setImmediate);
  }
  expect(worker.hasEnded).toBe(false);
  await values.return();
});

test.each([
  ["throws", (worker) => worker.postMessage(null), "null"],
  ["is ended", (worker) => [worker.terminate(), vi.advanceTimersByTime(18_000)], "does not answer"],
])("a worker that %s fails every stream after its values, and the next gets a new one", async (_, kill, says) => {
  const cancel = vi.fn();
  const source = new ReadableStream({ start: (controller) => controller.enqueue("1\n2\n"), cancel });
  const streams = [source, stalled()].map((chunks) => parse(chunks, { createWorker: creating() }));
  for (const values of streams) await values.next();
  kill(workers[0]);
  for (const values of streams) {
    const error = { name: "StreamError", code: "worker", message: expect.stringContaining(says) };
    expect(await settle(values)).toMatchObject({ values: [2], error });
  }
  expect(cancel).toHaveBeenCalledOnce();
  expect(await collect(parse("3", { createWorker: creating() }))).toEqual([3]);
  expect(workers).toHaveLength(2);
});

test.each([
  ["there is no Worker", undefined, "Worker"],
  ["its script throws", "JSON.parse('{')", "JSON"],
  [
    "it has no WebAssembly",
    `(delete globalThis.WebAssembly, ${scriptOf("json-sluice-parse-worker.js")})`,
    "WebAssembly",
  ],
  ["its script is of another version", "self.postMessage({ protocol: 1 })", "of this version"],
])("the calling thread does the work, and says why, if %s", async (_, script, says) => {
  const onFallback = vi.fn();
  const options = { createWorker: script && creating(script), onFallback };
  expect([await collect(parse(["1\n"], options)), await collect(parse(new Blob(["2"]), options))]).toEqual([[1], [2]]);
  const reason = expect.objectContaining({ code: "worker", message: expect.stringContaining(says) });
  expect(onFallback.mock.calls).toEqual([[reason], [reason]]);
  expect(workers.map(({ hasEnded }) => hasEnded)).toEqual(script ? [true] : []);
  expect(vi.getTimerCount()).toBe(0);
});

test("what onFallback throws ends the stream", async () => {
  const onFallback = () => expect.fail("no");
  expect(await settle(parse("1", { onFallback }))).toMatchObject({ values: [], error: { message: "no" } });
});

test("a key crosses once in a stream", async () => {
  const text = Array.from({ length: 200_000 }, (_, n) => `{"rareKey":${n % 100},"more":"the sluice is open"}\n`);
  const values = await collect(parse(new Blob([text.join("")]), { where: { rareKey: 1 }, createWorker: creating() }));
  expect(values).toHaveLength(2000);
  const packs = workers[0].messages.flatMap(({ report }) => report?.parcel.items ?? []);
  expect(packs.flatMap(({ shapes }) => shapes.names).filter((name) => name === "rareKey")).toHaveLength(1);
  expect(packs.length).toBeGreaterThan(1);
});

test("an unknown or bad option is a TypeError at once", () => {
  expect(() => parse("1", { workers: 2 })).toThrow(/"workers" is unknown/);
  expect(() => parse("1", { createWorker: "/worker.js" })).toThrow(/"createWorker" must be a function/);
});
