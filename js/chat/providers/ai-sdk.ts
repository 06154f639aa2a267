// The UI message stream of Vercel's AI SDK, which `toResponse` writes too.

import { isString } from "../../options/check.js";
import type { LiveText } from "../live-part.js";
import type { ToolCall } from "../tool-call.js";
import type { Transcript } from "../transcript.js";
import type { Part, TextType } from "../types.js";
import { asList, asObject, asText, typeOf, type WireObject } from "../wire.js";
import { openWriter } from "../writer.js";
import { type EventReader, entry, type Outcomes, type Provider } from "./provider.js";

export const AI_SDK_OUTCOMES: Outcomes = {
  stop: "stop",
  "tool-calls": "tool-calls",
  length: "length",
  "content-filter": "refusal",
};

/** Under this name `toResponse` says what the protocol cannot: a refusal, a part taken back, unread events, no answer. */
export const EXTENSION = "json-sluice";

const PLACED_IN_TOOL = ["type", "toolCallId", "toolName", "input", "output", "errorText", "providerExecuted"];

/** What is kept whole, as an `other` part. */
const OTHER_TYPES = ["source-url", "source-document", "file", "reasoning-file", "custom", "steering-message"];

function open(transcript: Transcript): EventReader {
  const { calls, list } = transcript;
  const chat = openWriter(transcript, AI_SDK_OUTCOMES);
  const texts = new Map<unknown, LiveText>();
  /** The ids of calls, by those of their approvals. */
  const approvals = new Map<unknown, unknown>(calls.ofTurn.map(({ part }) => [part.approval?.id, part.id]));
  list.namesSteps = true;
  calls.areProvisional = true;
  transcript.keep({ messageMetadata: transcript.from?.providerData?.messageMetadata });

  function read(event: WireObject): void {
    const type = asText(event.type) ?? "";
    if (/^(text|reasoning)-(start|delta|end)$/.test(type)) readText(type, event);
    else if (/^tool-input-(start|delta|available|error)$/.test(type)) readInput(type, event);
    else if (/^tool-approval-(request|response)$/.test(type)) readApproval(event);
    else if (/^tool-output-(available|error|denied)$/.test(type)) readOutput(type, event);
    else if (/^(start|start-step|message-metadata|finish|abort)$/.test(type)) readMessage(type, event);
    else if (type === "reset-step") resetStep();
    else if (type === `data-${EXTENSION}`) readExtension(asObject(event.data));
    else if (type.startsWith("data-")) readData(type.slice("data-".length), event);
    else if (OTHER_TYPES.includes(type)) transcript.other(event);
    // The next `start-step` tells all that `finish-step` does.
    else if (type !== "finish-step") transcript.noteUnread(typeOf(event));
  }

  function readMessage(type: string, event: WireObject): void {
    const { messageId, messageMetadata, finishReason } = event;
    // Streams that a backend has merged each have a `finish`, and are still one message.
    if (type === "start" || type === "start-step") transcript.resume();
    if (type === "start") transcript.endAnswer();
    if (type === "start-step") transcript.startStep();
    transcript.identify(messageId);
    transcript.keep(event, ["type", "messageId", "messageMetadata", "finishReason"]);
    transcript.keep({ messageMetadata }, [], "merge");
    if (finishReason === "error") chat.fail(undefined, event);
    if (type === "finish") chat.finish(finishReason);
    if (type === "abort") chat.finish(type);
  }

  /** The step will be run again. What it has told of an earlier step's calls still holds. */
  function resetStep(): void {
    // What a tag holds back belongs to this step.
    transcript.endAnswer();
    const parts = list.ofStep;
    const ids = new Set<unknown>(parts.map(([, part]) => part.type === "tool-call" && part.id));
    const concernsEarlierCall = (part: Part): boolean => {
      if (part.type === "tool-result") return !ids.has(part.id);
      const approvalId = part.type === "other" && asObject(part.raw).approvalId;
      return !!approvalId && !ids.has(approvals.get(approvalId));
    };
    for (const [index, part] of parts) if (!concernsEarlierCall(part)) list.remove(index);
    texts.clear();
    transcript.startStep();
  }

  function readText(type: string, event: WireObject): void {
    const [kind, step] = type.split("-");
    const key = `${kind} ${asText(event.id)}`;
    const isRefusal = asObject(asObject(event.providerMetadata)[EXTENSION]).refusal;
    // An id is used again in a later step.
    if (step === "start") texts.delete(key);
    const live = entry(texts, key, () => transcript.text(isRefusal ? "refusal" : (kind as TextType)));
    live.append(event.delta);
    if (!isRefusal) live.keep(event, ["type", "id", "delta"]);
    if (step === "start") live.start();
    if (step === "end") live.end();
  }

  function readInput(type: string, event: WireObject): void {
    const { toolCallId: id, toolName, errorText } = event;
    if (type === "tool-input-delta") {
      chat.toolInput(id, asText(event.inputTextDelta));
      return;
    }
    const call = type === "tool-input-start" ? chat.toolCall(id, toolName).restart() : callOfStep(id, toolName);
    call.keep(event, PLACED_IN_TOOL);
    if (event.providerExecuted) call.markProviderExecuted();
    if (type === "tool-input-start") call.useFreeText(event.inputEncoding === "text");
    if (type === "tool-input-available") call.accept(event.input);
    if (type === "tool-input-error") call.settle(event.input).fail(asText(errorText) ?? "The arguments were refused.");
  }

  /** A call need not be started, and its id may have been used in an earlier step. */
  function callOfStep(id: unknown, name: unknown): ToolCall {
    const known = calls.find(id);
    const isEarlier = known?.isOver && !known.part.approval && (known.part.step ?? 1) !== list.step;
    return known && !isEarlier ? known.identify(id, name) : chat.newCall(id, name);
  }

  /** The event is kept too, since its signature must go back with the answer. */
  function readApproval(event: WireObject): void {
    const { approvalId, toolCallId = approvals.get(approvalId), approved, reason } = event;
    approvals.set(approvalId, toolCallId);
    const call = calls.find(toolCallId);
    call?.noteApproval(approvalId, approved, reason);
    if (event.providerExecuted) call?.markProviderExecuted();
    transcript.other(event);
  }

  function readOutput(type: string, event: WireObject): void {
    const { toolCallId: id, errorText, preliminary } = event;
    const call = calls.find(id);
    const result = chat.toolResult(id, errorText ?? event.output, type !== "tool-output-available");
    const wasPreliminary = result.part.providerData?.preliminary;
    result.keep({ ...event, preliminary: preliminary ?? (wasPreliminary && false) }, PLACED_IN_TOOL);
    if (preliminary) call?.learn({ hasResult: false, isRunElsewhere: true });
    if (event.providerExecuted === false) call?.unmarkProviderExecuted();
    if (type !== "tool-output-denied") return;
    result.keep({ denied: true });
    if (call?.part.status !== "denied") call?.noteApproval(undefined, false, undefined);
  }

  function readData(name: string, event: WireObject): void {
    // Transient data neither replaces a part nor is replaced.
    const live = chat.data(name, event.data, event.transient ? undefined : event.id).keep(event, ["type", "data"]);
    if (event.transient) transcript.addTransient(live);
  }

  function readExtension({ withdrawn, kind, hasNoContent, unread }: WireObject): void {
    if (hasNoContent) transcript.hasNoContent = true;
    else if (unread) for (const type of asList(unread)) transcript.noteUnread(type);
    else if (kind === "tool-call") calls.find(withdrawn)?.remove();
    else if (kind === "tool-result") chat.toolResult(withdrawn, undefined).remove();
    else texts.get(`${asText(kind)} ${asText(withdrawn)}`)?.remove();
  }

  // A stream that a backend writes by hand often has no `finish`.
  return { read, endMarker: () => transcript.hasNoContent || chat.finish() };
}

export const aiSdk: Provider = {
  recognises(event) {
    const type = asText(event.type) ?? "";
    // The SDK's `fullStream` has the same types with other members, and only its deltas and steps differ.
    if (/^(text|reasoning)-delta$/.test(type)) return isString(event.id) && isString(event.delta);
    if (/^tool-(input|output|approval)-/.test(type)) return isString(event.toolCallId);
    if (type.startsWith("source-")) return isString(event.sourceId);
    if (type === "start-step") return Object.keys(event).length === 1;
    return type.startsWith("data-") && "data" in event;
  },
  open,
};
