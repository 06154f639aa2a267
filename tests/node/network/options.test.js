// What needs no socket: sources that are not ordinary responses, bad options, and the waits between attempts.

import { getEventListeners } from "node:events";
import { fetchStream, parse } from "json-sluice";
import { afterEach, describe, expect, test, vi } from "vitest";
import { collect, encode, settle, streamOf } from "../../support/streams.js";

const ADDRESS = "http://127.0.0.1/never-reached";
const answering = (body, init) => vi.fn(async () => new Response(body, init));

afterEach(() => vi.useRealTimers());

describe("parse", () => {
  test("a body that is used or locked is a TypeError that names the cure", async () => {
    const [used, locked] = [new Response("1"), new Response("1")];
    await used.text();
    locked.body.getReader();
    for (const response of [used, locked]) await expect(collect(parse(response))).rejects.toThrow(/clone\(\)/);
  });

  test("a failed response whose body is used is still an http error", async () => {
    const response = new Response("gone", { status: 410 });
    await response.text();
    await expect(collect(parse(response))).rejects.toMatchObject({ code: "http", status: 410 });
  });

  test("a polyfill's response, which has no body stream, is not taken for an empty one", async () => {
    await expect(collect(parse({ status: 200, headers: new Headers() }))).rejects.toThrow(/cannot stream/);
  });

  test("a request that fails before anyone reads keeps its error for the reader", async () => {
    const cause = new TypeError("fetch failed");
    const values = parse(Promise.reject(cause));
    await new Promise(setImmediate);
    await expect(values.next()).rejects.toMatchObject({ code: "network", cause });
  });

  test("a response that arrives after the reader has left is cancelled", async () => {
    const onCancel = vi.fn();
    let arrive;
    await parse(new Promise((resolve) => (arrive = resolve))).return();
    arrive(new Response(streamOf([encode("1\n")], { onCancel })));
    await vi.waitFor(() => expect(onCancel).toHaveBeenCalledOnce());
  });
});

