import { isDeepStrictEqual } from "node:util";
import { parse } from "json-sluice";
import { ChatReducer, readChat } from "json-sluice/chat";
import { describe, expect, test } from "vitest";
import { hasData, readData } from "../../support/data.js";
import { collect, seeded, settle, splitAtRandom, streamOf } from "../../support/streams.js";
import { captures, expectOpenaiChat, summarise } from "./captures.js";
import { fold } from "./events.js";
import { deepFreeze } from "./freeze.js";

/** Larger captures are cut at a seeded sample of bytes, unless CUT_EVERY_BYTE is set. */
const SMALL_BYTES = process.env.CUT_EVERY_BYTE ? Number.POSITIVE_INFINITY : 2000;
const SAMPLED_CUTS = 100;

const named = (name) => captures.find((capture) => capture.name === name);
const partsOf = (name, type) => fold(named(name).events).parts.filter((part) => part.type === type);

function expectOutcome({ values, error }, { provider, failure, expected }) {
  const state = values.at(-1);
  if (failure) {
    expect(error).toMatchObject({ name: "StreamError", code: "provider", body: failure });
    expect(error.message).toContain(failure.error?.message ?? failure.result ?? failure.errors[0]);
    const { text, reasoning, calls, results } = expected;
    expect(summarise(state ?? { text: "", parts: [] })).toMatchObject({ text, reasoning, calls, results });
  } else {
    expect(error).toBeUndefined();
    expect(summarise(state)).toEqual(expected);
    expect(state.done).toBe(true);
  }
  if (state) expect(state.provider).toBe(provider);
}

function cutsOf({ endOffset }) {
  if (endOffset <= SMALL_BYTES) return Array.from({ length: endOffset }, (_, at) => at);
  const random = seeded(endOffset);
  return [endOffset - 1, ...Array.from({ length: SAMPLED_CUTS }, () => Math.floor(random() * endOffset))];
}

