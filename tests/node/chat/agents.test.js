// What no capture of Claude Code or Codex shows, in model-written events.

import { readChat, toResponse } from "json-sluice/chat";
import { describe, expect, test } from "vitest";
import { settle, streamOf } from "../../support/streams.js";
import { eventsOf } from "./clients.js";
import { anthropic, fold } from "./events.js";

describe("Claude Code", () => {
  const streamed = (events, parent_tool_use_id = null) =>
    events.map((event) => ({ type: "stream_event", event, parent_tool_use_id }));
  const line = (id, block, rest) => ({ type: "assistant", message: { id, content: [block] }, ...rest });
  const said = (id, text, rest) => line(id, { type: "text", text }, rest);
  const result = { type: "result", subtype: "success", result: "Last", stop_reason: "end_turn" };

  test("a subagent's streamed text is marked, and stays out of the answer", () => {
    const state = fold([
      ...streamed([anthropic.start("main"), ...anthropic.text(0, "Ma")]),
      ...streamed([anthropic.start("sub"), ...anthropic.text(0, "Sub")], "call_1"),
      ...streamed([anthropic.delta(0, { type: "text_delta", text: "in" })]),
      said("sub", "Sub", { parent_tool_use_id: "call_1" }),
      said("main", "Main"),
    ]);
    expect(state.text).toBe("Main");
    expect(state.parts).toEqual([
      { type: "text", text: "Main" },
      { type: "text", text: "Sub", subagent: "call_1" },
    ]);
  });

  test("supersedes removes earlier lines", () => {
    const first = [...streamed([anthropic.start("a"), ...anthropic.text(0, "Old")]), said("a", "Old", { uuid: "1" })];
    const state = fold([said("z", "Kept. "), ...first, said("b", "New", { uuid: "2", supersedes: ["1", "unknown"] })]);
    expect(state).toMatchObject({ text: "Kept. New", parts: [{ text: "Kept. " }, { text: "New" }] });
  });

  test("a fallback after a refusal removes the lines that it retracts", () => {
    const fallback = { type: "system", subtype: "model_refusal_fallback", retracted_message_uuids: ["1"] };
    expect(fold([said("a", "Old", { uuid: "1" }), fallback, said("b", "New")]).text).toBe("New");
  });

  describe("a request for permission", () => {
    const call = line("a", { type: "tool_use", id: "k", name: "Bash", input: { command: "ls" } });
    const request = { subtype: "can_use_tool", tool_use_id: "k", decision_reason: "Unlisted" };
    const asked = [call, { type: "control_request", request_id: "p", request }];
    const answer = (response) => ({ type: "control_response", response: { request_id: "p", response } });
    const output = { type: "user", message: { content: [{ type: "tool_result", tool_use_id: "k", content: "" }] } };
    const open = { id: "p", reason: "Unlisted" };

    test.each([
      ["waits", [], "needs-approval", open],
      ["is allowed", [answer({ behavior: "allow" })], "provider", { id: "p", approved: true }],
      ["is denied", [answer({ behavior: "deny", message: "No" }), output], "denied", { approved: false, reason: "No" }],
      ["is cancelled", [{ type: "control_cancel_request", request_id: "p" }], "provider", open],
      ["is followed by progress", [{ type: "tool_progress", tool_use_id: "k" }], "provider", open],
      ["is followed by a result", [output], "done", open],
      ["outlasts its turn", [result], "provider", open],
      ["is among the denials", [output, { ...result, permission_denials: [request] }], "denied", { id: "p" }],
    ])("that %s", (_name, after, status, approval) => {
      const { parts, outcome } = fold([...asked, ...after]);
      expect(parts[0]).toMatchObject({ status, approval });
      expect(outcome).not.toBe("tool-calls");
    });

    test("that a rule answers", () => {
      const denial = { type: "system", subtype: "permission_denied", tool_use_id: "k", message: "No" };
      expect(fold([call, denial]).parts).toMatchObject([{ status: "denied", approval: { reason: "No" } }]);
    });

    test("about no known call is unread", () => {
      expect(fold(asked.slice(1), { provider: "claude-code" }).unread).toEqual(["can_use_tool"]);
    });

    test("is not put to useChat, which cannot answer within a stream", async () => {
      const events = await eventsOf(toResponse(readChat(streamOf([...asked, output, result]))));
      const types = events.map(({ type }) => type).filter((type) => type.startsWith("tool-"));
      expect(types).toEqual(["tool-input-start", "tool-input-available", "tool-output-available"]);
    });
  });

  test.each([
    ["streamed", streamed([anthropic.start("b"), ...anthropic.text(0, "Hello")])],
    ["not streamed", []],
  ])("a message given up for a retry that is %s is withdrawn", (_name, retry) => {
    const notice = { type: "system", subtype: "api_retry", error: "server_error" };
    const abandoned = streamed([anthropic.start("a"), ...anthropic.text(0, "Hel"), ...anthropic.call(1, "{")]);
    expect(fold([...abandoned, notice, ...retry, said("b", "Hello")]).parts).toEqual([{ type: "text", text: "Hello" }]);
  });

  test("a line that comes twice counts once, and the same text in two lines counts twice", () => {
    const [first, second] = [said("a", "Ha", { uuid: "1" }), said("a", "Ha", { uuid: "2" })];
    expect(fold([first, first, second]).text).toBe("HaHa");
  });

  test("an empty block, which gets no line, does not take the next block's", () => {
    const events = streamed([anthropic.start("a"), ...anthropic.text(0, ""), ...anthropic.text(1, "Hi")]);
    expect(fold([...events, said("a", "Hi")]).text).toBe("Hi");
  });

  test.each([{}, { aborted: true }])("cut-off arguments are not completed by a line with %j", (rest) => {
    const events = streamed([anthropic.start("a"), ...anthropic.call(0, '{"path":"/tm')]);
    const { parts } = fold([...events, line("a", { type: "tool_use", id: "call_0", name: "run", input: {} }, rest)]);
    expect(parts).toMatchObject([{ input: { path: "/tm" }, complete: false }]);
  });

  test("a call's line has the last word on its input, which keeps its identity if it is the same", async () => {
    const events = streamed([anthropic.start("a"), ...anthropic.call(0, '{"paths":["a"]}')]);
    const inputsWith = async (input) => {
      const { values } = await settle(readChat([...events, line("a", { type: "tool_use", id: "call_0", input })]));
      return values.slice(-2).map((state) => state.parts[0].input);
    };
    expect(await inputsWith({ paths: ["/a"] })).toEqual([{ paths: ["a"] }, { paths: ["/a"] }]);
    expect(new Set(await inputsWith({ paths: ["a"] })).size).toBe(1);
  });

  test("done follows the latest turn, and a subagent in the background does not reopen it", async () => {
    const turn = [{ type: "system", subtype: "init" }, said("a", "Last"), result];
    const { values, error } = await settle(
      readChat([...turn, said("s", "Late", { parent_tool_use_id: "x" }), turn[0]]),
    );
    expect(values.map((state) => state.done)).toEqual([false, false, true, true, false]);
    expect(values.at(-1).finishReason).toBeUndefined();
    expect(error.code).toBe("truncated");
    expect(fold([...turn, ...turn])).toMatchObject({ text: "LastLast", done: true });
  });

  test("a result that stands alone is the answer", () => {
    expect(fold([result])).toMatchObject({ text: "Last", done: true, finishReason: "end_turn" });
  });
});

