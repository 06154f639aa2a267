// `yieldEvery`, and the spacing of partial states. The clock is the test's own, so nothing here depends on speed.

import { fetchStream, JsonParseStream, parse, parsePartial } from "json-sluice";
import { Log } from "json-sluice/log";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { collect, split, streamOf } from "../../support/streams.js";
import { manualSource, settled } from "./support/sources.js";

let now = 0;
/** What each reading of the clock adds to it. */
let tick = 0;

beforeEach(() => {
  [now, tick] = [0, 0];
  vi.spyOn(performance, "now").mockImplementation(() => {
    now += tick;
    return now;
  });
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

const READERS = {
  parse,
  JsonParseStream: (text, options) => streamOf([text]).pipeThrough(new JsonParseStream(options)),
  fetchStream: (text, options) => fetchStream("/", { fetch: async () => new Response(text), ...options }),
};

/** Reads values that each take a millisecond, and returns the most that came in one turn of the event loop. */
async function longestStretch(values) {
  let [stretch, longest] = [0, 0];
  let turn = setImmediate(function onTurn() {
    stretch = 0;
    turn = setImmediate(onTurn);
  });
  for await (const _ of values) {
    now++;
    longest = Math.max(longest, ++stretch);
  }
  clearImmediate(turn);
  return longest;
}

describe.each(Object.keys(READERS))("%s", (name) => {
  const read = (options) => READERS[name]("1\n".repeat(500), options);

  test("lets the event loop turn, counting the consumer's time", async () => {
    expect(await longestStretch(read())).toBeLessThan(25);
  });

  test("works for as long as yieldEvery says", async () => {
    const longest = await longestStretch(read({ yieldEvery: 100 }));
    expect(longest).toBeGreaterThan(90);
    expect(longest).toBeLessThan(250);
    expect(await longestStretch(read({ yieldEvery: Infinity }))).toBe(500);
  });

  test("pauses without messages on Bun, where they let no timer run", async () => {
    vi.stubGlobal("Bun", {});
    vi.stubGlobal("MessageChannel", vi.fn());
    expect(await longestStretch(read())).toBeLessThan(30);
    expect(MessageChannel).not.toHaveBeenCalled();
  });

  test("still pauses where a MessageChannel throws", async () => {
    vi.stubGlobal("MessageChannel", function refuse() {
      throw new Error("It is not supported.");
    });
    tick = 3;
    const onTimer = vi.fn();
    setTimeout(onTimer);
    expect(await collect(read())).toHaveLength(500);
    expect(onTimer).toHaveBeenCalled();
  });

  test.each([true, false])("does not hang under fake timers (MessageChannel: %s)", async (hasChannel) => {
    vi.useFakeTimers({ toFake: ["setTimeout", "setImmediate"] });
    if (!hasChannel) vi.stubGlobal("MessageChannel", undefined);
    tick = 3;
    expect(await collect(read())).toHaveLength(500);
  });
});

test.each([
  ["a filter that keeps nothing", (text, options) => parse(text, { where: { a: 1 }, ...options })],
  ["batches of nothing", (text, options) => parse(text, { where: { a: 1 }, batch: true, ...options })],
  ["a partial value", parsePartial],
])("an abort gets through %s on one large chunk", async (_, read) => {
  tick = 3;
  const controller = new AbortController();
  const reading = collect(read(`${" ".repeat(2e6)}[]`, { signal: controller.signal }));
  setImmediate(() => controller.abort("stop"));
  await expect(reading).rejects.toBe("stop");
});

test.each([
  [undefined, true],
  [Infinity, false],
])("appending to a log with yieldEvery %s lets the event loop turn: %s", async (yieldEvery, expected) => {
  tick = 3;
  const log = new Log({ workers: 0, yieldEvery });
  let hasTurned = false;
  setImmediate(() => (hasTurned = true));
  for (let count = 0; count < 100; count++) await log.append("1\n");
  expect([hasTurned, log.count]).toEqual([expected, 100]);
});

test("a batch holds no more than its share of the time", async () => {
  const text = "1\n".repeat(320_000);
  expect(await collect(parse(text, { batch: true }))).toHaveLength(1);
  tick = 3;
  expect((await collect(parse(text, { batch: true }))).length).toBeGreaterThan(5);
});

test("reads made during a pause are answered in order", async () => {
  tick = 6;
  const values = parse("1\n2\n3\n4\n5\n6\n");
  const results = await Promise.all(Array.from({ length: 7 }, () => values.next()));
  expect(results.map(({ value }) => value)).toEqual([1, 2, 3, 4, 5, 6, undefined]);
});

describe("the states of a wide object", () => {
  const objectOf = (keys) => Object.fromEntries(Array.from({ length: keys }, (_, n) => [`key${n}`, n]));

  test("copy a number of members that is linear in the input", async () => {
    const text = JSON.stringify(objectOf(5000));
    const states = await collect(parsePartial(split(text, 16)));
    expect(states.at(-1)).toEqual({ value: objectOf(5000), openPath: null, done: true });
    expect(states.reduce((sum, { value }) => sum + Object.keys(value).length, 0)).toBeLessThan(2 * text.length);
  });

  test("are held back for no more than a frame when the source goes quiet", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const source = manualSource();
    const states = parsePartial(source.stream);
    source.controller.enqueue(JSON.stringify(objectOf(500)).replace("}", ","));
    await states.next();
    const onState = vi.fn();
    states.next().then(onState);
    source.controller.enqueue('"last":true,');
    await settled();
    expect(onState).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(16);
    expect(onState.mock.calls[0][0].value.value.last).toBe(true);
    source.controller.enqueue('"end":1}');
    expect((await states.next()).value.done).toBe(true);
    await states.return();
    expect(vi.getTimerCount()).toBe(0);
  });

  test("come once a frame from a source that never goes quiet", async () => {
    const pieces = split(JSON.stringify(objectOf(2000)), 16);
    function* oneEachMillisecond() {
      for (const piece of pieces) {
        now++;
        yield piece;
      }
    }
    expect((await collect(parsePartial(oneEachMillisecond()))).length).toBeGreaterThan(pieces.length / 18);
  });

  test("show everything that came before a failure", async () => {
    const seen = [];
    const reading = async () => {
      for await (const { value } of parsePartial(split(JSON.stringify(objectOf(500)).replace("}", ",?"), 16)))
        seen.push(value);
    };
    await expect(reading()).rejects.toMatchObject({ code: "syntax" });
    expect(seen.at(-1)).toEqual(objectOf(500));
  });
});

test.each([10, 5e6])("a writer may reuse its buffer of %d bytes while the reader pauses", async (size) => {
  tick = 6;
  const { readable, writable } = new JsonParseStream();
  const values = collect(readable);
  const writer = writable.getWriter();
  const buffer = Buffer.alloc(size, " ");
  for (const digit of "12345") {
    buffer.write(`${digit}\n`, size - 2);
    await writer.write(buffer);
    buffer.write("x\n", size - 2);
  }
  await writer.close();
  expect(await values).toEqual([1, 2, 3, 4, 5]);
});