describe("fetchStream", () => {
  test.each([
    [{ retry: true }, '"retry"'],
    [{ path: "rows" }, '"path"'],
    [{ paths: { all: "$.rows", row: "$.rows[*]" } }, '"paths"'],
    [{ body: { prompt: "hi" } }, "JSON.stringify"],
    [{ reconnect: { retries: 3 } }, '"retries"'],
    [{ reconnect: { delay: -1 } }, '"delay"'],
    [{ reconnect: { maxRetries: Number.NaN } }, '"maxRetries"'],
    [{ reconnect: true, body: new ReadableStream() }, "cannot be sent again"],
  ])("%j is refused at once", (options, words) => {
    expect(() => fetchStream(ADDRESS, options)).toThrow(words);
  });

  test("a Request, and a signal inside request, are refused with the cure", async () => {
    expect(() => fetchStream(new Request(ADDRESS))).toThrow("parse(request)");
    const request = { signal: new AbortController().signal };
    await expect(fetchStream(ADDRESS, { request, fetch: answering("") }).next()).rejects.toThrow("signal option");
  });

  test("nothing is sent before the first read, nor after an abort", async () => {
    const fetch = answering("1\n");
    fetchStream(ADDRESS, { fetch });
    await expect(fetchStream(ADDRESS, { fetch, signal: AbortSignal.abort("early") }).next()).rejects.toBe("early");
    const stop = new AbortController();
    const request = async () => stop.abort("late");
    await expect(fetchStream(ADDRESS, { fetch, request, signal: stop.signal }).next()).rejects.toBe("late");
    await new Promise(setImmediate);
    expect(fetch).not.toHaveBeenCalled();
  });

  test("settings reach fetch, and a stream body gets its duplex", async () => {
    const fetch = answering("");
    const body = streamOf([]);
    await collect(fetchStream(new URL(ADDRESS), { fetch, body, request: { method: "PUT", credentials: "include" } }));
    const init = { method: "PUT", body, duplex: "half", credentials: "include" };
    expect(fetch.mock.calls).toMatchObject([[ADDRESS, init]]);
  });

  test("reads that overlap are answered in order, and the signal is let go", async () => {
    const { signal } = new AbortController();
    const values = fetchStream(ADDRESS, { fetch: answering(streamOf(["1\n2\n", "3\n"].map(encode))), signal });
    const results = await Promise.all([1, 2, 3, 4].map(() => values.next()));
    expect(results.map(({ value }) => value)).toEqual([1, 2, 3, undefined]);
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  test.each([
    [undefined, true],
    [Infinity, false],
  ])("with yieldEvery: %s, a timer fires while a slow loop reads one chunk: %s", async (yieldEvery, fires) => {
    const onTimer = vi.fn();
    for await (const value of fetchStream(ADDRESS, { fetch: answering(`0\n${"1\n".repeat(200)}`), yieldEvery })) {
      if (value === 0) setTimeout(onTimer);
      for (const end = performance.now() + 1; performance.now() < end; );
    }
    expect(onTimer.mock.calls.length > 0).toBe(fires);
  });

  test.each([
    ["data: 1\n\ndata: [DONE]\n\n", true],
    ["data: 1\n\n", false],
  ])("it tells readChat whether %j had its end marker", async (text, hasSeenEndMarker) => {
    const values = fetchStream(ADDRESS, { fetch: answering(text) });
    await collect(values);
    expect(values.hasSeenEndMarker).toBe(hasSeenEndMarker);
  });

  test("paths gives its items, and a cursor the last of them", async () => {
    const pages = { first: '{"rows":[1,2],"next":"second"}', second: '{"rows":[3],"next":"last"}' };
    const fetch = async (url) => new Response(pages[url], { status: pages[url] ? 200 : 204 });
    const paths = { row: { path: "$.rows[*]", required: true }, next: "$.next" };
    const options = { fetch, paths, format: "json", requireEnd: true, reconnect: { delay: 0 } };
    const items = await collect(fetchStream((last) => last?.value ?? "first", options));
    expect(items.map(({ value }) => value)).toEqual([1, 2, "second", 3, "last"]);
    expect(items[3]).toEqual({ name: "row", path: ["rows", 0], value: 3 });
  });

  test("a 200 that lacks a required path is thrown, and not retried", async () => {
    const fetch = answering('{"errors":["denied"]}');
    const paths = { row: { path: "$.rows[*]", required: true } };
    const { error } = await settle(fetchStream(() => ADDRESS, { fetch, paths, requireEnd: true, reconnect: true }));
    expect(error).toMatchObject({ code: "format", message: expect.stringContaining("errors") });
    expect(fetch).toHaveBeenCalledOnce();
  });

  test("an error from the request function is thrown as it is", async () => {
    const error = new Error("signed out");
    const options = { fetch: answering(""), reconnect: true, request: () => Promise.reject(error) };
    expect((await settle(fetchStream(ADDRESS, options))).error).toBe(error);
  });

  /** The waits between requests, on a fake clock. */
  async function waitsOf(reconnect, headers) {
    vi.useFakeTimers({ now: new Date("2030-01-01T00:00:00Z") });
    const times = [];
    const fetch = async () => times.push(Date.now()) && new Response(null, { status: 503, headers });
    const outcome = settle(fetchStream(ADDRESS, { fetch, reconnect }));
    await vi.runAllTimersAsync();
    expect((await outcome).error).toMatchObject({ code: "http", status: 503 });
    return times.slice(1).map((time, index) => time - times[index]);
  }

  test("by default it retries 10 times, with jittered waits that double from 1 s to 30 s", async () => {
    const waits = await waitsOf(true);
    const shares = [1, 2, 4, 8, 16, 30, 30, 30, 30, 30].map((seconds, index) => waits[index] / (seconds * 1000));
    expect(waits).toHaveLength(10);
    expect(Math.min(...shares)).toBeGreaterThanOrEqual(0.5);
    expect(Math.max(...shares)).toBeLessThanOrEqual(1);
    expect(new Set(waits.slice(5)).size).toBeGreaterThan(1);
  });

  test.each([
    [{ "retry-after": "120" }, 120_000],
    [{ "retry-after": "Tue, 01 Jan 2030 00:01:00 GMT" }, 60_000],
    [{ "retry-after": "Mon, 01 Jan 2001 00:00:45 GMT", date: "Mon, 01 Jan 2001 00:00:00 GMT" }, 45_000],
    [{ "retry-after": "soon" }, 0],
    [{ "retry-after": "99999999999" }, 2 ** 31 - 1],
  ])("%j is a wait of %i ms", async (headers, wait) => {
    expect(await waitsOf({ maxRetries: 1, delay: 0 }, headers)).toEqual([wait]);
  });
});

describe("a required path across connections", () => {
  const ROWS = 'id: 1\ndata: {"rows":[1]}\n\n';
  const [QUIET, DONE] = [": quiet\n\n", "data: [DONE]\n\n"];

  // `null` stands for a 204.
  test.each([
    ["a quiet connection is asked again", [QUIET, ROWS + DONE], true, [1], undefined],
    ["a last connection may hold only the end marker", [ROWS, QUIET, DONE], true, [1], undefined],
    ["a 204 ends a feed", [QUIET, null], true, [], undefined],
    ["a stream of no document is an error", [QUIET, DONE], true, [], "format"],
    ["a 204 without reconnect is an error", [null], false, [], "format"],
  ])("%s", async (_, bodies, reconnects, values, code) => {
    const fetch = async () => new Response(bodies[0], { status: bodies.shift() === null ? 204 : 200 });
    const options = { fetch, path: "$.rows[*]", required: true, reconnect: reconnects && { delay: 0 } };
    const outcome = await settle(fetchStream(ADDRESS, options));
    expect([outcome.values, outcome.error?.code, bodies]).toEqual([values, code, []]);
  });
});

test.each([200, 204])("a reader tells readChat whether a %d had no content", async (status) => {
  const fetch = answering(null, { status });
  for (const values of [parse(fetch()), fetchStream(ADDRESS, { fetch })]) {
    await collect(values);
    expect(values.hasNoContent).toBe(status === 204);
  }
});