test.each([
  ["commandExecution", "completed", "done"],
  ["fileChange", "declined", "denied"],
])("Codex asks for approval of a %s, which is then %s", (type, status, last) => {
  const events = [
    { method: "item/started", params: { item: { type, id: "k" } } },
    { method: `item/${type}/requestApproval`, id: 0, params: { itemId: "k" } },
    { method: "serverRequest/resolved", params: { requestId: 0 } },
    { method: "item/completed", params: { item: { type, id: "k", status } } },
  ];
  const calls = events.map((_, at) => fold(events.slice(0, at + 1)).parts[0]);
  expect(calls.map((call) => call.status)).toEqual(["provider", "needs-approval", "provider", last]);
  expect(calls[1].approval).toEqual({ id: "0" });
});

describe("Codex", () => {
  const note = (method, params) => ({ method, params: { threadId: "main", ...params } });
  const started = note("turn/started");
  const ended = (status, error) => note("turn/completed", { turn: { status, error } });
  const error = { message: "Too busy" };

  test("reasoning deltas are not doubled by their item", () => {
    const { text, parts } = fold([
      note("item/reasoning/summaryTextDelta", { itemId: "r", summaryIndex: 0, delta: "One" }),
      note("item/reasoning/summaryTextDelta", { itemId: "r", summaryIndex: 1, delta: "Tw" }),
      note("item/reasoning/textDelta", { itemId: "r", contentIndex: 0, delta: "Raw" }),
      note("item/completed", { item: { type: "reasoning", id: "r", summary: ["One", "Two"], content: ["Raw"] } }),
    ]);
    expect(text).toBe("");
    expect(parts).toEqual(["One", "Two", "Raw"].map((words) => ({ type: "reasoning", text: words })));
  });

  test("the completed item has the last word on its text", () => {
    const delta = note("item/agentMessage/delta", { itemId: "m", delta: "Draft" });
    expect(fold([delta, note("item/completed", { item: { type: "agentMessage", id: "m", text: "Final" } })]).text).toBe(
      "Final",
    );
  });

  test("a command's output grows live, and a failure is marked", () => {
    const item = { type: "commandExecution", id: "c", command: "make", cwd: "/" };
    const deltas = ["a", "b"].map((delta) => note("item/commandExecution/outputDelta", { itemId: "c", delta }));
    const events = [note("item/started", { item }), ...deltas];
    expect(fold(events).parts).toMatchObject([
      { input: { command: "make" }, complete: true },
      { id: "c", output: "ab", isError: false },
    ]);
    events.push(note("item/completed", { item: { ...item, status: "failed", exitCode: 2, aggregatedOutput: "abc" } }));
    expect(fold(events).parts[1]).toMatchObject({ output: "abc", isError: true, providerData: { exitCode: 2 } });
  });

  test("file changes and MCP calls are tool calls, and unknown items are kept", () => {
    const items = [
      { type: "fileChange", id: "f", changes: [{ path: "a" }], status: "completed" },
      { type: "mcpToolCall", id: "t", server: "docs", tool: "find", arguments: { q: 1 }, result: { content: [] } },
      { type: "novel", id: "n" },
    ];
    expect(fold(items.map((item) => note("item/completed", { item }))).parts).toMatchObject([
      { name: "fileChange", input: { changes: [{ path: "a" }] } },
      { id: "f", isError: false },
      { name: "find", input: { q: 1 }, providerData: { server: "docs" } },
      { id: "t", output: { content: [] } },
      { type: "other", raw: items[2] },
    ]);
  });

  test.each([ended("failed", error), note("error", { error, willRetry: false })])(
    "$method throws its error",
    async (body) => {
      const outcome = await settle(readChat([started, body]));
      expect(outcome.error).toMatchObject({ code: "provider", body, message: expect.stringContaining("Too busy") });
    },
  );

  test("a retry, or another request's failure, does not end a turn", () => {
    const events = [started, note("error", { error, willRetry: true }), { id: 9, error }, ended("completed")];
    expect(fold(events)).toMatchObject({ done: true, finishReason: "completed" });
  });

  test("another thread is a subagent, whose ending is not the chat's", () => {
    const events = [
      started,
      note("item/agentMessage/delta", { threadId: "child", itemId: "m", delta: "Sub" }),
      note("turn/completed", { threadId: "child", turn: { status: "failed" } }),
    ];
    expect(fold(events)).toMatchObject({ text: "", done: false, parts: [{ text: "Sub", subagent: "child" }] });
  });
});
