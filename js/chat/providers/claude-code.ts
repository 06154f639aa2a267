// Claude Code's stream-json. With partial messages, each block comes twice: as Anthropic's events, and then whole in
// an `assistant` line, which takes over the part that the events began.

import { isString } from "../../options/check.js";
import type { LivePart } from "../live-part.js";
import { providerError } from "../provider-error.js";
import { ToolCall } from "../tool-call.js";
import type { Transcript } from "../transcript.js";
import { asCount, asList, asObject, asObjects, asText, typeOf, type WireObject } from "../wire.js";
import { AgentApprovals } from "./agent-approvals.js";
import { ANTHROPIC_OUTCOMES, addBlock, BlockStream, noteUsage, settleBlock } from "./anthropic-blocks.js";
import { type EventReader, outcomeOf, type Provider } from "./provider.js";

/** Lines that tell of the session, and change nothing in its answer. */
const HARMLESS = ["active_goal", "auth_status", "prompt_suggestion", "rate_limit_event", "tool_use_summary"];
/** The same, among the subtypes of `system`. */
const HARMLESS_SYSTEM = [
  ...["api_retry", "background_tasks_changed", "commands_changed", "compact_boundary", "control_request_progress"],
  ...["elicitation_complete", "files_persisted", "hook_progress", "hook_response", "hook_started", "informational"],
  ...["memory_recall", "mirror_error", "model_refusal_no_fallback", "notification", "plugin_install"],
  ...["session_state_changed", "session_writes_lost", "status", "task_notification", "task_progress", "task_updated"],
  ...["thinking_tokens", "worker_shutting_down"],
];

/** The message that the main agent, or one subagent, is streaming. */
interface OpenMessage {
  id: unknown;
  blocks: BlockStream;
  /** The streamed blocks that no `assistant` line has repeated yet. */
  unclaimed: { block: WireObject; live: LivePart }[];
  hasStopped: boolean;
}

function claim({ unclaimed }: OpenMessage, { type, id }: WireObject): LivePart | undefined {
  // A block that stayed empty gets no line.
  const at = unclaimed.findIndex(
    ({ block, live }, index) =>
      block.type === type &&
      block.id === id &&
      (live.isShown || (live.index === undefined && index === unclaimed.length - 1)),
  );
  return at < 0 ? undefined : unclaimed.splice(at, 1)[0]?.live;
}

