import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { split } from "../../support/streams.js";
import { answer, anthropic, callChunk, candidate, chunk, fold, read } from "./events.js";
import { deepFreeze } from "./freeze.js";

describe("structured output", () => {
  const schema = z.object({ port: z.string(), height: z.number().default(0) });

  test("grows live, and is the schema's output once done", async () => {
    const { states } = await read(answer(['{"po', 'rt":"Ob', 'an"}']), { schema });
    expect(states.map(({ object, done }) => [object, done])).toEqual([
      [{}, false],
      [{ port: "Ob" }, false],
      [{ port: "Oban" }, false],
      [{ port: "Oban", height: 0 }, true],
    ]);
  });

  test("is what JSON.parse gives, however the text is cut", () => {
    const property = fc.property(fc.json(), fc.integer({ min: 1, max: 9 }), (text, size) => {
      expect(fold(answer(split(text, size)), { json: true }).object).toEqual(JSON.parse(text));
    });
    fc.assert(property, { seed: 14, numRuns: 200 });
  });

  test.each([
    ["a refusal", [chunk({ refusal: "I cannot." }), chunk({}, "stop")], "provider", "refused to answer: I cannot."],
    ["a filter", answer(['{"port":"'], "content_filter"), "provider", "refused"],
    ["a token limit", answer(['{"port":"Ob'], "length"), "truncated", "token limit"],
    ["JSON that stops", answer(['{"port":"Ob']), "truncated", "cut off"],
    ["no text", answer([]), "truncated", "no JSON"],
    ["prose", answer(["Sure! ", '{"port":"Oban"}']), "syntax", "not the JSON"],
    ["text after the value", answer(['{"port":"Oban"}', " Bye"]), "syntax", "not the JSON"],
    ["the wrong shape", answer(['{"port":7}']), "schema", "at port"],
    [
      "the provider's own verdict",
      [anthropic.start(), ...anthropic.text(0, '{"port":""}'), ...anthropic.end("schema_enforcement_failed")],
      "schema",
      "provider says",
    ],
  ])("%s is an error, and no state is done", async (_name, events, code, words) => {
    const { states, error } = await read(events, { schema });
    expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
    expect(states.filter((state) => state.done)).toEqual([]);
  });

  test("a turn that calls a tool needs no JSON", async () => {
    const events = [chunk({ content: "Looking." }), callChunk("{}", { id: "a", name: "run" }), chunk({}, "tool_calls")];
    const { state, error } = await read(events, { schema });
    expect([state.outcome, state.object, error]).toEqual(["tool-calls", undefined, undefined]);
  });

  test("may follow Gemini's first ending", async () => {
    const events = [[{ executableCode: {} }], [{ text: "[1]" }]].map((parts) =>
      candidate(parts, { finishReason: "STOP" }),
    );
    expect(await read(events, { json: true })).toMatchObject({ state: { object: [1], done: true }, error: undefined });
  });

  test("follows text that is taken back", async () => {
    const withdrawn = [...anthropic.text(0, '{"a":1'), { ...anthropic.stop(0), incomplete: true }];
    const events = [anthropic.start(), ...withdrawn, ...anthropic.text(0, '{"b":2}'), ...anthropic.end("end_turn")];
    expect((await read(events, { json: true })).state.object).toEqual({ b: 2 });
  });

  test("lenient reads it from a Markdown fence, and thinkTags from after a thought", async () => {
    expect((await read(answer(["```json\n", '{"a":1}', "\n```"]), { json: true, lenient: true })).state.object).toEqual(
      { a: 1 },
    );
    const thinking = answer(['<think>{"a":0}</think>', '{"a":1}']);
    expect((await read(thinking, { json: true, thinkTags: true })).state.object).toEqual({ a: 1 });
  });

  test("a schema that is not synchronous is a TypeError", async () => {
    const slow = z.object({}).refine(async () => true);
    expect((await read(answer(["{}"]), { schema: slow })).error).toBeInstanceOf(TypeError);
  });
});

test.each([false, true])("an answer in prose is not told to use lenient, which is %s", async (lenient) => {
  const { error } = await read(answer(["I cannot help with that."]), { json: true, lenient });
  expect(error.message).toMatch(/I cannot help.*may have refused/);
  expect(error.message).not.toContain("lenient");
});

describe("thinkTags", () => {
  const textsOf = ({ parts }) => parts.map(({ type, text }) => `${type}: ${text}`);

  test.each([
    ["\n<think>a < b</think>\n\nYes <think>no</think>", ["reasoning: a < b", "text: Yes <think>no</think>"]],
    ["<think></think>Yes", ["text: Yes"]],
    ["<think>cut off </thi", ["reasoning: cut off </thi"]],
    [" <thinker>", ["text:  <thinker>"]],
    [" <thi", ["text:  <thi"]],
    ["Say <think>a</think>", ["text: Say <think>a</think>"]],
  ])("%j, in pieces of any size", (text, expected) => {
    for (let size = 1; size <= text.length; size++) {
      expect(textsOf(fold(deepFreeze(answer(split(text, size))), { thinkTags: true }))).toEqual(expected);
    }
  });

  test.each([
    [{ name: "thought" }, "<thought>a</thought> b", ["reasoning: a", "text: b"]],
    [{ name: "thought" }, "<think>a</think>", ["text: <think>a</think>"]],
    [{ opened: true }, "\na b\n</think>\n\nc", ["reasoning: a b", "text: c"]],
    [{ opened: true }, "<think>a</think>b", ["reasoning: a", "text: b"]],
    [{ opened: true }, "cut off", ["reasoning: cut off"]],
  ])("%j reads %j, in pieces of any size", (thinkTags, text, expected) => {
    for (let size = 1; size <= text.length; size++) {
      expect(textsOf(fold(answer(split(text, size)), { thinkTags }))).toEqual(expected);
    }
  });

  test("opened does not take the answer of a server that has a member for reasoning", () => {
    const events = [chunk({ reasoning: "The sum." }), ...answer(["The", " end."])];
    expect(textsOf(fold(events, { thinkTags: { opened: true } }))).toEqual(["reasoning: The sum.", "text: The end."]);
  });

  test.each([{ name: "<think>" }, { open: true }, "think"])("%j is a TypeError", (thinkTags) => {
    expect(() => fold([], { thinkTags })).toThrow('"thinkTags"');
  });

  test("is off by default", () => {
    expect(fold(answer(["<think>a</think>b"])).text).toBe("<think>a</think>b");
  });

  test("holds when a provider repeats the whole text", () => {
    const text = "<think>a</think>b";
    const events = [
      { type: "response.output_text.delta", delta: text },
      { type: "response.output_text.done", text },
    ];
    const state = fold(
      events.map((event) => ({ ...event, output_index: 0 })),
      { thinkTags: true },
    );
    expect(textsOf(state)).toEqual(["reasoning: a", "text: b"]);
  });
});
