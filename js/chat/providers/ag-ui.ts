// The events of the Agent–User Interaction protocol.

import { isString } from "../../options/check.js";
import type { LiveText } from "../live-part.js";
import type { Transcript } from "../transcript.js";
import type { TextType } from "../types.js";
import { asCount, asList, asObject, asObjects, asText, typeOf, type WireObject } from "../wire.js";
import { openWriter } from "../writer.js";
import { expandChunks } from "./ag-ui-chunks.js";
import { type EventReader, entry, type Provider } from "./provider.js";

/** What has a place in a part, or is said anew by every event. */
const PLACED = [
  "type",
  "delta",
  "role",
  "messageId",
  "toolCallId",
  "toolCallName",
  "content",
  "subagentRunId",
  "timestamp",
  "rawEvent",
];

/** Steps here are an agent's own, such as the nodes of a graph. A span of reasoning only brackets its messages. */
const HARMLESS = /^(RAW|STEP_(STARTED|FINISHED)|(REASONING|THINKING)_(START|END))$/;
/** What is kept whole, as an `other` part. */
const OTHER = /^((STATE|ACTIVITY)_(SNAPSHOT|DELTA)|SUBAGENT_(STARTED|FINISHED|ERROR))$/;

/** A run has one count for each model that it used. */
function total(usage: WireObject[], name: string): number | undefined {
  const counts = usage.flatMap((counted) => asCount(counted[name]) ?? []);
  return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined;
}