function open(transcript: Transcript): EventReader {
  const { list } = transcript;
  const messages = new Map<string | undefined, OpenMessage>();
  /** The parts of each line, by its uuid. */
  const lines = new Map<unknown, LivePart[]>();
  const approvals = new AgentApprovals(transcript);
  transcript.calls.areRunElsewhere = true;

  function read(line: WireObject): void {
    list.subagent = asText(line.parent_tool_use_id);
    if (line.type === "stream_event") readEvent(line);
    else if (line.type === "assistant" || line.type === "user") readMessage(line);
    else if (line.type === "result") readResult(line);
    else if (line.type === "system") readSystem(line);
    else if (line.type === "control_request") readRequest(line.request_id, asObject(line.request));
    else if (line.type === "control_response") readResponse(asObject(line.response));
    else if (line.type === "control_cancel_request") approvals.close(line.request_id);
    else if (line.type === "tool_progress") noteRunning(line.tool_use_id);
    else if (line.type === "conversation_reset") list.clear();
    else if (!HARMLESS.includes(asText(line.type) ?? "")) transcript.noteUnread(typeOf(line));
  }

  function begin(id: unknown, model: unknown): void {
    if (list.subagent) return;
    transcript.begin();
    transcript.identify(id, model);
  }

  function readSystem(line: WireObject): void {
    const subtype = asText(line.subtype) ?? "";
    if (subtype === "init") readInit(line);
    else if (subtype === "permission_denied") approvals.deny(line.tool_use_id, line.message);
    else if (subtype === "task_started") noteRunning(line.tool_use_id);
    else if (subtype === "model_refusal_fallback") removeLines(line.retracted_message_uuids);
    else if (subtype === "local_command_output") transcript.other(line);
    else if (!HARMLESS_SYSTEM.includes(subtype)) transcript.noteUnread(`system/${subtype}`);
  }

  /** Other requests, such as for a hook, are between Claude Code and its host. */
  function readRequest(id: unknown, { subtype, tool_use_id, decision_reason }: WireObject): void {
    if (subtype === "can_use_tool") approvals.ask(subtype, id, tool_use_id, decision_reason);
  }

  /** The host's answer is among the lines only if it is echoed, or the host adds it. */
  function readResponse({ request_id, response }: WireObject): void {
    const { behavior, message } = asObject(response);
    approvals.close(request_id, behavior ? behavior === "allow" : undefined, message);
  }

  function noteRunning(callId: unknown): void {
    transcript.calls.find(callId)?.learn({ isApprovalClosed: true });
  }

  function removeLines(uuids: unknown): void {
    for (const uuid of asList(uuids)) for (const live of lines.get(uuid) ?? []) live.remove();
  }

  function readInit(line: WireObject): void {
    begin(undefined, line.model);
    if (!list.subagent) transcript.keep(line, ["type", "subtype", "model", "uuid"]);
  }

  /** The message with this id. Another that never stopped was given up for a retry, and is withdrawn. */
  function messageOf(id: unknown): OpenMessage {
    let message = messages.get(list.subagent);
    if (!message || (id && message.id && id !== message.id)) {
      if (!message?.hasStopped) for (const { live } of message?.unclaimed ?? []) live.remove();
      if (message) transcript.startStep();
      message = { id, blocks: new BlockStream(transcript, false), unclaimed: [], hasStopped: false };
      messages.set(list.subagent, message);
    }
    message.id ??= id;
    return message;
  }

  function readEvent(line: WireObject): void {
    const event = asObject(line.event);
    const { id, model } = asObject(event.message);
    const message = messageOf(id);
    const live = message.blocks.read(event);
    if (live) message.unclaimed.push({ block: asObject(event.content_block), live });
    if (event.type === "message_start") begin(id, model);
    if (event.type === "message_stop") message.hasStopped = true;
    // When its connection to the model breaks, Claude Code closes the message itself, and says how much of it stands.
    const firstAbandoned = asCount(asObject(line.abandoned_blocks).from_block_index);
    if (firstAbandoned !== undefined) message.blocks.removeFrom(firstAbandoned);
  }

  function readMessage(line: WireObject): void {
    const { uuid, tool_use_result } = line;
    if (lines.has(uuid)) return;
    removeLines(line.supersedes);
    const { id, model, content, stop_reason } = asObject(line.message);
    const blocks = asObjects(content);
    let parts: LivePart[];
    if (line.type === "user") {
      const results = blocks.filter(({ type }) => type === "tool_result");
      parts = results.map((block) => addBlock(transcript, block).keep({ tool_use_result }));
    } else if (line.error) {
      // Its text is Claude Code's notice, not the model's answer. The turn's `result` tells whether it was fatal.
      parts = [transcript.other(line)];
    } else {
      begin(id, model);
      const message = messageOf(id);
      parts = blocks.map((block) => readBlock(message, block, !!line.aborted || stop_reason === "max_tokens"));
    }
    if (uuid) lines.set(uuid, parts);
  }

  function readBlock(message: OpenMessage, block: WireObject, wasStopped: boolean): LivePart {
    const claimed = claim(message, block);
    const live = claimed ? settleBlock(claimed, block) : addBlock(transcript, block);
    if (live instanceof ToolCall) live.finish(wasStopped);
    return live;
  }

  function readResult(line: WireObject): void {
    const { subtype, result, stop_reason, structured_output } = line;
    noteUsage(transcript, line.usage);
    transcript.keep(line, ["type", "result", "usage", "stop_reason", "uuid"]);
    for (const denial of asObjects(line.permission_denials)) approvals.deny(denial.tool_use_id);
    approvals.closeTurn();
    if (line.is_error || asText(subtype)?.startsWith("error")) {
      throw providerError(line, [result, ...asList(line.errors), subtype].find(asText));
    }
    // The result repeats the last text, so it is news only if it stands alone, as with `--output-format json`.
    const hasAnswered = messages.delete(undefined);
    if (!hasAnswered) transcript.text("text").append(result);
    transcript.structured?.give(structured_output ?? undefined);
    // Structured output is a last call, which Claude Code has answered itself.
    const outcome = stop_reason === "tool_use" ? "stop" : outcomeOf(ANTHROPIC_OUTCOMES, stop_reason);
    transcript.finish(stop_reason ?? subtype, outcome);
  }

  return { read };
}

export const claudeCode: Provider = {
  recognises({ type, subtype, session_id, message, event, result, errors }) {
    if (type === "system") return subtype === "init" || (subtype && session_id);
    if (type === "result") return subtype && (session_id || errors || isString(result));
    if (type === "assistant" || type === "user") return Array.isArray(asObject(message).content);
    return type === "stream_event" && /^(message|content_block)_/.test(asText(asObject(event).type) ?? "");
  },
  open,
};
