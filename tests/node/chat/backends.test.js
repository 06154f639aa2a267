// Streams that the real `ai` and `@ag-ui/encoder` packages write.

import { EventEncoder } from "@ag-ui/encoder";
import { createUIMessageStream, createUIMessageStreamResponse, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { streamOf } from "../../support/streams.js";
import { read } from "./events.js";

describe("the AI SDK as the server", () => {
  const usage = { inputTokens: { total: 3 }, outputTokens: { total: 5 } };
  const finish = (unified) => ({ type: "finish", finishReason: { unified }, usage });
  const words = (kind, ...pieces) => [
    { type: `${kind}-start`, id: "0" },
    ...pieces.map((delta) => ({ type: `${kind}-delta`, id: "0", delta })),
    { type: `${kind}-end`, id: "0" },
  ];
  const calling = (...pieces) => [
    { type: "tool-input-start", id: "k", toolName: "tide" },
    ...pieces.map((delta) => ({ type: "tool-input-delta", id: "k", delta })),
    { type: "tool-input-end", id: "k" },
    { type: "tool-call", toolCallId: "k", toolName: "tide", input: pieces.join("") },
    finish("tool-calls"),
  ];

  /** A backend whose model takes these steps. */
  function serve(steps, execute, options) {
    const model = new MockLanguageModelV3({ doStream: async () => ({ stream: streamOf(steps.shift()) }) });
    const tools = { tide: tool({ inputSchema: z.object({ port: z.string() }), execute }) };
    const settings = { model, tools, prompt: "Hi", stopWhen: stepCountIs(steps.length), onError() {} };
    return streamText(settings).toUIMessageStreamResponse(options);
  }

  const byHand = (execute) => createUIMessageStreamResponse({ stream: createUIMessageStream({ execute }) });

  test("reasoning, a tool round and a second step", async () => {
    const source = { type: "source", sourceType: "url", id: "s", url: "https://a.example" };
    const steps = [
      [...words("reasoning", "Hm"), ...words("text", "Look", "ing. "), ...calling('{"port":"Ob', 'an"}')],
      [source, ...words("text", "Low."), finish("stop")],
    ];
    const messageMetadata = ({ part }) => ({ start: { began: 1 }, finish: { ended: 2 } })[part.type];
    const options = { sendSources: true, messageMetadata, originalMessages: [], generateMessageId: () => "m1" };
    const { states, state, error } = await read(serve(steps, ({ port }) => ({ port, height: 0 }), options));
    expect(error).toBeUndefined();
    expect(state).toMatchObject({ provider: "ai-sdk", id: "m1", text: "Looking. Low.", outcome: "stop" });
    expect(state.providerData).toEqual({ messageMetadata: { began: 1, ended: 2 } });
    expect(state.parts).toEqual([
      { type: "reasoning", text: "Hm" },
      { type: "text", text: "Looking. " },
      { type: "tool-call", id: "k", name: "tide", input: { port: "Oban" }, status: "done", complete: true },
      { type: "tool-result", id: "k", output: { port: "Oban", height: 0 }, isError: false },
      { type: "other", raw: { type: "source-url", sourceId: "s", url: "https://a.example" }, step: 2 },
      { type: "text", text: "Low.", step: 2 },
    ]);
    expect(states.map(({ parts }) => parts[2]?.input)).toContainEqual({ port: "Ob" });
  });

  test("a tool with no execute is the client's to run", async () => {
    const { state } = await read(serve([calling('{"port":"Oban"}')]));
    expect(state).toMatchObject({ outcome: "tool-calls", parts: [{ complete: true }] });
  });

  test("arguments that the server's schema refuses are never complete", async () => {
    const { states, state } = await read(serve([calling('{"port":7}')]));
    expect(states.flatMap(({ parts }) => parts).filter((part) => part.complete)).toEqual([]);
    expect(state.parts[0]).toMatchObject({ input: { port: 7 }, error: expect.any(String) });
  });

  test("a tool's progress is replaced by its result, and its failure is marked", async () => {
    async function* execute() {
      yield "looking";
      yield "low";
    }
    const { state } = await read(serve([calling('{"port":"Oban"}')], execute));
    expect(state.parts.slice(1)).toMatchObject([{ output: "low", providerData: { preliminary: false } }]);
    const failed = await read(serve([calling('{"port":"Oban"}')], () => Promise.reject(new Error("No table"))));
    expect(failed.state.parts[1]).toMatchObject({ type: "tool-result", isError: true });
  });

  test.each([
    ["length", "length"],
    ["content-filter", "refusal"],
  ])("the finish reason %s is the outcome %s", async (reason, outcome) => {
    expect((await read(serve([[...words("text", "Hi"), finish(reason)]]))).state.outcome).toBe(outcome);
  });

  test("a model's failure is a provider error with the server's words", async () => {
    const steps = [[...words("text", "Hi"), { type: "error", error: "Too busy" }]];
    const { state, error } = await read(serve(steps, undefined, { onError: String }));
    expect([state.text, error.code, error.message]).toEqual(["Hi", "provider", expect.stringContaining("Too busy")]);
  });

  test("a stream written by hand has data parts, and needs no finish", async () => {
    const { state, error } = await read(
      byHand(({ writer }) => {
        writer.write({ type: "data-status", id: "a", data: "searching" });
        writer.write({ type: "data-sources", data: [1] });
        writer.write({ type: "data-status", id: "a", data: "found" });
      }),
    );
    expect([state.done, error]).toEqual([true, undefined]);
    expect(state.parts).toMatchObject([
      { type: "data", name: "status", value: "found" },
      { type: "data", name: "sources", value: [1] },
    ]);
  });

  test("structured output is the last step's text, in either kind of response", async () => {
    const json = () => [...words("text", '{"height":', "0}"), finish("stop")];
    const stepped = serve([[...words("text", "Looking."), ...calling('{"port":"Oban"}')], json()], () => 0);
    expect((await read(stepped, { json: true })).state.object).toEqual({ height: 0 });
    const model = new MockLanguageModelV3({ doStream: async () => ({ stream: streamOf(json()) }) });
    const plain = streamText({ model, prompt: "Hi" }).toTextStreamResponse();
    expect((await read(plain, { provider: "text", json: true })).state.object).toEqual({ height: 0 });
  });
});

describe("AG-UI's encoder", () => {
  const ids = { threadId: "t", runId: "r" };
  function run(events, ending) {
    const encoder = new EventEncoder();
    const all = [{ type: "RUN_STARTED", ...ids }, ...events, { type: "RUN_FINISHED", ...ids, ...ending }];
    const body = streamOf(all.map((event) => new TextEncoder().encode(encoder.encode(event))));
    return read(new Response(body, { headers: { "content-type": encoder.getContentType() } }));
  }
  const message = (messageId, delta, rest, kind = "TEXT") => [
    { type: `${kind}_MESSAGE_START`, messageId, role: kind === "TEXT" ? "assistant" : "reasoning", ...rest },
    { type: `${kind}_MESSAGE_CONTENT`, messageId, delta, subagentRunId: rest?.subagentRunId },
    { type: `${kind}_MESSAGE_END`, messageId },
  ];

  test("a whole run", async () => {
    const snapshot = { type: "STATE_SNAPSHOT", snapshot: { step: 1 } };
    const { state, error } = await run(
      [
        ...message("u", "Tide?", { role: "user" }),
        ...message("h", "Hm", {}, "REASONING"),
        { type: "REASONING_ENCRYPTED_VALUE", subtype: "message", entityId: "h", encryptedValue: "c2ln" },
        { type: "TOOL_CALL_START", toolCallId: "k", toolCallName: "tide" },
        { type: "TOOL_CALL_ARGS", toolCallId: "k", delta: '{"port":' },
        { type: "TOOL_CALL_ARGS", toolCallId: "k", delta: '"Oban"}' },
        { type: "TOOL_CALL_END", toolCallId: "k" },
        { type: "TOOL_CALL_RESULT", messageId: "x", toolCallId: "k", content: "low" },
        { type: "CUSTOM", name: "sources", value: [1] },
        snapshot,
        ...message("s", "Aside", { subagentRunId: "helper" }),
        ...message("a", "Low."),
      ],
      { usage: [{ inputTokens: 3, outputTokens: 5 }, { inputTokens: 4 }], result: 7 },
    );
    expect(error).toBeUndefined();
    expect(state).toMatchObject({ provider: "ag-ui", id: "r", text: "Low.", outcome: "stop" });
    expect(state).toMatchObject({
      usage: { inputTokens: 7, outputTokens: 5 },
      providerData: { threadId: "t", result: 7 },
    });
    expect(state.parts).toEqual([
      { type: "reasoning", text: "Hm", providerData: { encryptedValue: "c2ln" } },
      { type: "tool-call", id: "k", name: "tide", input: { port: "Oban" }, status: "done", complete: true },
      { type: "tool-result", id: "k", output: "low", isError: false },
      { type: "data", name: "sources", value: [1] },
      { type: "other", raw: snapshot },
      { type: "text", text: "Aside", subagent: "helper" },
      { type: "text", text: "Low.", step: 2 },
    ]);
  });

  test("chunk events need no start, no end and no id after the first", async () => {
    const { state } = await run([
      { type: "TEXT_MESSAGE_CHUNK", messageId: "a", delta: "H" },
      { type: "TEXT_MESSAGE_CHUNK", delta: "i" },
      { type: "TOOL_CALL_CHUNK", toolCallId: "k", toolCallName: "tide", delta: '{"a"' },
      { type: "TOOL_CALL_CHUNK", delta: ":1}" },
      { type: "TOOL_CALL_CHUNK", toolCallId: "l", toolCallName: "wind" },
    ]);
    expect(state).toMatchObject({
      outcome: "tool-calls",
      parts: [{ text: "Hi" }, { input: { a: 1 }, complete: true }, { name: "wind", complete: true }],
    });
  });

  test("an answer that comes only in a snapshot is read", async () => {
    const messages = [
      { id: "u", role: "user", content: "Tide?" },
      { id: "a", role: "assistant", content: "Low." },
    ];
    expect((await run([{ type: "MESSAGES_SNAPSHOT", messages }])).state.text).toBe("Low.");
  });

  test("a run that is interrupted keeps its questions", async () => {
    const outcome = { type: "interrupt", interrupts: [{ id: "i", reason: "approval" }] };
    expect((await run([], { outcome })).state).toMatchObject({ outcome: "other", providerData: { outcome } });
  });
});
