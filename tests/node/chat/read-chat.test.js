import { setTimeout as sleep } from "node:timers/promises";
import { fetchStream, parse } from "json-sluice";
import { ChatReducer, readChat } from "json-sluice/chat";
import { afterEach, describe, expect, test, vi } from "vitest";
import { CoreStream } from "../../../js/engine/stream.js";
import { listen } from "../../support/page.js";
import { collect, encode, settle, split, streamOf } from "../../support/streams.js";
import { anthropic, callChunk, candidate, chunk, sse } from "./events.js";

const events = [chunk({ content: "Hé" }), chunk({ content: "llo" }), chunk({}, "stop")];
const openCall = callChunk('{"a":"x', { id: "a", name: "run" });
const last = async (source, options) => (await collect(readChat(source, options))).at(-1);

/** Gives its items, and then neither ends nor fails. */
function stalled(items, cancel) {
  return new ReadableStream({ start: (controller) => items.map((item) => controller.enqueue(item)), cancel });
}

afterEach(() => vi.restoreAllMocks());

describe("sources", () => {
  test.each([
    ["a string", () => sse(events)],
    ["a Blob", () => new Blob([sse(events)])],
    ["a promise of a Response", async () => new Response(sse(events))],
    ["single bytes after a byte order mark and blank lines", () => split(encode(`\ufeff\r\n\n${sse(events)}`), 1)],
    ["an array of events", () => events],
    ["a stream of events", () => streamOf(events)],
    ["the values of parse", () => parse(sse(events))],
    ["the batches of parse", () => parse(sse(events), { batch: true })],
    [
      "NDJSON labelled as SSE",
      () =>
        new Response(events.map((event) => JSON.stringify(event)).join("\n"), {
          headers: { "content-type": "text/event-stream" },
        }),
    ],
  ])("%s", async (_name, source) => {
    expect(await last(source())).toEqual({
      text: "Héllo",
      delta: expect.any(String),
      outcome: "stop",
      parts: [{ type: "text", text: "Héllo" }],
      done: true,
      finishReason: "stop",
      provider: "openai-chat",
    });
  });

  test.each([
    ["a response", (fetch) => fetch()],
    ["parse", (fetch) => parse(fetch())],
    ["fetchStream", (fetch) => fetchStream("http://127.0.0.1/", { fetch })],
  ])("a 204 has no states and no error, where an empty 200 is an error: %s", async (_name, open) => {
    const answering = (status) => settle(readChat(open(async () => new Response(null, { status }))));
    expect(await answering(204)).toEqual({ values: [] });
    expect((await answering(200)).error.code).toBe("truncated");
  });

  test.each([
    [{ type: "rate_limit_error" }, "Wait and try again"],
    [{ code: "insufficient_quota" }, "billing"],
    [{ code: "context_length_exceeded", type: "invalid_request_error" }, "shorter conversation"],
    [{ code: 400, status: "INVALID_ARGUMENT" }, "Correct the request"],
    [{}, "Try again"],
  ])("a provider's error %j gives a next step", async (kind, advice) => {
    expect((await settle(readChat([{ error: { message: "No", ...kind } }]))).error.message).toContain(advice);
  });

  test("Gemini's array shows each item before the array ends", async () => {
    const states = readChat(stalled(["\n", `[${JSON.stringify(candidate([{ text: "Hi" }]))}`].map(encode)));
    expect((await states.next()).value.text).toBe("Hi");
    await states.return();
  });

  test("an error's position counts the blank lines before the body", async () => {
    expect((await settle(readChat(["\n", "\n", "data: {oops}\n\n"]))).error).toMatchObject({ code: "syntax", line: 3 });
  });

  test("onError skips stray lines among an agent's", async () => {
    const onError = vi.fn();
    const text = '[warn] slow start\n{"type":"result","subtype":"success","result":"Hi"}\n';
    expect((await last(text, { format: "ndjson", onError })).text).toBe("Hi");
    expect(onError).toHaveBeenCalledOnce();
  });

  test("a bare error that parse met is a provider error too", async () => {
    const { error } = await settle(readChat(parse(`${sse([events[0]])}{"error":"Too busy"}\n`)));
    expect(error).toMatchObject({ code: "provider", body: { error: "Too busy" } });
  });

  test("a connection that breaks gives its last state, and then a network error", async () => {
    let socket;
    const server = await listen((request, response) => {
      socket = request.socket;
      response.write(sse([events[0]]));
    });
    const states = readChat(fetch(server.url));
    expect((await states.next()).value.text).toBe("Hé");
    socket.destroy();
    await expect(states.next()).rejects.toMatchObject({ code: "network" });
    await server.close();
  });

  test.each([
    [{ provider: "other" }, "provider"],
    [{ choice: -1 }, "choice"],
    [{ path: "$" }, "path"],
  ])("%j is a TypeError", (options, name) => {
    expect(() => readChat("", options)).toThrow(`"${name}"`);
    expect(() => new ChatReducer(options)).toThrow(TypeError);
  });
});

