// Whether a call may be run, and what follows an answer that has calls. The events are model-written.

import { convertToModelMessages, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { bedrock, ChatReducer, readChat, toMessages, toResponse } from "json-sluice/chat";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { streamOf } from "../../support/streams.js";
import { askChat, eventsOf, openChat, VERSIONS } from "./clients.js";
import { answer, anthropic, callChunk, candidate, chunk, fold, read, sse } from "./events.js";
import { deepFreeze } from "./freeze.js";

const callsOf = ({ parts }) => parts.filter(({ type }) => type === "tool-call");
const statusesOf = (state) => callsOf(state).map(({ status }) => status);

const whole = callChunk('{"a":1}', { id: "k", name: "run" });
const available = (toolCallId = "k") => ({ type: "tool-input-available", toolCallId, toolName: "run", input: {} });
const response = (output, members) => ({ object: "response", id: "r", status: "completed", output, ...members });
const run = (events, outcome) => [
  { type: "RUN_STARTED", runId: "r" },
  ...events,
  { type: "RUN_FINISHED", runId: "r", outcome },
];
const agUiCall = (toolCallId) => [
  { type: "TOOL_CALL_START", toolCallId, toolCallName: "run" },
  { type: "TOOL_CALL_ARGS", toolCallId, delta: '{"a": 1}' },
  { type: "TOOL_CALL_END", toolCallId },
];
const bySubagent = (event) => ({ ...event, subagentRunId: "sub" });
const functionCall = { type: "function_call", call_id: "k", name: "run", arguments: "{}" };
const completed = (members) => ({ type: "response.completed", response: response([functionCall], members) });
const interrupt = { type: "interrupt", interrupts: [{ id: "p", reason: "tool_call", toolCallId: "k" }] };
const mcpRequest = { type: "mcp_approval_request", id: "p", name: "run", arguments: "{}", server_label: "s" };

test.each([
  ["a filter after it", [whole, chunk({}, "content_filter")], ["failed"], "refusal"],
  ["a filter after its ending", [[whole, chunk({}, "stop"), chunk({}, "content_filter")]], ["failed"], "refusal"],
  ["a finish reason that is unknown", [whole, chunk({}, "novel")], ["failed"], "other"],
  [
    "a finish reason after each of two",
    [whole, chunk({}, "tool_calls"), callChunk("{}", { index: 1, id: "l", name: "run" }), "[DONE]"],
    ["ready", "ready"],
    "tool-calls",
  ],
  [
    "two with one index and no ids",
    [callChunk("{}", { name: "one" }), callChunk("{}", { name: "two" }), chunk({}, "stop")],
    ["ready", "ready"],
    "tool-calls",
  ],
  [
    "Anthropic's refusal after it",
    [anthropic.start(), ...anthropic.call(0, "{}"), anthropic.stop(0), ...anthropic.end("refusal")],
    ["failed"],
    "refusal",
  ],
  ["the AI SDK's abort", [available(), { type: "abort" }], ["failed"], "other"],
  [
    "a result that is only progress",
    [available(), { type: "tool-output-available", toolCallId: "k", preliminary: true }, { type: "finish" }],
    ["provider"],
    "stop",
  ],
  [
    "an id that a later step uses again",
    [available(), { type: "tool-output-available", toolCallId: "k" }, { type: "start-step" }, available(), "[DONE]"],
    ["done", "ready"],
    "tool-calls",
  ],
  [
    "AG-UI's interrupt",
    run([...agUiCall("k"), ...agUiCall("l")], interrupt),
    ["needs-approval", "provider"],
    "tool-calls",
  ],
  ["a run that is cancelled", run(agUiCall("k"), { type: "cancelled" }), ["failed"], "other"],
  [
    "a run that lists what it leaves",
    run([...agUiCall("k"), ...agUiCall("l")], { type: "success", pendingToolCallIds: ["l"] }),
    ["provider", "ready"],
    "tool-calls",
  ],
  [
    "a result that only a snapshot has",
    run([...agUiCall("k"), { type: "MESSAGES_SNAPSHOT", messages: [{ role: "tool", toolCallId: "k", content: "7" }] }]),
    ["done"],
    "stop",
  ],
  ["a subagent's, which the run leaves unanswered", run(agUiCall("k").map(bySubagent)), ["ready"], "tool-calls"],
  [
    "the failure of its subagent",
    run([...agUiCall("k"), { type: "SUBAGENT_ERROR" }].map(bySubagent)),
    ["provider"],
    "stop",
  ],
  ["one of AG-UI's that only starts", run([...agUiCall("k"), agUiCall("l")[0]]), ["ready", "failed"], "tool-calls"],
  [
    "one of the AI SDK's that only starts",
    [available(), { type: "tool-input-start", toolCallId: "l", toolName: "run" }, "[DONE]"],
    ["ready", "failed"],
    "tool-calls",
  ],
  ["OpenAI's word that it is incomplete", [response([{ ...functionCall, status: "incomplete" }])], ["failed"], "stop"],
  [
    "a response.completed that hit the limit",
    [completed({ status: "incomplete", incomplete_details: { reason: "max_output_tokens" } })],
    ["failed"],
    "length",
  ],
  ["a response.completed that was cancelled", [completed({ status: "cancelled" })], ["failed"], "other"],
  ["OpenAI's request to allow an MCP call", [response([mcpRequest])], ["needs-approval"], "tool-calls"],
  [
    "a custom tool of the request's, beside xAI's search",
    [
      response([{ type: "custom_tool_call", call_id: "k", name: "sql", input: "" }], {
        tools: [{ type: "x_search" }, { type: "custom", name: "sql" }],
      }),
    ],
    ["ready"],
    "tool-calls",
  ],
  [
    "a call that Google's SDK has run",
    [
      candidate([{ functionCall: { name: "run", args: { a: 1 } } }, { functionResponse: { name: "run" } }]),
      candidate([{ text: "Low." }], { finishReason: "STOP" }),
    ],
    ["done"],
    "stop",
  ],
  [
    "an agent's call",
    [
      { type: "assistant", message: { content: [{ type: "tool_use", id: "k", name: "Bash", input: { a: 1 } }] } },
      { type: "result", subtype: "success" },
    ],
    ["provider"],
    "stop",
  ],
])("a whole call, and %s", async (_name, events, statuses, outcome) => {
  const { states, state } = await read(events);
  expect([statusesOf(state), state.outcome]).toEqual([statuses, outcome]);
  if (!statuses.includes("ready")) expect(states.flatMap(statusesOf)).not.toContain("ready");
  for (const call of callsOf(state)) expect("error" in call).toBe(call.status === "failed");
  for (const { ai } of VERSIONS) {
    const { toRun, error } = await askChat(ai, toResponse(readChat(events)));
    expect([toRun.length, error]).toEqual([statuses.filter((status) => status === "ready").length, undefined]);
  }
});

test.each([
  ["Anthropic", [anthropic.start(), ...anthropic.call(0, "{}"), anthropic.stop(0)], anthropic.end("tool_use")],
  ["AG-UI", run(agUiCall("k")).slice(0, -1), run([]).slice(-1)],
  [
    "Responses",
    [
      { type: "response.created", response: { id: "r" } },
      { type: "response.output_item.done", output_index: 0, item: functionCall },
    ],
    [completed()],
  ],
])("%s: an answer that starts again does not have its call run twice", (_name, start, ending) => {
  expect(statusesOf(fold([...start, ...start, ...ending]))).toEqual(["failed", "ready"]);
});

describe("a backend that runs a call, and goes on with the next response", () => {
  const withId = (member, id, events) => events.map((event) => ({ ...event, [member]: id }));
  const called = [whole, chunk({}, "tool_calls")];
  const geminiCall = candidate([{ functionCall: { name: "run", args: { a: 1 } } }], { finishReason: "STOP" });

  test.each([
    ["openai-chat", [...withId("id", "1", called), ...withId("id", "2", answer(["", "Low."]))]],
    [
      "anthropic",
      [
        ...[anthropic.start("1"), ...anthropic.call(0, "{}"), ...anthropic.end("tool_use")],
        ...[anthropic.start("2"), ...anthropic.text(0, "Low."), ...anthropic.end("end_turn")],
      ],
    ],
    [
      "gemini",
      [
        { ...geminiCall, responseId: "1" },
        { ...candidate([{ text: "Low." }], { finishReason: "STOP" }), responseId: "2" },
      ],
    ],
    [
      "bedrock",
      [
        { contentBlockStart: { start: { toolUse: { toolUseId: "k", name: "run" } } } },
        { messageStop: { stopReason: "tool_use" } },
        { messageStart: {} },
        { contentBlockDelta: { delta: { text: "Low." } } },
        { messageStop: { stopReason: "end_turn" } },
      ],
    ],
  ])("%s: nobody runs it again", async (name, events) => {
    const provider = name === "bedrock" ? bedrock() : name;
    const { states, state } = await read(streamOf(events), { provider });
    expect(states.flatMap(statusesOf)).toContain("ready");
    expect(state).toMatchObject({ outcome: "stop", parts: [{ status: "provider" }, { text: "Low.", step: 2 }] });
    for (const { ai } of VERSIONS) {
      const { toRun, error } = await askChat(ai, toResponse(readChat(streamOf(events), { provider })));
      expect([toRun, error]).toEqual([[], undefined]);
    }
  });

  test("is not a server that gives each chunk its own id", () => {
    const events = [...called, callChunk("{}", { index: 1, id: "l", name: "run" }), chunk({}, "tool_calls")];
    expect(statusesOf(fold(events.map((event, at) => ({ ...event, id: `${at}` }))))).toEqual(["ready", "ready"]);
  });
});

test("the end of a body does not make ready a call that has only begun", async () => {
  function provider(_event, chat) {
    for (const id of ["ended", "given", "begun"]) chat.toolCall(id, "run");
    chat.toolEnd("ended");
    chat.toolInput("given", { a: 1 });
    chat.endsWithBody();
  }
  expect(statusesOf((await read([{}], { provider })).state)).toEqual(["ready", "ready", "failed"]);
});

test.each(VERSIONS)("useChat of ai $version runs no call of an answer that fails after its finish", async ({ ai }) => {
  const events = streamOf([whole, chunk({}, "tool_calls"), { error: { message: "Lost" } }]);
  const { toRun, error } = await askChat(ai, toResponse(readChat(events)));
  expect([toRun, error?.message]).toEqual([[], "The answer failed. Try again."]);
});

test.each(VERSIONS)("useChat of ai $version is asked about a subagent's call", async ({ ai }) => {
  const { parts } = await askChat(ai, toResponse(readChat(run(agUiCall("k").map(bySubagent), interrupt))));
  expect(parts).toMatchObject([{ state: "approval-requested", input: { a: 1 }, approval: { id: "p" } }]);
});

test.each(VERSIONS)("useChat of ai $version shows a provider's call that is withdrawn as failed", async ({ ai }) => {
  const search = anthropic.block(0, { type: "server_tool_use", id: "s", name: "search", input: { q: "tide" } });
  const fallback = anthropic.block(2, { type: "fallback" });
  const events = [anthropic.start(), search, ...anthropic.text(1, "Hm"), fallback, ...anthropic.end("end_turn")];
  const { parts } = await askChat(ai, toResponse(readChat(streamOf(events))));
  expect(parts[0]).toMatchObject({ state: "output-error", errorText: "The call was withdrawn." });
});

test.each([
  ['"{\\"a\\": 1}"', { a: 1 }, '{"a": 1}'],
  ["null", {}, "{}"],
  ['"{ not JSON"', "{ not JSON", '"{ not JSON"'],
])("the arguments %s", (text, input, sentBack) => {
  const state = fold([callChunk(text, { id: "k", name: "run" }), chunk({}, "stop")]);
  expect([state.parts[0].input, toMessages(state)[0].tool_calls[0].function.arguments]).toEqual([input, sentBack]);
});

describe("an approval on a real ai backend", () => {
  const usage = { inputTokens: { total: 3 }, outputTokens: { total: 5 } };
  const finish = (unified) => ({ type: "finish", finishReason: { unified }, usage });
  const question = { id: "u", role: "user", parts: [{ type: "text", text: "Erase it." }] };

  function openBackend() {
    const execute = vi.fn(() => "erased");
    const steps = [
      [{ type: "tool-call", toolCallId: "k", toolName: "erase", input: '{"path":"a"}' }, finish("tool-calls")],
      [{ type: "text-start", id: "0" }, { type: "text-delta", id: "0", delta: "Well." }, finish("stop")],
    ];
    const model = new MockLanguageModelV3({ doStream: async () => ({ stream: streamOf(steps.shift()) }) });
    const tools = { erase: tool({ inputSchema: z.object({ path: z.string() }), needsApproval: true, execute }) };
    async function respond(history) {
      const messages = await convertToModelMessages(history);
      return streamText({ model, tools, messages, stopWhen: stepCountIs(3) }).toUIMessageStreamResponse();
    }
    return { execute, respond };
  }

  test.each([
    [true, "done", "output-available"],
    [false, "denied", "output-denied"],
  ])("with toMessages and from: %s", async (approved, status, uiState) => {
    const { execute, respond } = openBackend();
    const { state: asked } = await read(await respond([question]));
    const [call] = callsOf(asked);
    expect(call).toMatchObject({ status: "needs-approval", complete: false, approval: { id: expect.any(String) } });
    const next = await respond([question, ...toMessages(asked, [{ call, approved }])]);
    const { states, state } = await read(next, { from: deepFreeze(JSON.parse(JSON.stringify(asked))) });
    expect([statusesOf(state), state.outcome, execute.mock.calls.length]).toEqual([[status], "stop", Number(approved)]);
    expect(states.flatMap(statusesOf)).not.toContain("ready");
    expect(toMessages(state)[0].parts).toMatchObject([
      { type: "step-start" },
      { type: "tool-erase", state: uiState, approval: { approved } },
      { type: "step-start" },
      { text: "Well." },
    ]);
  });

  describe.each(VERSIONS)("through toResponse to ai $version", ({ ai }) => {
    test.each([
      [true, false, "output-available"],
      [false, false, "output-denied"],
      [true, true, "output-available"],
    ])("approved: %s, with from: %s", async (approved, usesFrom, state) => {
      const { respond } = openBackend();
      const onToolCall = vi.fn();
      let from;
      async function* relay(history) {
        for await (const now of readChat(respond(history), { from })) {
          if (usesFrom) from = now;
          yield now;
        }
      }
      const chat = openChat(ai, (history) => toResponse(relay(history)), { onToolCall });
      await chat.sendMessage({ text: "Erase it." });
      await chat.addToolApprovalResponse({ id: chat.lastMessage.parts[1].approval.id, approved });
      await chat.sendMessage();
      expect([chat.error, onToolCall.mock.calls]).toEqual([undefined, []]);
      expect(chat.lastMessage.parts).toMatchObject([{}, { state, input: { path: "a" } }, {}, { text: "Well." }]);
    });
  });
});

describe("from", () => {
  const text = (delta) => [{ type: "text-delta", id: "a", delta }];

  test("keeps the earlier parts as they are, and counts delta from their text", async () => {
    const from = fold([...text("Low. "), { type: "data-note", id: "n", data: 1 }, { type: "finish" }]);
    const { states, state } = await read([...text("High."), { type: "data-note", id: "n", data: 2 }, "[DONE]"], {
      from,
    });
    expect(states[0]).toMatchObject({ text: "Low. High.", delta: "High.", done: false });
    expect(state.parts[0]).toBe(from.parts[0]);
    expect(state.parts.slice(1)).toMatchObject([{ value: 2 }, { text: "High.", step: 2 }]);
  });

  test.each([
    ["was ready", [whole, chunk({}, "stop")], "done"],
    ["was cut off", [callChunk('{"a":"x', { id: "k", name: "run" })], "failed"],
    ["had no ending", [available()], "failed"],
  ])("never offers a call that %s", async (_name, events, status) => {
    const { states, state } = await read([chunk({ content: "Hi" }, "stop")], { from: fold(events) });
    expect([new Set(states.flatMap(statusesOf)), state.outcome]).toEqual([new Set([status]), "stop"]);
  });

  test("an approved call that AG-UI announces again is the same call", async () => {
    const [start, , end] = agUiCall("k");
    const events = run([start, end, { type: "TOOL_CALL_RESULT", toolCallId: "k", content: "7" }]);
    const { state } = await read(events, { from: fold(run(agUiCall("k"), interrupt)) });
    expect(callsOf(state)).toMatchObject([{ input: { a: 1 }, status: "done" }]);
  });

  test.each([
    ["AG-UI", run(agUiCall("k"), interrupt), run([], { type: "success", pendingToolCallIds: ["k"] })],
    [
      "the AI SDK",
      [available(), { type: "tool-approval-request", toolCallId: "k", approvalId: "p" }, { type: "finish" }],
      [{ type: "start-step" }, { type: "tool-approval-response", approvalId: "p", approved: true }, { type: "finish" }],
    ],
  ])("an approved call that %s leaves to the caller is ready", (_name, asking, reply) => {
    expect(statusesOf(fold(reply, { from: fold(asking) }))).toEqual(["ready"]);
  });

  test("a stream that broke while the backend ran a call goes on with its result", () => {
    const rest = [{ type: "tool-output-available", toolCallId: "k", output: 7 }, { type: "finish" }];
    expect(statusesOf(fold(rest, { from: fold([available()]) }))).toEqual(["done"]);
  });

  test("a stream of another format is still an error", async () => {
    const { error } = await read([{ token: "Hi" }], { from: fold([chunk({ content: "Hi" }, "stop")]) });
    expect(error.message).toContain("pass a function as provider");
  });

  test("must be a state", () => {
    expect(() => readChat("", { from: [] })).toThrow('"from"');
  });
});

describe("transient data", () => {
  const events = [{ type: "data-note", data: "Looking", transient: true }, { type: "finish" }];

  test.each([
    ["an event at a time", events],
    ["all at once", sse(events)],
  ])("is seen, sent on once, and not kept: %s", async (_name, source) => {
    const { states, state } = await read(source);
    expect([states[0].parts[0].value, state.parts, state.done]).toEqual(["Looking", [], true]);
    const sent = (await eventsOf(toResponse(readChat(source)))).filter(({ type }) => /^(data|reset)-/.test(type));
    expect(sent).toEqual([events[0]]);
  });

  test("is not in a reducer's final state", () => {
    const reducer = new ChatReducer();
    reducer.push(events);
    expect(reducer.end().parts).toEqual([]);
  });
});

describe("toMessages", () => {
  test("gives each step its own messages, with its results between", () => {
    const from = fold([whole, chunk({}, "tool_calls")]);
    const state = fold([chunk({ content: "Low." }, "stop")], { from });
    expect(toMessages(state, [{ call: from.parts[0], output: 7 }])).toMatchObject([
      { role: "assistant", content: null, tool_calls: [{ id: "k" }] },
      { role: "tool", content: "7" },
      { role: "assistant", content: "Low." },
    ]);
  });

  test("leaves out a call that was not run because its answer was stopped", () => {
    expect(toMessages(fold([whole, chunk({}, "length")]))).toEqual([]);
  });

  test("leaves out what Anthropic refuses from before a fallback, and names a result's toolset", () => {
    const content = [
      { type: "thinking", thinking: "Hm", signature: "s" },
      { type: "text", text: "Well, " },
      { type: "tool_use", id: "a", name: "erase", input: {} },
      { type: "server_tool_use", id: "b", name: "web_search", input: {} },
      { type: "server_tool_use", id: "c", name: "web_search", input: {} },
      { type: "web_search_tool_result", tool_use_id: "c", content: [] },
      { type: "fallback", from: { model: "a" }, to: { model: "b" } },
      { type: "thinking", thinking: "So", signature: "t" },
      { type: "tool_use", id: "d", name: "click", input: {}, toolset_name: "browser" },
    ];
    const state = fold([{ type: "message", content, stop_reason: "tool_use" }]);
    expect(toMessages(state, [{ call: callsOf(state).at(-1), output: "ok" }])).toEqual([
      { role: "assistant", content: [content[1], ...content.slice(4)] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "d", toolset_name: "browser", content: "ok" }] },
    ]);
  });

  test("gives OpenAI a result's caller and the answer to its request, and not created_by", () => {
    const caller = { type: "program", caller_id: "g" };
    const call = { type: "function_call", call_id: "k", name: "run", arguments: "{}", caller };
    const shell = (members) => ({ type: "shell_call_output", output: [{ stdout: "", ...members }], ...members });
    const made = { created_by: "u" };
    const state = fold([response([shell(made), { ...call, ...made }, mcpRequest])]);
    const [ours, asked] = callsOf(state);
    expect(
      toMessages(state, [
        { call: ours, output: "ok" },
        { call: asked, approved: false },
      ]),
    ).toEqual([
      shell(),
      call,
      mcpRequest,
      { type: "function_call_output", call_id: "k", caller, output: "ok" },
      { type: "mcp_approval_response", approval_request_id: "p", approve: false },
    ]);
    expect(() => toMessages(state, [{ call: ours, approved: true }])).toThrow("Give any other a result");
  });
});
