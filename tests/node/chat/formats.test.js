// The LangGraph runs are what `langgraph dev` (langgraph 1.3.6, langgraph-api 0.16.7) sent for LangChain's agent with a
// fake model. The metadata beside each message is cut down to its node. Bedrock's events go through its own SDK.

import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { BedrockRuntimeClient, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { bedrock, langGraph } from "json-sluice/chat";
import { describe, expect, test } from "vitest";
import { read } from "./events.js";

const callsOf = ({ parts }) => parts.filter(({ type }) => type === "tool-call");
const statusesOf = (state) => callsOf(state).map(({ status }) => status);

describe("langGraph", () => {
  const provider = langGraph();
  const eventsOf = (name) =>
    readFileSync(new URL(`./programs/langgraph-${name}.ndjson`, import.meta.url), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const bodyOf = (events) => events.map(({ event, data }) => `event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
  const run = (name, from) => read(bodyOf(eventsOf(name)), { provider, from });
  const chunk = (id, content, chunk_position = null) => ({
    event: "messages",
    data: [{ type: "AIMessageChunk", id, content, chunk_position }, {}],
  });

  test.each(["tuple", "updates", "values", "growing", "all-modes", "subgraph"])(
    "a run in the mode %s",
    async (name) => {
      const [fromBytes, fromSdk] = await Promise.all([run(name), read(eventsOf(name), { provider })]);
      const { states, state, error } = fromBytes;
      expect([error, state.unread, fromSdk.state.parts]).toEqual([undefined, undefined, state.parts]);
      expect(state).toMatchObject({ outcome: "stop", usage: { inputTokens: 10, outputTokens: 6 } });
      expect(state.parts.filter(({ type }) => type !== "data")).toMatchObject([
        { type: "reasoning", text: "Hm." },
        { type: "text", text: "Looking. " },
        { name: "tide", input: { port: "Oban" }, status: "done" },
        { name: "book", input: { port: "Oban" }, status: "done" },
        { type: "tool-result" },
        { type: "tool-result" },
        { type: "text", text: "Low at noon.", step: 2 },
      ]);
      expect(states.flatMap(statusesOf)).not.toContain("ready");
    },
  );

  test.each([
    ["approved", false],
    ["rejected", true],
  ])("a call waits for approval, and the run goes on once it is %s", async (name, isError) => {
    const { state: asked } = await run("ask");
    expect([asked.outcome, statusesOf(asked)]).toEqual(["tool-calls", ["provider", "needs-approval"]]);
    expect(callsOf(asked)[1].approval.id).toBe(asked.parts.at(-1).value.id);
    const { state } = await run(name, asked);
    expect([state.text, state.outcome, statusesOf(state)]).toEqual(["Looking. Low at noon.", "stop", ["done", "done"]]);
    expect(state.parts.find(({ type, id }) => type === "tool-result" && id === "call_1_1").isError).toBe(isError);
  });

  test("a run that fails is a provider error", async () => {
    const { state, error } = await run("failing");
    expect([state.text, error.code]).toEqual(["Looking. Low ", "provider"]);
    expect(error.message).toContain("The model broke");
  });

  test("a body that ends inside a message is truncated", async () => {
    expect((await read(bodyOf(eventsOf("tuple").slice(0, -2)), { provider })).error.code).toBe("truncated");
  });

  test("the messages of parallel nodes are not mixed", async () => {
    const events = [chunk("a", "Low "), chunk("b", "Wind "), chunk("a", "tide. ", "last"), chunk("b", "west.", "last")];
    expect((await read(events, { provider })).state).toMatchObject({ text: "Low tide. Wind west.", done: true });
  });

  test("a mode that it does not know is named", async () => {
    const { state } = await read([chunk("a", "Hi", "last"), { event: "novel|inner:1", data: {} }], { provider });
    expect(state.unread).toEqual(["novel"]);
  });
});

describe("bedrock", () => {
  const uint32 = (number) => Buffer.from(number.toString(16).padStart(8, "0"), "hex");

  /** A message of Amazon's binary event stream. */
  function frame([type, body]) {
    const header = (name, value) => [name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)];
    const headers = Buffer.from([...header(":message-type", "event"), ...header(":event-type", type)]);
    const payload = Buffer.from(JSON.stringify(body));
    const lengths = Buffer.concat([uint32(16 + headers.length + payload.length), uint32(headers.length)]);
    const message = Buffer.concat([lengths, uint32(crc32(lengths)), headers, payload]);
    return Buffer.concat([message, uint32(crc32(message))]);
  }

  async function converse(events, stopReason) {
    async function* body() {
      yield frame(["messageStart", { role: "assistant" }]);
      yield* [...events, ["messageStop", { stopReason }]].map(frame);
      yield frame(["metadata", { usage: { inputTokens: 5, outputTokens: 3, totalTokens: 8 } }]);
    }
    const client = new BedrockRuntimeClient({
      region: "local",
      endpoint: "http://127.0.0.1",
      credentials: { accessKeyId: "unused", secretAccessKey: "unused" },
      requestHandler: { handle: async () => ({ response: { statusCode: 200, headers: {}, body: body() } }) },
    });
    const { stream } = await client.send(new ConverseStreamCommand({ modelId: "m", messages: [] }));
    return read(stream, { provider: bedrock() });
  }

  const block = (contentBlockIndex, start, ...deltas) => [
    ...(start ? [["contentBlockStart", { contentBlockIndex, start }]] : []),
    ...deltas.map((delta) => ["contentBlockDelta", { contentBlockIndex, delta }]),
    ["contentBlockStop", { contentBlockIndex }],
  ];
  const call = (index, pieces, type) =>
    block(
      index,
      { toolUse: { toolUseId: `k${index}`, name: "tide", type } },
      ...pieces.map((input) => ({ toolUse: { input } })),
    );

  test("reasoning, text, a server's tool and the caller's", async () => {
    const { state, error } = await converse(
      [
        ...block(0, null, { reasoningContent: { text: "Hm" } }, { reasoningContent: { signature: "c2ln" } }),
        ...block(1, null, { text: "Look" }, { text: "ing." }),
        ...call(2, ["{}"], "server_tool_use"),
        ...block(3, { toolResult: { toolUseId: "k2", status: "success" } }, { toolResult: [{ text: "low" }] }),
        ...call(4, ['{"port":"Ob', 'an"}']),
      ],
      "tool_use",
    );
    expect([error, state.unread]).toEqual([undefined, undefined]);
    expect(state).toMatchObject({ outcome: "tool-calls", usage: { inputTokens: 5, outputTokens: 3 } });
    expect(state.parts).toMatchObject([
      { type: "reasoning", text: "Hm" },
      { type: "data", value: { signature: "c2ln" } },
      { type: "text", text: "Looking." },
      { providerExecuted: true, status: "done" },
      { type: "tool-result", output: [{ text: "low" }], isError: false },
      { name: "tide", input: { port: "Oban" }, status: "ready" },
    ]);
  });

  test.each([
    ["tool_use", "tool-calls", "ready"],
    ["max_tokens", "length", "failed"],
    ["guardrail_intervened", "refusal", "failed"],
    ["malformed_tool_use", "other", "failed"],
  ])("a call with no arguments, and then %s", async (reason, outcome, status) => {
    const { state } = await converse(call(0, []), reason);
    expect([state.outcome, statusesOf(state)]).toEqual([outcome, [status]]);
  });

  test("an exception is a provider error, and an unknown member is named", async () => {
    const events = [{ $unknown: ["novel", {}] }, { throttlingException: { message: "Slow down" } }];
    const { state, error } = await read(events, { provider: bedrock() });
    expect([state.unread, error.code, error.status]).toEqual([["novel"], "provider", 429]);
  });
});
