// What changed between one state and the next, as events of the AI SDK's UI message stream.

import { isFromModel, isTransient } from "../part-list.js";
import { EXTENSION } from "../providers/ai-sdk.js";
import { gained, origins, type Trail, trails } from "../trail.js";
import type { ChatState, Part, TextPart, ToolCallPart, ToolResultPart } from "../types.js";
import { asObject, type WireObject } from "../wire.js";
import type { Outbox } from "./outbox.js";
import { AGENTS, sendResult, UiCall } from "./ui-call.js";

/** A part as the client knows it. */
interface Sent {
  id: string;
  part: Part;
  /** It is in the step that the client is in, so a `reset-step` removes it. */
  isInStep: boolean;
  trail?: Trail | undefined;
  call?: UiCall;
}

const kindOf = ({ type }: Part): string => (type === "refusal" ? "text" : type);

/** A part that a program has made or copied has no trail, and goes by its position. */
const keyOf = (part: Part, index: number): unknown => trails.get(part)?.key ?? `${part.type} ${index}`;

export class UiEvents {
  readonly #outbox: Outbox;
  readonly #resetsSteps: boolean | undefined;
  readonly #sent = new Map<unknown, Sent>();
  /** The latest call with each id that the client knows. */
  readonly #calls = new Map<unknown, UiCall>();
  /** What has been sent since the client's step started, and the `step` of the parts in it. */
  #ofStep: Sent[] = [];
  #step: number | undefined;
  #hasModelSpoken = false;
  /** The texts whose `…-start` has been sent, and not their end, and those of them that are reasoning. */
  readonly #openTexts = new Set<Sent>();
  readonly #openThoughts = new Set<Sent>();
  #last: ChatState | undefined;
  /** `useChat` keeps the answers of a tool round in one message, where the ids of their calls must differ. */
  readonly #idPrefix = `part-${Math.random().toString(36).slice(2, 8)}`;
  #idCount = 0;

  constructor(outbox: Outbox, resetsSteps: boolean | undefined) {
    this.#outbox = outbox;
    this.#resetsSteps = resetsSteps;
  }

