// What no capture shows, in model-written events.

import { readChat } from "json-sluice/chat";
import { describe, expect, test } from "vitest";
import { settle, split } from "../../support/streams.js";
import { anthropic, callChunk, candidate, chunk, fold, sse } from "./events.js";

const ndjson = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const toolCall = (fields) => ({ type: "tool-call", ...fields });

describe("an error in the stream is thrown after the last good state", () => {
  const error = { message: "Too busy" };
  const hi = chunk({ content: "Hi" });
  const geminiHi = candidate([{ text: "Hi" }]);
  const responsesHi = { type: "response.output_text.delta", output_index: 0, content_index: 0, delta: "Hi" };
  test.each([
    ["OpenAI", sse([hi]), { error }],
    ["OpenAI, as bare JSON", sse([hi]), { error }, JSON.stringify],
    ["OpenAI, in a choice", sse([hi]), { choices: [{ index: 0, error, finish_reason: "error" }] }],
    ["vLLM", sse([hi]), { object: "error", ...error }],
    ["an event named error", sse([hi]), error, (body) => `event: error\n${sse([body])}`],
    ["Responses, at the top level", sse([responsesHi]), { type: "error", code: "server_error", ...error }],
    ["Responses, failed", sse([responsesHi]), { type: "response.failed", response: { error } }],
    ["Anthropic", sse([anthropic.start(), ...anthropic.text(0, "Hi")]), { type: "error", error }],
    ["Gemini", sse([geminiHi]), { error }],
    ["Gemini, as indented JSON", sse([geminiHi]), { error }, (body) => JSON.stringify(body, null, 2)],
    ["Gemini, in its array", `[${JSON.stringify(geminiHi)},\r\n`, { error }, (body) => `${JSON.stringify(body)}]`],
    ["Ollama", ndjson([{ response: "Hi", done: false }]), { error: "Too busy" }, JSON.stringify],
  ])("%s", async (_name, start, body, frame = (event) => sse([event])) => {
    const text = start + frame(body);
    for (const chunks of [[text], split(text, 1)]) {
      const outcome = await settle(readChat(chunks));
      expect(outcome.values.at(-1)).toMatchObject({ text: "Hi", done: false });
      expect(outcome.error).toMatchObject({ code: "provider", body, message: expect.stringContaining("Too busy") });
    }
  });
});