describe("states", () => {
  test("one for a chunk of many events, and none for a chunk that changes nothing", async () => {
    const chunks = [
      sse(events.slice(0, 2)),
      ": ping\n\n",
      sse([chunk({ content: "" })]),
      sse([events[2]]),
      "data: [DONE]\n\n",
    ];
    expect((await collect(readChat(chunks))).map(({ text, done }) => [text, done])).toEqual([
      ["Héllo", false],
      ["Héllo", true],
    ]);
  });

  test("one for a chunk that is larger than the core's buffer", async () => {
    const states = await collect(readChat(sse([...Array(20_000).fill(events[1]), events[2]])));
    expect(states.map((state) => state.text.length)).toEqual([60_000]);
  });

  test("arguments grow live, and share their finished subtrees", async () => {
    const pieces = ['{"rows":[{"a":1}', ',{"b":"x', 'y"}]}'].map((piece) => callChunk(piece, { name: "run" }));
    const states = await collect(readChat([events[0], ...pieces, events[2]]));
    const inputs = states.slice(1).map((state) => state.parts[1].input);
    expect(inputs.map(({ rows }) => rows[1])).toEqual([undefined, { b: "x" }, { b: "xy" }, { b: "xy" }]);
    expect(new Set(inputs.map(({ rows }) => rows[0])).size).toBe(1);
    expect(new Set(states.map((state) => state.parts[0])).size).toBe(1);
  });

  test("a megabyte of arguments and thousands of parts arrive whole", async () => {
    const value = "0123456789abcdef".repeat(65_536);
    const texts = Array.from({ length: 3000 }, (_, index) => anthropic.text(index, "ab")).flat();
    const pieces = split(JSON.stringify({ value }), 64).map((partial_json) => anthropic.delta(3000, { partial_json }));
    let state;
    for await (state of readChat([...texts, ...anthropic.call(3000, ""), ...pieces, ...anthropic.end("tool_use")]));
    expect(state.text).toBe("ab".repeat(3000));
    expect(state.parts[3000]).toMatchObject({ input: { value }, complete: true });
  });
});

describe.each([
  ["bytes", (event) => encode(sse([event]))],
  ["events", (event) => event],
])("stopping a source of %s", (_name, item) => {
  const reason = new Error("Stop");

  test.each([
    ["leaving the loop", (states) => states.return(), { status: "fulfilled", value: { done: true } }],
    ["aborting", (_states, controller) => controller.abort(reason), { status: "rejected", reason }],
  ])("%s cancels it at once, while a read is pending, and frees every parser", async (_way, stop, outcome) => {
    const [cancel, controller, step] = [vi.fn(), new AbortController(), vi.spyOn(CoreStream.prototype, "step")];
    const states = readChat(stalled([item(openCall)], cancel), { signal: controller.signal });
    await states.next();
    const pending = states.next();
    const isOpen = () => step.mock.contexts.some((stream) => !stream.isOver);
    expect(isOpen()).toBe(true);
    stop(states, controller);
    expect(cancel).toHaveBeenCalledOnce();
    expect(isOpen()).toBe(false);
    expect(await Promise.allSettled([pending])).toMatchObject([outcome]);
  });

  test("a provider's error cancels it and frees every parser", async () => {
    const [cancel, step] = [vi.fn(), vi.spyOn(CoreStream.prototype, "step")];
    const { error } = await settle(readChat(stalled([openCall, { error: "No" }].map(item), cancel)));
    expect(error.code).toBe("provider");
    expect(cancel).toHaveBeenCalledOnce();
    expect(new Set(step.mock.contexts.map((stream) => stream.isOver))).toEqual(new Set([true]));
  });

  test("idleTimeout counts only the wait for the source", async () => {
    const states = readChat(stalled(events.slice(0, 2).map(item)), { idleTimeout: 30 });
    await states.next();
    await sleep(80);
    expect((await states.next()).value.text).toBe("Héllo");
    await expect(states.next()).rejects.toMatchObject({ code: "timeout" });
  });
});

describe("ChatReducer", () => {
  test("state is the same object until something changes, and end returns it", () => {
    const reducer = new ChatReducer();
    expect(reducer.state).toEqual({ text: "", delta: "", parts: [], done: false });
    reducer.push(events);
    const { state } = reducer;
    reducer.push(events[2]);
    expect(reducer.end()).toBe(state);
    expect(() => reducer.push(events[0])).toThrow(TypeError);
  });

  test.each([
    ["provider", (reducer) => reducer.push({ error: "No" })],
    ["truncated", (reducer) => reducer.end()],
  ])("after a %s error it rethrows, and keeps its state", (code, fail) => {
    const reducer = new ChatReducer();
    reducer.push(openCall);
    for (const step of [fail, () => reducer.push(events[2]), () => reducer.end()]) {
      expect(() => step(reducer)).toThrow(expect.objectContaining({ code }));
    }
    expect(reducer.state.parts).toMatchObject([{ input: { a: "x" }, complete: false }]);
  });
});
