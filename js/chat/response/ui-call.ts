// One tool call, as events of the AI SDK's UI message stream.
//
// `useChat` gives a call to `onToolCall` each time it is told that the input is available, unless that event says
// `providerExecuted`. So only a call that is ready is sent in that way, and only once the states have ended: until
// then a later state may show that the backend has run it, or the answer may fail.

import { isString } from "../../options/check.js";
import { statusOf } from "../call-status.js";
import { gained, type Trail, trails } from "../trail.js";
import type { CallStatus, ProviderName, ToolCallPart, ToolResultPart } from "../types.js";
import type { WireObject } from "../wire.js";
import type { Outbox } from "./outbox.js";

/** To a client, an agent is the provider. */
export const AGENTS: (ProviderName | undefined)[] = ["claude-code", "codex", "codex-exec"];

const UNWRITABLE = "holds a value that JSON cannot, such as a number that is too large.";

/** How far a client has been told of the input. */
type Told = "nothing" | "pieces" | "approval" | "input" | "error";

const TOLD_BY_STATUS: Record<CallStatus, Told> = {
  streaming: "pieces",
  "needs-approval": "approval",
  denied: "approval",
  ready: "input",
  provider: "input",
  done: "input",
  failed: "error",
};

export class UiCall {
  readonly id: string;
  readonly #outbox: Outbox;
  readonly #provider: ProviderName | undefined;
  #part: ToolCallPart;
  #told: Told = "nothing";
  #trail: Trail | undefined;
  /** The pieces that were sent, or `undefined` once they cannot be the start of the input's JSON. */
  #text: string | undefined = "";
  #approvalId: string | undefined;
  #isDenied = false;
  /** It was called `providerExecuted` only to keep the client from running it. Its output sets that right. */
  #isDisguised = false;

  constructor(outbox: Outbox, id: string, part: ToolCallPart, provider: ProviderName | undefined) {
    this.#outbox = outbox;
    this.id = id;
    this.#part = part;
    this.#provider = provider;
  }

  /** The client is yet to hear what becomes of the call. */
  get isOpen(): boolean {
    return this.#told === "pieces";
  }

  /** The client has had the call from an earlier request. */
  assumeKnown(): this {
    this.#told = TOLD_BY_STATUS[this.#statusOf(this.#part)];
    this.#text = undefined;
    this.#approvalId = this.#part.approval?.id;
    this.#isDenied = this.#part.status === "denied";
    return this;
  }

