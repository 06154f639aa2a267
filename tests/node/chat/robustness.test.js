// Keep-alives, limits, and calls that must not be run. The events are model-written.

import { fetchStream, parse } from "json-sluice";
import { readChat } from "json-sluice/chat";
import { afterEach, describe, expect, test, vi } from "vitest";
import { split } from "../../support/streams.js";
import { answer, anthropic, callChunk, candidate, chunk, fold, read, sse } from "./events.js";

afterEach(() => vi.useRealTimers());

describe("between two events", () => {
  const around = (text) => `${sse([chunk({ content: "H" })])}${text}\n\n${sse(answer(["i"]))}`;

  test.each([
    "event: ping\ndata: 2026-01-01 10:00:00",
    "event: heartbeat\ndata:",
    "data: : PROCESSING",
    "data: keep-alive",
    "data:",
  ])("%j only keeps the connection alive", async (text) => {
    const onError = vi.fn();
    expect(await read(around(text))).toMatchObject({ state: { text: "Hi", done: true }, error: undefined });
    await read(around(text), { onError });
    expect(onError).not.toHaveBeenCalled();
  });

  test.each(['data: {"choices":[{"delta"', "data: pinged out", 'event: token\ndata: {"a":}'])(
    "%j is an error",
    async (text) => {
      const { state, error } = await read(around(text));
      expect([state.text, error.code]).toEqual(["H", "syntax"]);
      expect(error.message).not.toMatch(/payload|path|provider/);
    },
  );

  test.each(["event: error\ndata: no room left", "error: no room left"])(
    "%j is a failure, even with onError",
    async (text) => {
      const { error } = await read(around(text), { onError() {} });
      expect(error).toMatchObject({ code: "provider", message: expect.stringContaining("no room left") });
    },
  );
});

test.each(["event: server ready", ":: starting", "data: loading"])(
  "an agent's first line %j is skipped",
  async (line) => {
    const onError = vi.fn();
    const { state } = await read(`${line}\n{"type":"result","subtype":"success","result":"Hi"}\n`, {
      format: "ndjson",
      onError,
    });
    expect([state.text, onError.mock.calls.length]).toEqual(["Hi", 1]);
  },
);

test.each([
  ["parse", (body) => parse(body)],
  [
    "fetchStream",
    (body) => fetchStream("http://127.0.0.1/", { fetch: async () => new Response(body), reconnect: false }),
  ],
])("[DONE] ends the answer when %s has consumed it, and its absence does not", async (_name, open) => {
  const body = sse([chunk({ content: "Hi" })]);
  expect(await read(open(`${body}data: [DONE]\n\n`))).toMatchObject({ state: { done: true }, error: undefined });
  expect((await read(open(body))).error.code).toBe("truncated");
});

describe("a call's text is all accounted for", () => {
  const callOf = (pieces, options) =>
    fold([...pieces.map((piece) => callChunk(piece, { id: "a", name: "run" })), chunk({}, "tool_calls")], options)
      .parts[0];

  test.each([
    ["a placeholder, then pieces", ["{}", '{"a"', ":1}"], { a: 1 }],
    ["pieces that each repeat the rest", ['{"a":', '{"a":1', '{"a":1,"b"', '{"a":1,"b":2}'], { a: 1, b: 2 }],
    ["pieces, then the whole again", ['{"a"', ":1}", '{"a":1}'], { a: 1 }],
    ["a piece that only looks like a repetition", ['{"a":', '{"a":1}}'], { a: { a: 1 } }],
  ])("%s", (_name, pieces, input) => {
    for (const lenient of [false, true]) {
      expect(callOf(pieces, { lenient })).toEqual({
        type: "tool-call",
        id: "a",
        name: "run",
        input,
        status: "ready",
        complete: true,
      });
    }
  });

  test.each([['Try {"a":1}'], ['{"a":1} or not'], ['{"a":1}', "{}"], ['<think>no</think>{"a":1}']])(
    "lenient drops nothing of %j",
    (...pieces) => {
      expect(callOf(pieces, { lenient: true })).toMatchObject({ complete: false, rawInput: pieces.join("") });
    },
  );

  test("a placeholder is not ended by the next call's start", async () => {
    const starts = [0, 1].map((index) => callChunk("{}", { index, id: `c${index}`, name: "run" }));
    const { states, state } = await read([...starts, callChunk('{"a":1}'), chunk({}, "tool_calls")]);
    expect(states.filter(({ parts }) => parts[0].complete)).toEqual([state]);
    expect(state.parts).toMatchObject([{ input: { a: 1 } }, { input: {}, complete: true }]);
  });

  test("a call with no name is not complete", () => {
    const { parts } = fold([candidate([{ functionCall: { args: { a: 1 } } }], { finishReason: "STOP" })]);
    expect(parts).toMatchObject([{ complete: false, error: "The call has no name." }]);
  });

  test("Anthropic's incomplete text is left out, as its call is", async () => {
    const withdrawn = [...anthropic.text(1, "Half"), { ...anthropic.stop(1), incomplete: true }];
    const { states } = await read([
      anthropic.start(),
      ...anthropic.text(0, "Kept"),
      ...withdrawn,
      ...anthropic.end("refusal"),
    ]);
    expect(states.map(({ delta }) => delta).filter((delta) => delta !== "")).toEqual(["Kept", "Half", null]);
    expect(states.at(-1).parts).toEqual([{ type: "text", text: "Kept" }]);
  });
});

