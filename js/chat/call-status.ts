// The one answer to "may I run this call?". Providers report facts about a call, and never set its status.
//
// Whole arguments are not enough. A backend may go on to run the call itself, ask for approval, or take it back, and a
// filter may stop the answer. So a call is ready only once its turn has ended in a way that hands it over.

import type { Approval, CallStatus, ToolCallPart } from "./types.js";

export interface CallFacts {
  /** The provider has ended the call, and its arguments are one whole value. */
  isWhole?: boolean | undefined;
  /** What is wrong with the call itself. */
  fault?: string | undefined;
  /** A later event may yet take it back or ask for approval. */
  isProvisional?: boolean | undefined;
  approval?: Approval | undefined;
  /** The request for approval is over, though the stream may not have told the answer. */
  isApprovalClosed?: boolean | undefined;
  /** The provider, the backend or an agent runs it. */
  isRunElsewhere?: boolean | undefined;
  hasResult?: boolean | undefined;
  /** Its turn has ended, and left its calls to the caller. */
  isHandedOver?: boolean | undefined;
  /** Its turn has ended in some other way, which these words tell. */
  interruption?: string | undefined;
}

export function decideStatus(facts: CallFacts): CallStatus {
  const { approval } = facts;
  if (facts.fault) return "failed";
  if (approval?.approved === false) return "denied";
  if (facts.hasResult) return "done";
  if (!facts.isWhole) return facts.interruption ? "failed" : "streaming";
  if (approval && !approval.approved && !facts.isApprovalClosed) return "needs-approval";
  if (facts.isRunElsewhere) return "provider";
  if (facts.interruption) return "failed";
  return facts.isHandedOver ? "ready" : "streaming";
}

/** Programs from before `status` run a call as soon as it is complete, so one that may not be allowed is not. */
export function isComplete({ isWhole, fault, isProvisional }: CallFacts, status: CallStatus): boolean {
  if (!isWhole || fault || status === "needs-approval" || status === "denied") return false;
  return status !== "streaming" || !isProvisional;
}

/** A part that a program has made, or that an earlier release stored, may have no `status`. */
export function statusOf(call: ToolCallPart): CallStatus {
  const { status, complete, error, approval, providerExecuted } = call;
  const facts = { isWhole: complete, fault: error, approval, isRunElsewhere: providerExecuted, isHandedOver: true };
  return status ?? decideStatus(facts);
}

/** What is known of a call of the state that an answer goes on from. The end of this answer is not enough to run it. */
export function inheritedFacts(call: ToolCallPart): CallFacts {
  const { approval, complete, error = "The stream stopped before the answer did." } = call;
  const status = statusOf(call);
  if (status === "failed" && !complete) return { approval, fault: error };
  if (status === "streaming" || status === "failed") return { approval, isWhole: complete, interruption: error };
  // To go on from a ready call is to have answered it.
  const hasResult = status === "ready" || status === "done";
  const isRunElsewhere = status === "provider";
  return { approval, isWhole: true, hasResult, isRunElsewhere, isApprovalClosed: isRunElsewhere };
}