  /** Brings the client up to this state. */
  follow(state: ChatState): void {
    const before = this.#last;
    this.#last = state;
    const known = before?.parts ?? this.#start(state);
    if (state.unread && state.unread !== before?.unread) this.#sendExtension({ unread: state.unread });
    if (state.parts === known) return;
    const hasReset = this.#takeBack(state.parts, known);
    for (const [index, part] of state.parts.entries()) {
      if ((hasReset || part !== known[index]) && this.#concernsClient(part)) this.#sendPart(keyOf(part, index), part);
    }
  }

  /** Sends the last events. Returns false if the states stopped before the answer was done. */
  finish(): boolean {
    if (!this.#last) return this.#sendExtension({ hasNoContent: true });
    const { done, outcome } = this.#last;
    if (!done) return false;
    for (const { call } of this.#sent.values()) call?.handOver();
    for (const sent of this.#openTexts) this.#endText(sent);
    this.#outbox.send({ type: "finish-step" });
    return this.#outbox.send({ type: "finish", finishReason: outcome === "refusal" ? "content-filter" : outcome });
  }

  /** A subagent's parts do not, but for a call that the client must run or approve, and what becomes of that. */
  #concernsClient(part: Part): boolean {
    if (!part.subagent) return true;
    if (AGENTS.includes(this.#last?.provider) || !("id" in part)) return false;
    const isWaiting = part.type === "tool-call" && (part.status === "ready" || part.status === "needs-approval");
    return isWaiting || this.#calls.has(part.id);
  }

  /** Returns the parts that the client has from an earlier request. */
  #start(state: ChatState): Part[] {
    // With the provider's id as `messageId`, `useChat` would show a message twice after a tool round.
    this.#outbox.send({ type: "start" });
    this.#outbox.send({ type: "start-step" });
    const known = origins.get(state)?.parts ?? [];
    for (const [index, part] of known.entries()) {
      const sent: Sent = { id: this.#idOf(part), part, isInStep: false };
      if (part.type === "tool-call") sent.call = this.#newCall(sent.id, part).assumeKnown();
      this.#sent.set(keyOf(part, index), sent);
    }
    return known;
  }

  /** A client looks for a call only in its latest step, so that step lasts until it has heard the end of them all. */
  #enterStep({ step = 1 }: Part): void {
    this.#step ??= step;
    if (step <= this.#step || this.#ofStep.some(({ call }) => call?.isOpen)) return;
    this.#step = step;
    for (const sent of this.#ofStep.splice(0)) sent.isInStep = false;
    this.#endTexts(this.#openTexts);
    // Older clients forget an open text at the end of a step.
    if (this.#openTexts.size === 0) this.#outbox.send({ type: "finish-step" });
    this.#outbox.send({ type: "start-step" });
  }

  #add(key: unknown, part: Part): Sent {
    if (part.type !== "tool-result") this.#enterStep(part);
    // A page shows reasoning as under way until it ends. Text stays open, so that it can be marked as withdrawn.
    this.#endTexts(this.#openThoughts);
    this.#hasModelSpoken ||= isFromModel(part);
    const sent = { id: this.#idOf(part), part, isInStep: true };
    this.#sent.set(key, sent);
    this.#ofStep.push(sent);
    return sent;
  }

  #sendPart(key: unknown, part: Part): void {
    const known = this.#sent.get(key);
    // A client files a call under its name, which may come after its first piece.
    if (known?.part === part || (part.type === "tool-call" && !part.name)) return;
    if ("text" in part) {
      this.#sendText(key, part, known);
      return;
    }
    const sent = Object.assign(known ?? this.#add(key, part), { part });
    if (part.type === "tool-call") {
      sent.call ??= this.#newCall(sent.id, part);
      sent.call.follow(part);
    } else if (part.type === "tool-result") {
      this.#sendResult(sent.id, part);
    } else if (part.type === "data") {
      this.#outbox.send({ ...part.providerData, type: `data-${part.name}`, data: part.value ?? null });
    } else if (this.#last?.provider === "ai-sdk") {
      this.#outbox.send(asObject(part.raw));
    }
  }

  #sendText(key: unknown, part: TextPart, known: Sent | undefined): void {
    const trail = trails.get(part);
    const sentText = (known?.part as TextPart | undefined)?.text ?? "";
    let delta = gained(known?.trail, trail);
    if (delta === undefined && part.text.startsWith(sentText)) delta = part.text.slice(sentText.length);
    if (delta === undefined) {
      this.#withdraw(key);
      this.#sendText(key, part, undefined);
      return;
    }
    // A part that holds only a signature is nothing to a client. One that holds nothing has just started.
    if (!known && !delta && part.providerData) return;
    const sent = Object.assign(known ?? this.#add(key, part), { part, trail });
    const kind = kindOf(part);
    if (!known || (delta && !this.#openTexts.has(sent))) {
      const providerMetadata = part.type === "refusal" ? { [EXTENSION]: { refusal: true } } : undefined;
      this.#outbox.send({ type: `${kind}-start`, id: sent.id, providerMetadata });
      this.#openTexts.add(sent);
      if (kind === "reasoning") this.#openThoughts.add(sent);
    }
    if (delta) this.#outbox.send({ type: `${kind}-delta`, id: sent.id, delta });
  }

  /** Ends those whose provider has not said that there is more. */
  #endTexts(texts: Set<Sent>): void {
    for (const sent of texts) if (!sent.trail?.key.isOpen) this.#endText(sent);
  }

  #endText(sent: Sent, providerMetadata?: WireObject): void {
    if (!this.#openTexts.delete(sent)) return;
    this.#openThoughts.delete(sent);
    this.#outbox.send({ type: `${kindOf(sent.part)}-end`, id: sent.id, providerMetadata });
  }

  /**
   * A result for a call that it does not know makes a client throw. One that opens an answer is for a call of the last
   * request, which the client has in the message that it is adding to.
   */
  #sendResult(id: string, result: ToolResultPart): void {
    const provider = this.#last?.provider;
    // The protocol has no deltas of output, so that of a Codex command waits for the status which ends it.
    if (provider === "codex" && !result.providerData?.status) return;
    const call = this.#calls.get(id);
    const isForEarlierCall = provider === "ai-sdk" || (!this.#hasModelSpoken && !AGENTS.includes(provider));
    if (call) call.sendResult(result);
    else if (isForEarlierCall) sendResult(this.#outbox, result, id);
  }

  /** Takes back the parts that are gone. Returns true if that took all of the step, whose rest must be sent again. */
  #takeBack(parts: Part[], before: Part[]): boolean {
    const hasMoved = (part: Part, index: number): boolean =>
      part !== parts[index] && (!parts[index] || keyOf(part, index) !== keyOf(parts[index], index));
    if (!before.some(hasMoved)) return false;
    const kept = new Set(parts.map(keyOf));
    const resetsSteps = this.#resetsSteps ?? this.#last?.provider === "ai-sdk";
    let needsReset = false;
    for (const [key, sent] of this.#sent) {
      if (kept.has(key)) continue;
      const { part } = sent;
      const hasEndedEmpty = "text" in part && !part.text && !sent.trail?.key.isOpen;
      if (isTransient(part) || hasEndedEmpty) this.#forget(key);
      else if (resetsSteps && sent.isInStep) needsReset = true;
      else this.#withdraw(key);
    }
    if (needsReset) this.#resetStep();
    return needsReset;
  }

  #resetStep(): void {
    for (const [key, sent] of this.#sent) if (sent.isInStep && !isTransient(sent.part)) this.#forget(key);
    this.#ofStep = [];
    this.#outbox.send({ type: "reset-step" });
  }

  /** `readChat` removes the part. `useChat` cannot remove just one, so there it is marked. */
  #withdraw(key: unknown): void {
    const sent = this.#sent.get(key) as Sent;
    this.#endText(sent, { [EXTENSION]: { withdrawn: true } });
    // A client would take this for a new call, if it were of an earlier step.
    if (sent.isInStep) sent.call?.fail("The call was withdrawn.");
    this.#sendExtension({ withdrawn: sent.id, kind: kindOf(sent.part) });
    this.#forget(key);
  }

  #forget(key: unknown): void {
    const sent = this.#sent.get(key) as Sent;
    this.#endText(sent);
    this.#sent.delete(key);
    if (sent.call && this.#calls.get(sent.id) === sent.call) this.#calls.delete(sent.id);
  }

  #sendExtension(data: WireObject): boolean {
    return this.#outbox.send({ type: `data-${EXTENSION}`, data, transient: true });
  }

  #newCall(id: string, part: ToolCallPart): UiCall {
    const call = new UiCall(this.#outbox, id, part, this.#last?.provider);
    this.#calls.set(id, call);
    return call;
  }

  #idOf(part: Part): string {
    if ("id" in part && part.id) return part.id;
    return `${part.type === "tool-call" ? this.#idPrefix : "part"}-${this.#idCount++}`;
  }
}