describe("OpenAI Chat Completions", () => {
  const first = { id: "a", name: "run" };
  const callOf = (pieces, reason, options) =>
    fold([callChunk("", first), ...pieces.map((piece) => callChunk(piece)), chunk({}, reason)], options).parts[0];

  test.each([
    ["cut off by the token limit", ['{"a":"x', "y"], "length", { input: { a: "xy" }, rawInput: '{"a":"xy' }],
    ["cut off under another reason", ['{"a":[1,2'], "tool_calls", { input: { a: [1] } }],
    ["cut off before they start", [], "length", { input: {} }],
    ["a number that may be cut off", ["12"], "length", { input: {} }],
    ["not JSON", ['{"a":1,', "oops", "}"], "tool_calls", { input: { a: 1 }, rawInput: '{"a":1,oops}' }],
    ["followed by more", ['{"a":1}', '{"a":2}'], "tool_calls", { input: { a: 1 } }],
  ])("arguments %s are not complete, and the chat goes on", (_name, pieces, reason, expected) => {
    expect(callOf(pieces, reason)).toMatchObject({ complete: false, error: expect.any(String), ...expected });
  });

  test.each([
    ["absent", [], "tool_calls", {}],
    ["blank", [" "], "stop", {}],
    ["null", ["null"], "stop", {}],
    ["split inside a surrogate pair", ['{"a":"\ud83d', '\ude00"}'], "tool_calls", { a: "😀" }],
  ])("arguments that are %s are complete", (_name, pieces, reason, input) => {
    expect(callOf(pieces, reason)).toEqual(toolCall({ ...first, input, status: "ready", complete: true }));
  });

  test("arguments that are whole before the token limit are complete, but not ready", () => {
    expect(callOf(['{"a":1}'], "length")).toMatchObject({ input: { a: 1 }, complete: true, status: "failed" });
  });

  test("the grammar's options apply to arguments", () => {
    expect(callOf(['{"n":9007199254740993}'], "stop", { bigInts: "bigint" }).input).toEqual({ n: 9007199254740993n });
    expect(callOf(['{"a":1,}'], "stop", { lenient: true }).complete).toBe(true);
    expect(callOf(['{"a":[[]]}'], "stop", { maxDepth: 2 }).error).toContain("maxDepth");
    expect(callOf(['{"a":"01234', '56789"}'], "stop", { maxRecordBytes: 12 }).error).toContain("maxRecordBytes");
  });

  test("interleaved calls each get their own pieces", () => {
    const second = { index: 1, id: "b", name: "walk" };
    const events = [
      callChunk('{"a":', first),
      callChunk('{"b":', second),
      callChunk("1}"),
      callChunk("2}", { index: 1 }),
    ];
    const { parts } = fold([...events, chunk({}, "tool_calls")]);
    expect(parts).toMatchObject([
      { input: { a: 1 }, complete: true },
      { input: { b: 2 }, complete: true },
    ]);
  });

  test.each([0, undefined])("calls that all have the index %s are told apart", (index) => {
    const { parts } = fold([
      callChunk('{"a":1}', { ...first, index }),
      callChunk('{"b":', { id: "b", name: "run", index }),
    ]);
    expect(parts).toMatchObject([
      { id: "a", input: { a: 1 }, complete: true },
      { id: "b", complete: false },
    ]);
  });

  test("a call whose id and name come with every piece is one call", () => {
    expect(fold([callChunk('{"a"', first), callChunk(":1}", first)]).parts).toMatchObject([{ input: { a: 1 } }]);
  });

  test("the older function_call is a tool call", () => {
    const pieces = [{ name: "run", arguments: '{"a"' }, { arguments: ":1}" }].map((call) =>
      chunk({ function_call: call }),
    );
    expect(fold([...pieces, chunk({}, "function_call")]).parts).toEqual([
      toolCall({ name: "run", input: { a: 1 }, status: "ready", complete: true }),
    ]);
  });

  test("[DONE] ends an answer that has no finish reason", async () => {
    const { values, error } = await settle(readChat(`${sse([chunk({ content: "Hi" })])}data: [DONE]\n\n`));
    expect([values.at(-1), error]).toMatchObject([{ text: "Hi", done: true }, undefined]);
  });

  test("an answer that was not streamed is read too", async () => {
    const body = JSON.stringify(
      { choices: [{ index: 0, message: { content: "Hi" }, finish_reason: "stop" }] },
      null,
      2,
    );
    expect(await settle(readChat(body))).toMatchObject({ values: [{ text: "Hi", done: true }] });
  });

  test("annotations, images and Groq's usage are kept", () => {
    const [note, image] = [{ type: "url_citation" }, { type: "image_url" }];
    const usage = { choices: [], x_groq: { usage: { prompt_tokens: 1, completion_tokens: 0 } } };
    expect(fold([chunk({ content: "Hi" }), chunk({ annotations: [note], images: [image] }), usage])).toMatchObject({
      parts: [
        { text: "Hi", providerData: { annotations: [note] } },
        { type: "other", raw: image },
      ],
      usage: { inputTokens: 1, outputTokens: 0 },
    });
  });
});