  /** The answer has ended well, so the client may run the call if it is ready. */
  handOver(): void {
    if (this.#statusOf(this.#part) === "ready" && this.#needsInput("ready", false)) this.#sendInput("ready");
  }

  follow(part: ToolCallPart): void {
    const known = this.#statusOf(part);
    const status = known === "ready" ? "streaming" : known;
    const wanted = TOLD_BY_STATUS[status];
    const hasNewInput = part.input !== this.#part.input;
    this.#part = part;
    if (this.#told === "nothing") this.#start(isString(part.input));
    if (wanted === "pieces" && this.isOpen) this.#sendPieces();
    else if (wanted === "approval" && this.isOpen) this.#sendInputAsPieces();
    else if (wanted === "error" && this.#told !== "error")
      this.fail(part.error ?? "The call has failed.", part.rawInput || part.input);
    else if (wanted === "input" && this.#needsInput(status, hasNewInput)) this.#sendInput(status);
    // The AI SDK's own events of approval are `other` parts, and go on as they came.
    if (this.#provider !== "ai-sdk" && this.#told !== "error") this.#sendApproval();
  }

  sendResult(result: ToolResultPart): void {
    if (this.#isDenied && this.#provider !== "ai-sdk") return;
    sendResult(this.#outbox, result, this.id, this.#isDisguised ? { providerExecuted: false } : {});
  }

  /** `input` is what a client shows of the call, and sends back. */
  fail(errorText: string, input: unknown = ""): void {
    const event = { type: "tool-input-error", ...this.#members(), errorText };
    if (!this.#outbox.send({ ...event, input })) this.#outbox.send({ ...event, input: "" });
    this.#told = "error";
  }

  /** An agent waits for its approval within the stream, where `useChat`, which answers in its next request, cannot. */
  #statusOf(part: ToolCallPart): CallStatus {
    const status = statusOf(part);
    return AGENTS.includes(this.#provider) && TOLD_BY_STATUS[status] === "approval" ? "provider" : status;
  }

  #members(): WireObject {
    const { name, providerExecuted, providerData } = this.#part;
    const { dynamic, title, toolMetadata } = (this.#provider === "ai-sdk" && providerData) || {};
    const isProviders = providerExecuted || AGENTS.includes(this.#provider) || undefined;
    return { toolCallId: this.id, toolName: name, providerExecuted: isProviders, dynamic, title, toolMetadata };
  }

  #start(isFreeText: boolean): void {
    this.#outbox.send({ type: "tool-input-start", ...this.#members(), inputEncoding: isFreeText ? "text" : undefined });
    this.#told = "pieces";
  }

  /** Pieces cannot be taken back. After a rewrite, the whole input at the end sets the client right. */
  #sendPieces(): void {
    const trail = trails.get(this.#part);
    const piece = gained(this.#trail, trail);
    this.#trail = trail;
    if (piece === undefined || this.#text === undefined) this.#text = undefined;
    else if (piece) this.#text += this.#sendPiece(piece);
  }

  #sendPiece(inputTextDelta: string): string {
    if (inputTextDelta) this.#outbox.send({ type: "tool-input-delta", toolCallId: this.id, inputTextDelta });
    return inputTextDelta;
  }

  /** Gives the client all of the input, without the event that would have it run the call. */
  #sendInputAsPieces(): void {
    const { input } = this.#part;
    const json = this.#outbox.jsonOf(input);
    if (!json) {
      this.fail(`The input ${UNWRITABLE}`);
      return;
    }
    const sent = isString(input) ? undefined : this.#text;
    const continues = sent !== undefined && json.startsWith(sent);
    if (!continues) this.#start(false);
    this.#sendPiece(continues ? json.slice(sent.length) : json);
    this.#told = "approval";
  }

  #needsInput(status: CallStatus, hasNewInput: boolean): boolean {
    if (this.#told === "input") return status === "provider" && hasNewInput;
    if (this.#told === "approval") return status === "ready";
    return this.isOpen || hasNewInput || status === "ready";
  }

  #sendInput(status: CallStatus): void {
    const members = this.#members();
    this.#isDisguised = status !== "ready" && !members.providerExecuted;
    if (this.#isDisguised) members.providerExecuted = true;
    if (this.#outbox.send({ type: "tool-input-available", ...members, input: this.#part.input })) this.#told = "input";
    else this.fail(`The input ${UNWRITABLE}`);
  }

  #sendApproval(): void {
    const { approval } = this.#part;
    const status = this.#statusOf(this.#part);
    const isAsked = status === "needs-approval" || status === "denied";
    if (!approval || !isAsked) return;
    if (approval.id !== this.#approvalId) {
      this.#approvalId = approval.id;
      const { id: approvalId, reason } = approval;
      this.#outbox.send({ type: "tool-approval-request", toolCallId: this.id, approvalId, reason });
    }
    if (status === "denied" && !this.#isDenied) {
      this.#isDenied = true;
      this.#outbox.send({ type: "tool-output-denied", toolCallId: this.id });
    }
  }
}

export function sendResult(outbox: Outbox, result: ToolResultPart, toolCallId: string, members?: WireObject): void {
  const { output = null, isError, providerData: { denied, preliminary } = {} } = result;
  const fail = (errorText = `The output ${UNWRITABLE}`): boolean =>
    outbox.send({ type: "tool-output-error", toolCallId, errorText, ...members });
  if (denied) outbox.send({ type: "tool-output-denied", toolCallId });
  else if (isError) fail(isString(output) ? output : outbox.jsonOf(output));
  else if (!outbox.send({ type: "tool-output-available", toolCallId, output, preliminary, ...members })) fail();
}
