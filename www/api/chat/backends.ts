// A script as a product's own backend might send it: in AG-UI, in a format of its own, or as plain text.

import { serverEvent } from "../paced.js";
import { ERROR_MESSAGE, fragments, MODEL, type Script, TOOL, TOOL_RESULT } from "./scripts.js";

export function* agUi({ reasoning, text, toolArguments, approval, hasResult, ending }: Script): Generator<string> {
  const run = { threadId: "thread_1", runId: "run_1" };
  const toolCallId = "call_1";
  const event = (type: string, rest: object) => serverEvent({ type, ...rest });
  function* message(kind: string, messageId: string, role: string, content: string) {
    yield event(`${kind}_START`, { messageId, role });
    for (const delta of fragments(content)) yield event(`${kind}_CONTENT`, { messageId, delta });
    yield event(`${kind}_END`, { messageId });
  }

  yield event("RUN_STARTED", run);
  if (hasResult) yield event("TOOL_CALL_RESULT", { messageId: "result_1", toolCallId, content: TOOL_RESULT });
  if (reasoning) {
    yield event("REASONING_START", { messageId: "rs_1" });
    yield* message("REASONING_MESSAGE", "rs_1", "reasoning", reasoning);
    yield event("REASONING_END", { messageId: "rs_1" });
  }
  yield* message("TEXT_MESSAGE", "msg_1", "assistant", text);
  if (toolArguments) {
    yield event("TOOL_CALL_START", { toolCallId, toolCallName: TOOL.name, parentMessageId: "msg_1" });
    for (const delta of fragments(toolArguments)) yield event("TOOL_CALL_ARGS", { toolCallId, delta });
    yield event("TOOL_CALL_END", { toolCallId });
  }
  if (ending === "error") return yield event("RUN_ERROR", { message: ERROR_MESSAGE });
  const interrupts = [{ id: "approval_1", reason: "tool_call", toolCallId, message: approval }];
  yield event("RUN_FINISHED", approval ? { ...run, outcome: { type: "interrupt", interrupts } } : run);
}

export function* inHouse({ reasoning, text, toolArguments, ending }: Script): Generator<string> {
  yield serverEvent({ region: "demo", model: MODEL }, "served-by");
  for (const piece of fragments(reasoning)) yield serverEvent({ text: piece }, "thought");
  for (const piece of fragments(text)) yield serverEvent({ text: piece }, "token");
  if (toolArguments) {
    const id = "call_1";
    yield serverEvent({ id, tool: TOOL.name }, "call");
    for (const piece of fragments(toolArguments)) yield serverEvent({ id, text: piece }, "arguments");
    yield serverEvent({ id }, "called");
  }
  if (ending === "error") yield serverEvent({ text: ERROR_MESSAGE }, "failure");
  else yield serverEvent({ reason: ending === "limit" ? "length" : "stop" }, "end");
}

export const plainText = ({ text }: Script): string[] => fragments(text);
