// An answer as the AI SDK's `UIMessage`, as its own client would have built it.

import { statusOf } from "../call-status.js";
import { isFromModel, isTransient } from "../part-list.js";
import type { ChatState, Part, ToolCallPart, ToolResultPart } from "../types.js";
import { asObject, type WireObject } from "../wire.js";
import { defined, outputText, outputValue } from "./turn.js";
import type { ToolDecision, ToolResult } from "./types.js";

/** What the stream and the caller have said of one call. */
interface Sequel {
  streamed?: ToolResultPart;
  /** The event that asked for approval. */
  request?: WireObject;
  result?: ToolResult | undefined;
  decision?: ToolDecision | undefined;
}

const isApprovalEvent = (part: Part): boolean => part.type === "other" && "approvalId" in asObject(part.raw);

/** A backend may check the request's signature, so all of the request goes back. */
function approvalOf({ approval }: ToolCallPart, { request = {}, decision }: Sequel): WireObject | undefined {
  if (!approval) return undefined;
  const { approvalDescriptor: descriptor, reason: requestReason, inputSchemaInput, isAutomatic, signature } = request;
  const { approved, reason } = decision ?? (approval.approved === undefined ? {} : approval);
  return defined({
    id: approval.id,
    descriptor,
    requestReason,
    inputSchemaInput,
    isAutomatic,
    signature,
    approved,
    reason,
  });
}

/** The members that tell how far a call has come, or `undefined` if it is too early for it to go back. */
function progressOf(call: ToolCallPart, sequel: Sequel): WireObject | undefined {
  const { streamed } = sequel;
  const status = statusOf(call);
  const approval = approvalOf(call, sequel);
  const result = sequel.result ?? (streamed && { call, output: streamed.output, isError: streamed.isError });
  if (status === "denied") return { state: streamed ? "output-denied" : "approval-responded", approval };
  if (status === "failed" && !(call.complete && result)) return { state: "output-error", errorText: call.error };
  if (result) {
    const { preliminary, providerMetadata } = (sequel.result ? undefined : streamed?.providerData) ?? {};
    const outcome = result.isError
      ? { state: "output-error", errorText: outputText(result) }
      : { state: "output-available", output: outputValue(result), preliminary: preliminary || undefined };
    return {
      ...outcome,
      resultProviderMetadata: providerMetadata,
      approval: approval && { ...approval, approved: true },
    };
  }
  if (approval) return { state: "approved" in approval ? "approval-responded" : "approval-requested", approval };
  return status === "streaming" ? undefined : { state: "input-available" };
}

function toolPart(call: ToolCallPart, sequel: Sequel): WireObject | undefined {
  const { id: toolCallId, name, input, providerExecuted } = call;
  const { dynamic, title, toolMetadata, providerMetadata: callProviderMetadata } = call.providerData ?? {};
  const naming = dynamic ? { type: "dynamic-tool", toolName: name } : { type: `tool-${name}` };
  const progress = progressOf(call, sequel);
  const members = { toolCallId, title, toolMetadata, input, providerExecuted, callProviderMetadata };
  return progress && defined({ ...naming, ...members, ...progress });
}

function contentPart(part: Exclude<Part, ToolCallPart>): WireObject | undefined {
  const { id, providerMetadata, citations } = part.providerData ?? {};
  if (part.type === "tool-result" || isTransient(part) || isApprovalEvent(part)) return undefined;
  if (part.type === "other") return asObject(part.raw);
  if (part.type === "data") return defined({ type: `data-${part.name}`, id, data: part.value });
  const type = part.type === "reasoning" ? part.type : "text";
  return defined({ type, text: part.text, state: "done", providerMetadata, citations });
}

/** An id may be used again, so what names one belongs to the last call before it that has that id. */
function sequelsOf(parts: Part[]): Map<Part, Sequel> {
  const sequels = new Map<Part, Sequel>();
  const latest = new Map<unknown, Sequel>();
  for (const part of parts) {
    if (part.type === "tool-call") {
      const sequel = {};
      sequels.set(part, sequel);
      latest.set(part.id, sequel);
    } else if (part.type === "tool-result") {
      const sequel = latest.get(part.id);
      if (!sequel) throw new TypeError("A result's call is in an earlier state. Pass that to readChat as from.");
      sequel.streamed = part;
    } else if (part.type === "other" && asObject(part.raw).type === "tool-approval-request") {
      const request = asObject(part.raw);
      Object.assign(latest.get(request.toolCallId) ?? {}, { request });
    }
  }
  return sequels;
}

export function toUiMessage(
  state: ChatState,
  results: Map<ToolCallPart, ToolResult>,
  decisions: Map<ToolCallPart, ToolDecision>,
): WireObject {
  const sequels = sequelsOf(state.parts);
  const parts: WireObject[] = [];
  let step = 0;
  for (const part of state.parts) {
    const written =
      part.type === "tool-call"
        ? toolPart(part, { ...sequels.get(part), result: results.get(part), decision: decisions.get(part) })
        : contentPart(part);
    if (!written) continue;
    // Data before the model's first word is in no step.
    if ((part.step ?? 1) > step && (step > 0 || isFromModel(part) || part.type === "other")) {
      step = part.step ?? 1;
      parts.push({ type: "step-start" });
    }
    parts.push(written);
  }
  const id = state.id ?? `answer-${Math.random().toString(36).slice(2)}`;
  return defined({ id, role: "assistant", metadata: state.providerData?.messageMetadata, parts });
}
