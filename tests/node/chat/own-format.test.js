// A backend's own format: a function as the provider, plain text, and streams that only look like a known one.

import { fetchStream, parse } from "json-sluice";
import { ChatReducer } from "json-sluice/chat";
import { describe, expect, test } from "vitest";
import { encode, split } from "../../support/streams.js";
import { read, sse } from "./events.js";

const named = (...events) => events.map(([name, data]) => `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`).join("");

describe("a function", () => {
  /** Each event is named for a method, and holds its arguments. */
  const provider = (event, chat, name) => chat[name]?.(...event);

  test("has every method", async () => {
    const body = named(
      ["reasoning", ["Hm"]],
      ["text", ["Hi"]],
      ["toolCall", ["a", "find"]],
      ["toolCall", ["b", "list"]],
      ["toolInput", ["a", '{"q":']],
      ["toolInput", ["b", { all: true }]],
      ["toolInput", ["a", "1}"]],
      ["toolEnd", ["a"]],
      ["toolResult", ["a", "None", true]],
      ["data", ["sources", [1]]],
      ["usage", [{ inputTokens: 1, cachedTokens: 0 }]],
      ["finish", []],
    );
    expect((await read(split(body, 7), { provider })).state).toEqual({
      text: "Hi",
      delta: "",
      done: true,
      outcome: "tool-calls",
      usage: { inputTokens: 1, cachedTokens: 0 },
      parts: [
        { type: "reasoning", text: "Hm" },
        { type: "text", text: "Hi" },
        { type: "tool-call", id: "a", name: "find", input: { q: 1 }, status: "done", complete: true },
        { type: "tool-call", id: "b", name: "list", input: { all: true }, status: "ready", complete: true },
        { type: "tool-result", id: "a", output: "None", isError: true },
        { type: "data", name: "sources", value: [1] },
      ],
    });
  });

  test.each([
    ["end_turn", "stop"],
    ["length", "length"],
    ["MAX_TOKENS", "length"],
    ["refusal", "refusal"],
    ["constructor", "other"],
  ])("finish(%j) is the outcome %s", async (finishReason, outcome) => {
    expect((await read(named(["finish", [finishReason]]), { provider })).state).toMatchObject({
      finishReason,
      outcome,
    });
  });

  test.each([
    ["fail", named(["fail", ["No credit", { code: 7 }]]), { code: "provider", body: { code: 7 } }, "No credit"],
    ["no finish", "", { code: "truncated" }, "chat.finish()"],
    [
      "an error that it passes over",
      `${named(["error", "No credit"])}data: [DONE]\n\n`,
      { code: "provider" },
      "No credit",
    ],
    ["text that is not a string", named(["text", [{ words: "x" }]]), { name: "TypeError" }, "take a string"],
  ])("%s ends the chat after its last state", async (_name, rest, expected, words) => {
    const { state, error } = await read(named(["text", ["Hi"]]) + rest, { provider });
    expect(state).toMatchObject({ text: "Hi", done: false });
    expect(error).toMatchObject({ ...expected, message: expect.stringContaining(words) });
  });

  test("may handle an error event itself", async () => {
    const keeping = (event, chat, name) => (name === "error" ? chat.data(name, event) : chat.finish());
    const { state, error } = await read(named(["error", "Slow"], ["end", {}]), { provider: keeping });
    expect([state.parts, error]).toEqual([[{ type: "data", name: "error", value: "Slow" }], undefined]);
  });

  test("[DONE] finishes an answer, unless the function read nothing", async () => {
    const body = `${sse(["H", "i"])}data: [DONE]\n\n`;
    expect((await read(body, { provider: (event, chat) => chat.text(event) })).state).toMatchObject({
      text: "Hi",
      done: true,
    });
    expect((await read(body, { provider: (event, chat) => chat.text(event.typo) })).error.code).toBe("truncated");
  });

  test("input for a call that never began is kept, but is not complete", async () => {
    const { state } = await read(named(["toolInput", ["a", '{"q":1}']], ["finish", []]), { provider });
    expect(state.parts).toMatchObject([{ input: { q: 1 }, complete: false, error: "The call has no name." }]);
  });

  test("a bare word or no data may be the ending, and a word is otherwise an error", async () => {
    const ending = (_event, chat, name) => name === "end" && chat.finish();
    expect((await read("event: end\ndata: done\n\n", { provider: ending })).state.done).toBe(true);
    expect((await read("event: end\ndata:\n\n", { provider: ending })).state.done).toBe(true);
    expect((await read("event: token\ndata: done\n\n", { provider: ending })).error.code).toBe("syntax");
    expect((await read('event: end\ndata: {"a"\n\n', { provider: ending })).error.code).toBe("syntax");
  });

  test("reads data that is not JSON through parse", async () => {
    const events = parse("data: H\n\ndata:  7\n\nevent: end\ndata: end\n\n", { payload: "text", meta: true });
    const words = ({ event, value }, chat) => (event === "end" ? chat.finish() : chat.text(value));
    expect((await read(events, { provider: words })).state).toMatchObject({ text: "H 7", done: true });
  });

  test("has steps, approvals, data that is replaced, and an ending with the body", async () => {
    const body = named(
      ["endsWithBody", []],
      ["data", ["note", 1, "n"]],
      ["text", ["One."]],
      ["step", []],
      ["text", ["Two."]],
      ["toolCall", ["a", "erase"]],
      ["toolApproval", ["a", { id: "p" }]],
      ["data", ["note", 2, "n"]],
      ["unread", ["novel"]],
    );
    expect((await read(body, { provider })).state).toMatchObject({
      outcome: "tool-calls",
      unread: ["novel"],
      parts: [{ value: 2 }, { text: "One." }, { text: "Two.", step: 2 }, { status: "needs-approval" }],
    });
    expect((await read(body + named(["endsWithBody", [false]]), { provider })).error.code).toBe("truncated");
  });

  test("keeps its events' names through a reconnection", async () => {
    const bodies = [`retry: 1\nid: 1\n${named(["text", ["H"]])}`, `id: 2\n${named(["text", ["i"]], ["finish", []])}`];
    const fetch = async () => (bodies.length > 0 ? new Response(bodies.shift()) : new Response(null, { status: 204 }));
    const events = fetchStream("http://127.0.0.1/", { fetch, meta: true, reconnect: true });
    expect(await read(events, { provider })).toMatchObject({ state: { text: "Hi", done: true }, error: undefined });
  });

  test.each([
    ["JSON", '{"message":"No credit"}'],
    ["text", "No credit"],
  ])("an event named error is thrown through parse with meta: %s", async (_name, data) => {
    const events = () => parse(`event: error\ndata: ${data}\n\n`, { meta: true });
    for (const options of [{}, { provider: (event, chat) => chat.text(event.text) }]) {
      const { error } = await read(events(), options);
      expect(error).toMatchObject({ code: "provider", message: expect.stringContaining("No credit") });
    }
  });

  test("with no parameter for the name gets an item of meta, with its value's members", async () => {
    const events = () => parse(`${named(["token", { text: "Hi" }])}data: [DONE]\n\n`, { meta: true });
    for (const own of [({ value }, chat) => chat.text(value.text), ({ text }, chat) => chat.text(text)]) {
      expect((await read(events(), { provider: own })).state.text).toBe("Hi");
    }
  });

  test("events keeps only the named events, and every error", async () => {
    const body = `event: debug\ndata: not JSON\n\n${named(["text", ["Hi"]], ["error", "No credit"])}`;
    const { state, error } = await read(body, { provider, events: ["text"] });
    expect([state.text, error.code]).toEqual(["Hi", "provider"]);
  });
});