describe("OpenAI Responses", () => {
  const event = (name, fields) => ({ type: `response.${name}`, output_index: 0, ...fields });
  const item = { type: "function_call", call_id: "a", name: "run", arguments: "" };
  const started = [event("output_item.added", { item }), event("function_call_arguments.delta", { delta: '{"a":"x' })];

  test("an incomplete response gives its reason, and leaves its call incomplete", () => {
    const done = event("output_item.done", { item: { ...item, arguments: '{"a":"x', status: "incomplete" } });
    const end = event("incomplete", { response: { incomplete_details: { reason: "max_output_tokens" } } });
    expect(fold([...started, done, end])).toMatchObject({
      done: true,
      finishReason: "max_output_tokens",
      parts: [{ input: { a: "x" }, complete: false }],
    });
  });

  test.each(["xy", "other"])("the finished item has the last word on its arguments: %s", (a) => {
    const done = event("output_item.done", { item: { ...item, arguments: JSON.stringify({ a }) } });
    expect(fold([...started, done]).parts).toMatchObject([{ input: { a }, complete: true }]);
  });

  test("a custom tool's input is text", () => {
    const custom = { type: "custom_tool_call", call_id: "a", name: "shell", input: "" };
    const deltas = ["ls", " -l"].map((delta) => event("custom_tool_call_input.delta", { delta }));
    const events = [event("output_item.added", { item: custom }), ...deltas];
    expect(fold(events).parts).toMatchObject([{ input: "ls -l", complete: false }]);
    events.push(event("output_item.done", { item: { ...custom, input: "ls -l" } }));
    expect(fold(events).parts).toMatchObject([{ input: "ls -l", complete: true }]);
  });

  test("refusals and raw reasoning stay out of the text", () => {
    const events = [
      event("reasoning_text.delta", { delta: "Hm" }),
      event("refusal.delta", { output_index: 1, delta: "No" }),
    ];
    expect(fold(events)).toMatchObject({
      text: "",
      parts: [
        { type: "reasoning", text: "Hm" },
        { type: "refusal", text: "No" },
      ],
    });
  });

  test("output that comes only with the ending is read", () => {
    const output = [{ type: "message", content: [{ type: "output_text", text: "Hi" }] }];
    expect(fold([event("completed", { response: { output } })])).toMatchObject({ text: "Hi", done: true });
  });
});

describe("Anthropic", () => {
  test.each([
    ["", "tool_use", true],
    ["", "max_tokens", false],
    ['{"a":', "max_tokens", false],
    ['{"a":1}', "max_tokens", true],
  ])("a stopped block with the arguments %j, then %s, has complete: %s", (text, reason, complete) => {
    const events = [anthropic.start(), ...anthropic.call(0, text), anthropic.stop(0), ...anthropic.end(reason)];
    expect(fold(events).parts).toMatchObject([{ complete }]);
  });

  test("a server tool is marked, and so is its failure", () => {
    const content = { type: "web_search_tool_result_error" };
    const blocks = [
      { type: "server_tool_use", id: "a", name: "web_search", input: {} },
      { type: "web_search_tool_result", tool_use_id: "a", content },
    ];
    const { parts } = fold(blocks.map((block, index) => anthropic.block(index, block)));
    expect(parts).toMatchObject([{ providerExecuted: true }, { id: "a", output: content, isError: true }]);
  });

  test("an unknown block is kept, with its deltas", () => {
    const [raw, delta] = [{ type: "novel" }, { type: "novel_delta", content: "x" }];
    const { parts } = fold([anthropic.block(0, raw), anthropic.delta(0, delta)]);
    expect(parts).toEqual([{ type: "other", raw, providerData: { deltas: [delta] } }]);
  });

  test("text follows the order of the blocks, not of their deltas", () => {
    const late = anthropic.delta(0, { type: "text_delta", text: "b" });
    expect(fold([...anthropic.text(0, "a"), ...anthropic.text(1, "c"), late]).text).toBe("abc");
  });

  test("[DONE] from a proxy does not stand in for message_stop", async () => {
    const { error } = await settle(readChat(`${sse(anthropic.text(0, "Hi"))}data: [DONE]\n\n`));
    expect(error.code).toBe("truncated");
  });
});

