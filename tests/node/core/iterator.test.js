// The async iterator of JsonParseStream's readable. streams.test.js holds it to the guarantees of `parse` too.

import { JsonParseStream } from "json-sluice";
import { afterEach, expect, test, vi } from "vitest";
import { compareIterators } from "../../support/iterator-scripts.js";
import { streamOf } from "../../support/streams.js";

const NUMBERS = Array.from({ length: 1000 }, (_, n) => n);
const numbers = () => streamOf([`${NUMBERS.join("\n")}\n`]).pipeThrough(new JsonParseStream({ yieldEvery: Infinity }));

afterEach(() => vi.restoreAllMocks());

test("it does what the platform's own does, on the same scripts", async () => {
  for (let seed = 0; seed < 400; seed++) await compareIterators(seed);
});

test("values at hand do not pass through the stream", async () => {
  const enqueue = vi.spyOn(ReadableStreamDefaultController.prototype, "enqueue");
  const values = [];
  for await (const value of numbers()) values.push(value);
  expect(values).toEqual(NUMBERS);
  expect(enqueue.mock.calls.length).toBeLessThan(10);
});

test("a reader, the iterator and pipeTo can take turns, and nothing is lost or repeated", async () => {
  const readable = numbers();
  const values = [];
  while (values.length < 900) {
    const reader = readable.getReader();
    values.push((await reader.read()).value);
    reader.releaseLock();
    for await (const value of readable.values({ preventCancel: true })) if (values.push(value) % 50 === 0) break;
  }
  await readable.pipeTo(new WritableStream({ write: (value) => void values.push(value) }));
  expect(values).toEqual(NUMBERS);
});

test("it inherits what the platform's iterators do, and adds no key to the stream", () => {
  const inherited = Object.getPrototypeOf(Object.getPrototypeOf(new ReadableStream().values()));
  const { readable } = new JsonParseStream();
  expect(Object.getPrototypeOf(readable.values())).toBe(inherited);
  expect(Object.keys(readable)).toEqual(Object.keys(new ReadableStream()));
});