describe("plain text", () => {
  test("is read as it is, to the end of the stream", async () => {
    const { states, state } = await read(["[DONE]", " {"], { provider: "text" });
    expect(states.map(({ delta }) => delta)).toEqual(["[DONE]", " {", ""]);
    expect(state).toMatchObject({ provider: "text", done: true, outcome: "stop" });
    const reducer = new ChatReducer({ provider: "text" });
    reducer.push("[DONE]");
    expect(reducer.end().text).toBe("[DONE]");
  });

  test.each([
    ["encoding", Uint8Array.of(0xff)],
    ["truncated", encode("é").subarray(0, 1)],
  ])("bad bytes are the error %s", async (code, bytes) => {
    const { state, error } = await read([encode("Hi"), bytes], { provider: "text" });
    expect([state.text, state.done, error.code]).toEqual(["Hi", false, code]);
  });

  test.each(["Hello there.\nMore.\n", "42 is the answer."])("%j with no provider is told of it", async (text) => {
    expect((await read(text)).error.message).toContain('provider: "text"');
  });
});

describe("a format that only looks like a known one says to pass provider", () => {
  test.each([
    [[{ message: { text: "Hi" }, done: true }]],
    [[{ response: { text: "Hi" }, done: true }]],
    [[{ type: "start" }, { type: "token", text: "Hi" }, { type: "finish" }]],
    [[{ type: "text-delta", textDelta: "Hi" }, { type: "finish" }]],
    [[{ type: "message_start" }, { type: "token", text: "Hi" }, { type: "message_stop" }]],
    [[{ type: "response.delta", text: "Hi" }, { type: "response.completed" }]],
    [[{ choices: [{ delta: "Hi", finish_reason: "stop" }] }]],
    [[{ choices: [{ delta: { text: "Hi" } }] }, { choices: [{ delta: {}, finish_reason: "stop" }] }]],
    [
      [
        { type: "start-step", warnings: [] },
        { type: "text-start", id: "0" },
        { type: "text-delta", id: "0", text: "Hi" },
        { type: "finish" },
      ],
    ],
    [[{ candidates: ["Hi"] }]],
    [
      [
        { type: "assistant", message: "Hi" },
        { type: "result", subtype: "success" },
      ],
    ],
    [["Hi"]],
  ])("%j", async (events) => {
    const { states, error } = await read(`${sse(events)}data: [DONE]\n\n`);
    expect(states).toEqual([]);
    expect(error.message).toContain("pass a function as provider");
  });

  test("even if that provider was named", async () => {
    expect((await read([{ message: "Hi", done: true }], { provider: "ollama" })).error.message).toContain(
      'provider "ollama"',
    );
  });
});