describe("Gemini", () => {
  const streamed = (...pieces) => [
    candidate([{ functionCall: { name: "run", willContinue: true } }]),
    ...pieces.map((piece) => candidate([{ functionCall: { partialArgs: [piece], willContinue: true } }])),
  ];
  const closing = candidate([{ functionCall: {} }], { finishReason: "STOP" });

  test("an argument's name may have a space", async () => {
    const events = [...streamed({ jsonPath: "$.user.first name", stringValue: "Io" }), closing];
    const { values } = await settle(readChat(sse(events)));
    expect(values.at(-1).parts).toMatchObject([{ input: { user: { "first name": "Io" } }, complete: true }]);
  });

  test("a blocked prompt ends the chat with its reason", async () => {
    expect(await settle(readChat(sse([{ promptFeedback: { blockReason: "SAFETY" } }])))).toMatchObject({
      values: [{ text: "", parts: [], done: true, finishReason: "SAFETY", outcome: "refusal", provider: "gemini" }],
    });
  });

  test("content after a finish reason needs another", async () => {
    const events = [candidate([{ text: "a" }], { finishReason: "STOP" }), candidate([{ text: "b" }])];
    expect((await settle(readChat(events))).error.code).toBe("truncated");
    expect((await settle(readChat([events[0], candidate([{ text: "" }])]))).error).toBeUndefined();
  });

  test("choice follows a candidate", () => {
    const events = [candidate([{ text: "a" }]), candidate([{ text: "b" }], { index: 1 })];
    expect([fold(events).text, fold(events, { choice: 1 }).text]).toEqual(["a", "b"]);
  });

  test("arguments by path build nested values", () => {
    const events = streamed(
      { jsonPath: "$.stops[0].name", stringValue: "Li", willContinue: true },
      { jsonPath: "$.stops[0].name", stringValue: "ma" },
      { jsonPath: "$.stops[1].days", numberValue: 0 },
      { jsonPath: "$['a.b']", boolValue: false },
      { jsonPath: "$.__proto__.none", nullValue: "NULL_VALUE" },
    );
    const [call] = fold([...events, closing]).parts;
    expect(JSON.stringify(call.input)).toBe(
      '{"stops":[{"name":"Lima"},{"days":0}],"a.b":false,"__proto__":{"none":null}}',
    );
    expect(call.complete).toBe(true);
  });

  test.each(["$.list[4000000000]", "$..a", "a"])("the path %s spoils only its call", (jsonPath) => {
    const state = fold([...streamed({ jsonPath, numberValue: 1 }), closing]);
    expect(state).toMatchObject({ done: true, parts: [{ complete: false, error: expect.stringContaining(jsonPath) }] });
  });

  test.each([[[]], [[{ functionCall: {} }]]])(
    "arguments by path that meet the token limit with %j are not complete",
    (parts) => {
      const events = [
        ...streamed({ jsonPath: "$.a", stringValue: "x" }),
        candidate(parts, { finishReason: "MAX_TOKENS" }),
      ];
      expect(fold(events).parts).toMatchObject([{ input: { a: "x" }, complete: false }]);
    },
  );

  test("grounding and every signature are kept", () => {
    const groundingMetadata = { webSearchQueries: ["q"] };
    const signed = (thoughtSignature) => ({ text: "", thoughtSignature });
    const { parts } = fold([candidate([{ text: "a" }, signed("1")], { groundingMetadata }), candidate([signed("2")])]);
    expect(parts.map((part) => part.providerData)).toEqual([
      { groundingMetadata },
      { thoughtSignature: "1" },
      { thoughtSignature: "2" },
    ]);
  });
});

describe("the ending of a Responses stream", () => {
  const call = (call_id, text = '{"a":1}') => ({ type: "function_call", call_id, name: "run", arguments: text });
  const message = { type: "message", id: "m", content: [{ type: "output_text", text: "Hi" }] };
  const item = (step, output_index, item) => ({ type: `response.output_item.${step}`, output_index, item });
  const words = (kind, delta) => ({ type: `response.${kind}.delta`, output_index: 0, delta });
  const ready = (id) => [id, { a: 1 }, "ready"];

  test.each([
    ["brings a call that was not streamed", [words("output_text", "Hi")], [message, call("k")], ["Hi", ready("k")]],
    ["brings a second call", [item("done", 0, call("k"))], [call("k"), call("l")], [ready("k"), ready("l")]],
    ["brings the arguments of a call that only began", [item("added", 0, call("k", ""))], [call("k")], [ready("k")]],
    ["brings the answer after streamed reasoning", [words("reasoning_text", "Hm")], [message], ["Hm", "Hi"]],
    ["does not double a call that it gives a new id", [item("done", 0, call("k"))], [call("new")], [ready("k")]],
    ["does not double a call that came with no index", [item("done", undefined, call("k"))], [call("k")], [ready("k")]],
  ])("%s", (_, streamed, output, expected) => {
    const { parts } = fold([...streamed, { type: "response.completed", response: { id: "r", output } }]);
    expect(parts.map((part) => part.text ?? [part.id, part.input, part.status])).toEqual(expected);
  });
});