function open(transcript: Transcript): EventReader {
  const { calls, list } = transcript;
  const chat = openWriter(transcript, { success: "stop" });
  const texts = new Map<unknown, LiveText>();
  /** The messages of the user or the system that the run repeats. */
  const foreign = new Set<unknown>();
  /** The last message of a snapshot that nothing has been streamed after. */
  let lastOfSnapshot: WireObject | undefined;
  const failedSubagents = new Set<unknown>();
  calls.areProvisional = true;

  function read(event: WireObject): void {
    const type = asText(event.type) ?? "";
    list.subagent = asText(event.subagentRunId);
    if (type === "SUBAGENT_ERROR") failedSubagents.add(event.subagentRunId);
    if (/^TEXT_MESSAGE_(START|CONTENT|END)$/.test(type)) readText("text", type, event);
    else if (/^(REASONING|THINKING_TEXT)_MESSAGE_(START|CONTENT|END)$/.test(type)) readText("reasoning", type, event);
    else if (/^TOOL_CALL_(START|ARGS|END|RESULT)$/.test(type)) readTool(type, event);
    else if (/^RUN_(STARTED|FINISHED|ERROR)$/.test(type)) readRun(type, event);
    else if (type === "CUSTOM") chat.data(event.name, event.value);
    else if (type === "REASONING_ENCRYPTED_VALUE") readEncrypted(event);
    else if (type === "MESSAGES_SNAPSHOT") readSnapshot(event);
    else if (OTHER.test(type)) transcript.other(event);
    else if (!HARMLESS.test(type)) transcript.noteUnread(typeOf(event));
  }

  const keyOf = (type: TextType, id: unknown): string => `${type} ${asText(id)}`;

  function liveText(type: TextType, id: unknown): LiveText {
    return entry(texts, keyOf(type, id), () => {
      if (type === "text") transcript.endAnswer();
      return transcript.text(type);
    });
  }

  function readText(kind: TextType, type: string, event: WireObject): void {
    const { messageId, role } = event;
    if (role === "user" || role === "system" || role === "developer") foreign.add(messageId);
    if (foreign.has(messageId)) return;
    const isStart = type.endsWith("START");
    // The older events of thinking have no ids.
    if (isStart && (!messageId || !texts.get(keyOf(kind, messageId))?.isShown)) texts.delete(keyOf(kind, messageId));
    const live = liveText(kind, messageId).append(event.delta).keep(event, PLACED);
    if (isStart) live.start();
    if (type.endsWith("END")) live.end();
  }

  function readEncrypted({ subtype, entityId, encryptedValue }: WireObject): void {
    if (subtype !== "tool-call" && !texts.get(keyOf("reasoning", entityId))?.isShown) {
      texts.delete(keyOf("reasoning", entityId));
    }
    (subtype === "tool-call" ? chat.callOf(entityId) : liveText("reasoning", entityId)).keep({ encryptedValue });
  }

  function readTool(type: string, event: WireObject): void {
    const { toolCallId: id, toolCallName } = event;
    if (type === "TOOL_CALL_START") {
      lastOfSnapshot = undefined;
      chat.toolCall(id, toolCallName).keep(event, PLACED);
    }
    if (asText(event.delta)) chat.toolInput(id, event.delta);
    if (type === "TOOL_CALL_END") chat.toolEnd(id);
    if (type === "TOOL_CALL_RESULT") chat.toolResult(id, event.content).keep(event, PLACED);
  }

  /** A snapshot is the whole conversation. It corrects what was streamed, and may have results that were not. */
  function readSnapshot(event: WireObject): void {
    const messages = asObjects(event.messages);
    const ofAnswer = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);
    for (const { id, role, content, toolCallId } of ofAnswer) {
      if (role === "assistant") texts.get(keyOf("text", id))?.settle(content);
      const call = role === "tool" ? calls.find(toolCallId) : undefined;
      if (call && call.part.status !== "done") chat.toolResult(toolCallId, content);
    }
    lastOfSnapshot = ofAnswer.at(-1);
    transcript.other(event);
  }

  function readRun(type: string, event: WireObject): void {
    const usage = asObjects(event.usage);
    if (type === "RUN_STARTED") {
      calls.abandonUnended();
      transcript.begin();
      texts.clear();
      lastOfSnapshot = undefined;
    }
    transcript.identify(event.runId, usage.at(-1)?.model);
    transcript.keep(event, [...PLACED, "runId"]);
    chat.usage({
      inputTokens: total(usage, "inputTokens"),
      outputTokens: total(usage, "outputTokens"),
      cachedTokens: total(usage, "cachedInputTokens"),
      reasoningTokens: total(usage, "reasoningTokens"),
      raw: usage.length === 1 ? usage[0] : undefined,
    });
    if (type === "RUN_ERROR") chat.fail(event.message, event);
    if (type === "RUN_FINISHED") finish(event.outcome);
  }

  function finish(outcome: unknown): void {
    // An agent that does not stream gives its answer only as the end of the conversation.
    if (texts.size === 0 && lastOfSnapshot?.role === "assistant") chat.text(lastOfSnapshot.content);
    const { type = outcome, interrupts, pendingToolCallIds } = asObject(outcome);
    const pending = new Set(asList(pendingToolCallIds));
    // An interrupted run keeps its calls. One that has ended may list those that it leaves to the caller. With no list,
    // it leaves all that have no result, even a subagent's.
    for (const call of calls.ofTurn) {
      const { id, subagent } = call.part;
      if (type === "interrupt" || pending.size > 0) call.learn({ isRunElsewhere: !pending.has(id) });
      else if (subagent && !failedSubagents.has(subagent)) call.learn({ isRunElsewhere: false });
    }
    for (const call of [...pending].map((id) => calls.find(id))) {
      if (call?.part.status === "needs-approval") call.noteApproval(undefined, true, undefined);
    }
    for (const { id, toolCallId, message } of asObjects(interrupts)) {
      calls.find(toolCallId)?.noteApproval(id, undefined, message);
    }
    chat.finish(type);
  }

  return { read: expandChunks(read) };
}

export const agUi: Provider = {
  recognises({ type, runId, threadId, messageId, toolCallId, message }) {
    if (type === "RUN_ERROR") return isString(message);
    return (
      /^(RUN|TEXT_MESSAGE|TOOL_CALL)_[A-Z]+$/.test(asText(type) ?? "") && (runId ?? threadId ?? messageId ?? toolCallId)
    );
  },
  open,
};