describe.skipIf(!hasData)("recorded streams", () => {
  describe.each(captures)("$name", (capture) => {
    const { bytes, events, provider, expected } = capture;

    test("folds to its final state or error, however it is split", async () => {
      const whole = await settle(readChat(bytes));
      expectOutcome(whole, capture);
      for (const [seed, longest] of [16, 300, 5000].entries()) {
        const outcome = await settle(readChat(streamOf(splitAtRandom(bytes, seed, longest))));
        expectOutcome(outcome, capture);
        expect({ ...outcome.values.at(-1), delta: "" }).toEqual({ ...whole.values.at(-1), delta: "" });
      }
    });

    test("folds the same from parsed events, and with its provider named", async () => {
      expectOutcome(await settle(readChat(deepFreeze(events))), capture);
      expectOutcome(
        await settle(readChat(parse(bytes, { format: capture.name.endsWith(".json") ? "json" : "auto" }))),
        capture,
      );
      expectOutcome(await settle(readChat(bytes, { provider })), capture);
    });

    test("gives states that never change, with a new identity only for what differs", async () => {
      let last = { parts: [] };
      const check = (state) => {
        expect(isDeepStrictEqual(deepFreeze(state), last)).toBe(false);
        const renewed = state.parts.filter(
          (part, at) => part !== last.parts[at] && isDeepStrictEqual(part, last.parts[at]),
        );
        expect(renewed).toEqual([]);
        expect(expected.text.startsWith(state.text)).toBe(true);
        last = state;
      };
      const states = readChat(events);
      const { error } = await settle(
        (async function* () {
          for await (const state of states) yield check(state);
        })(),
      );
      expect(error?.code ?? error).toBe(capture.failure && "provider");
    });

    test("is truncated if cut before its first ending", { timeout: 1_800_000 }, async () => {
      const wrong = [];
      for (const cut of cutsOf(capture)) {
        const { values, error } = await settle(readChat(bytes.subarray(0, cut)));
        const calls = values.at(-1)?.parts.filter((part) => part.type === "tool-call") ?? [];
        const isHonest = calls.every(
          (call, at) => !call.complete || isDeepStrictEqual(call.input, expected.calls[at].input),
        );
        if (error?.code !== "truncated" || !isHonest) wrong.push([cut, error?.message]);
      }
      expect(wrong.slice(0, 3)).toEqual([]);
      expect((await settle(readChat(bytes.subarray(0, capture.endOffset)))).error?.code).not.toBe("truncated");
    });

    test("survives any member of an event being of another type", () => {
      const random = seeded(bytes.length);
      const junk = [null, 7, "text", "", true, [], [null], {}, [{}]];
      const spoil = (_key, value) => (random() < 0.04 ? junk[Math.floor(random() * junk.length)] : value);
      for (let round = 0; round < 10; round++) {
        const reducer = new ChatReducer();
        try {
          for (const event of events) reducer.push(JSON.parse(JSON.stringify(event), spoil));
          reducer.end();
        } catch (error) {
          expect(["provider", "truncated"], error.stack).toContain(error.code);
        }
        const answer = reducer.state.parts.filter((part) => part.type === "text" && !part.subagent);
        expect(reducer.state.text).toBe(answer.map((part) => part.text).join(""));
      }
    });

    if (capture.failure) return;
    test("has no event that is unknown, and names those that are put in", () => {
      const unknown = [{ type: "novel.event", delta: "x", error: "only news" }, { method: "novel/event" }, 7, null, {}];
      const { unread, ...rest } = fold(events.flatMap((event) => [...unknown, event]));
      expect(rest).toEqual(fold(events));
      expect(unread).toContain("novel.event");
    });
  });

  test.each([1, 2])("choice: %i follows that choice", async (choice) => {
    const { bytes, events } = named("openai-chat/three-choices.sse");
    const states = await collect(readChat(bytes, { choice }));
    expect(summarise(states.at(-1))).toMatchObject(expectOpenaiChat(events, choice));
  });

  test("a choice that never comes is truncated, despite [DONE]", async () => {
    const { error } = await settle(readChat(named("openai-chat/three-choices.sse").bytes, { choice: 3 }));
    expect(error).toMatchObject({ code: "truncated", message: expect.stringContaining("choice") });
  });

  test("arguments cut off by a token limit are shown, but not complete", () => {
    const name = "anthropic/max-tokens-in-tool-input.sse";
    const rawInput = named(name)
      .events.map((event) => event.delta?.partial_json ?? "")
      .join("");
    const [call] = partsOf(name, "tool-call");
    expect(call).toMatchObject({ complete: false, rawInput, error: "The arguments are cut off." });
    expect(Object.keys(call.input)).not.toEqual([]);
  });

  test("a subagent's parts name the call that started it", () => {
    const [agent, inner] = partsOf("claude-code/subagent.ndjson", "tool-call");
    expect([agent.subagent, inner.subagent]).toEqual([undefined, agent.id]);
    expect(partsOf("claude-code/subagent.ndjson", "tool-result").map((part) => part.subagent)).toEqual([
      agent.id,
      undefined,
    ]);
  });

  test.each([
    ["anthropic/thinking.sse", "signature"],
    ["anthropic/redacted-thinking.sse", "data"],
    ["anthropic/web-search-citations.sse", "encrypted_index"],
    ["claude-code/tool-use-partial.ndjson", "signature"],
    ["gemini/array-thinking.json", "thoughtSignature"],
    ["gemini/partial-args.jsonl", "thoughtSignature"],
    ["gemini/thinking.sse", "thoughtSignature"],
    ["openai-compatible/openrouter-reasoning.sse", "signature"],
    ["openai-responses/reasoning.sse", "encrypted_content"],
    ["openai-responses/web-search.jsonl", "start_index"],
  ])("providerData of %s keeps every %s", (name, member) => {
    const find = (value) => new Set(JSON.stringify(value).match(new RegExp(`"${member}":("[^"]+"|\\d+)`, "g")));
    const { events } = named(name);
    const sent = find(name.includes("responses") ? events.filter(({ type }) => type.endsWith("item.done")) : events);
    expect(sent.size).toBeGreaterThan(0);
    expect(find(fold(events).parts.map((part) => part.providerData))).toEqual(sent);
  });

  test("OpenRouter's reasoning details are joined on the one reasoning part", () => {
    const [part, ...more] = partsOf("openai-compatible/openrouter-reasoning.sse", "reasoning");
    expect(more).toEqual([]);
    expect(part.providerData.reasoning_details).toMatchObject([{ text: part.text }]);
  });

  test.each([
    ["anthropic/http-404.json", "application/json"],
    ["gemini/http-404.json", "text/event-stream"],
  ])("%s is an http error, or a provider error under status 200", async (name, type) => {
    const { bytes, failure } = named(name);
    const read = async (status) =>
      (await settle(readChat(new Response(bytes, { status, headers: { "content-type": type } })))).error;
    expect(await read(404)).toMatchObject({ code: "http", status: 404, body: failure });
    expect(await read(200)).toMatchObject({ code: "provider", body: failure });
  });

  test("a stream that is not a chat says so", async () => {
    const { error } = await settle(readChat(readData("recorded/ollama/pull.ndjson")));
    expect(error.message).toContain("no event of a known chat provider");
  });
});