describe("limits", () => {
  const custom = (input) => chunk({ tool_calls: [{ index: 0, custom: { name: "run", input } }] });
  test.each([
    ["JSON", [callChunk('{"a":"', { name: "run" }), ...Array(500).fill(callChunk("0123456789"))]],
    ["free text", Array(500).fill(custom("0123456789"))],
  ])("rawInput stops at maxRecordBytes: %s", async (_name, events) => {
    const { states, state } = await read([...events, chunk({}, "tool_calls")], { maxRecordBytes: 100 });
    expect(state.parts[0]).toMatchObject({ complete: false, error: expect.stringContaining("maxRecordBytes") });
    expect(state.parts[0].rawInput).toHaveLength(100);
    expect(states.length).toBeLessThan(20);
  });

  test("white space before the body is passed on, not kept", async () => {
    const onProgress = vi.fn();
    async function* body() {
      for (let line = 0; line < 100; line++) yield `${" ".repeat(999)}\n`;
      expect(onProgress.mock.lastCall[0].bytes).toBe(100_000);
      yield sse(answer(["Hi"]));
    }
    expect(await read(body(), { onProgress })).toMatchObject({ state: { text: "Hi" }, error: undefined });
  });
});

describe("a state that is costly to make", () => {
  const flat = Object.fromEntries(Array.from({ length: 2500 }, (_, key) => [`key${key}`, key]));
  const pieces = split(JSON.stringify(flat), 16);
  const byPath = Object.entries(flat).map(([key, numberValue]) => ({
    partialArgs: [{ jsonPath: `$.${key}`, numberValue }],
  }));
  const calling = pieces.map((piece) => callChunk(piece, { name: "run" }));

  // With the clock stopped, no state is made for being late, so the count of copies is the same on every machine.
  test.each([
    ["a call's arguments", [...calling, chunk({}, "stop")], {}],
    ["structured output", answer(pieces), { json: true }],
    [
      "Gemini's arguments by path",
      [
        ...[{ name: "run" }, ...byPath].map((call) => candidate([{ functionCall: { ...call, willContinue: true } }])),
        candidate([{ functionCall: {} }], { finishReason: "STOP" }),
      ],
      {},
    ],
  ])("is made less often, so that copies grow in step with %s", async (_name, events, options) => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    const { states, state } = await read(events, { ...options, yieldEvery: Number.POSITIVE_INFINITY });
    const shownBy = ({ object, parts }) => object ?? parts[0].input;
    expect(shownBy(state)).toEqual(flat);
    expect(states.reduce((sum, now) => sum + Object.keys(shownBy(now)).length, 0)).toBeLessThan(30 * events.length);
  });

  /** A source that gives half of the call, and then does as it is told. */
  async function* halfThen(next) {
    yield* calling.slice(0, 1000);
    await next();
  }
  const half = fold(calling.slice(0, 1000)).parts[0].input;

  test("still comes if the source falls silent", async () => {
    let input;
    for await (const { parts } of readChat(halfThen(() => new Promise(() => {})))) {
      ({ input } = parts[0]);
      if (Object.keys(input).length === Object.keys(half).length) break;
    }
    expect(input).toEqual(half);
  });

  test("still comes before the source's failure", async () => {
    const { state, error } = await read(halfThen(() => Promise.reject(new Error("Lost"))));
    expect([state.parts[0].input, error.message]).toEqual([half, "Lost"]);
  });
});

test("yieldEvery lets a timer run within one large chunk", async () => {
  const body = sse(answer(Array(20_000).fill("word ")));
  const controller = new AbortController();
  const timer = () => void setTimeout(() => controller.abort(new Error("Timer")));
  const onProgress = vi
    .fn()
    .mockImplementationOnce(timer)
    .mockImplementation(() => {
      // Each slice takes long enough for the timer to come due.
      for (const until = performance.now() + 3; performance.now() < until; );
    });
  const { error } = await read(body, { yieldEvery: 1, signal: controller.signal, onProgress });
  expect(error.message).toBe("Timer");
});
