import type { Grammar } from "../engine/index.js";
import type { StreamError } from "../errors.js";
import { grammarOf } from "../options/grammar.js";
import type { GrammarOptions, Schema } from "../options/types.js";
import { Calls } from "./calls.js";
import type { Merge } from "./draft.js";
import { type Changes, changed, LivePart, LiveText } from "./live-part.js";
import { isTransient, PartList } from "./part-list.js";
import { StructuredOutput } from "./structured.js";
import { Echo, TaggedText } from "./think-tags.js";
import { ToolCall } from "./tool-call.js";
import { origins } from "./trail.js";
import type {
  ChatState,
  OtherPart,
  Outcome,
  Part,
  StreamedState,
  TextType,
  ThinkTags,
  ToolResultPart,
  Usage,
} from "./types.js";
import { asCount, asObject, asText, isEmpty, KEEP_ALIVE, type WireObject } from "./wire.js";

type Summary = Omit<ChatState, "text" | "delta" | "parts" | "object">;

/** A stream that gives every event a type of its own must not grow each state without end. */
const MAX_UNREAD_TYPES = 32;

export interface TranscriptOptions extends GrammarOptions {
  json?: boolean | undefined;
  schema?: Schema<unknown> | undefined;
  thinkTags?: boolean | ThinkTags | undefined;
  from?: ChatState | undefined;
}

/** What every provider writes to: the parts, and what is known of the response as a whole. */
export class Transcript {
  readonly list = new PartList();
  readonly calls = new Calls();
  /** The state that this answer goes on from, and its parts. */
  readonly from: ChatState | undefined;
  readonly inherited: LivePart[];
  /** How tool arguments are read. */
  readonly grammar: Grammar;
  readonly structured: StructuredOutput | undefined;
  /** The server has said that it has nothing to send, as when there is no answer to resume. */
  hasNoContent = false;
  /** The provider has ended the turn. Structured output may yet keep the state from being `done`. */
  hasFinished = false;
  /** Why the turn has no structured output, which more of the stream may still bring. */
  shortfall: StreamError | undefined;
  readonly #thinkTags: ThinkTags | undefined;
  #echo = new Echo();
  /** The parts that last only as long as the answer does, and how many of them a state has shown. */
  readonly #transients: LivePart[] = [];
  #shownTransients = 0;
  readonly #flowing = new Map<TextType, LiveText>();
  #tagged: TaggedText | undefined;
  #turnStart = 0;
  #summary: Summary = { done: false };
  #shownSummary = this.#summary;
  #state: StreamedState;

  constructor(options: TranscriptOptions) {
    const { json, schema, thinkTags, from } = options;
    this.grammar = grammarOf(options);
    this.#thinkTags = thinkTags === true ? {} : thinkTags || undefined;
    this.from = from;
    this.inherited = (from?.parts ?? []).filter((part) => !isTransient(part)).map((part) => this.#inherit(part));
    if (from?.done) this.list.startStep();
    this.note({ id: from?.id, model: from?.model, provider: from?.provider });
    this.#shownSummary = this.#summary;
    this.#turnStart = this.list.length;
    this.structured = json || schema ? new StructuredOutput(this.list, this.grammar, schema) : undefined;
    this.structured?.reset();
    this.#state = { ...this.list.publish(), delta: "", ...this.#summary };
  }

  /** No part has come in this stream. */
  get isEmpty(): boolean {
    return this.list.length === this.inherited.length;
  }

  get state(): StreamedState {
    // Each transient part is in at least one state, even if the whole answer came at once.
    if (this.hasFinished) this.dropTransients(this.#shownTransients);
    this.#shownTransients = this.#transients.length;
    const { text, delta, parts } = this.list.publish();
    const object = this.structured?.value;
    const old = this.#state;
    if (parts !== old.parts || this.#summary !== this.#shownSummary || !Object.is(object, old.object)) {
      this.#state = { text, delta, parts, ...this.#summary };
      if (object !== undefined) this.#state.object = object;
      if (this.from) origins.set(this.#state, this.from);
      this.#shownSummary = this.#summary;
    }
    return this.#state;
  }

  /** A part that shows once it has text or provider data. */
  text(type: TextType): LiveText {
    const tags = this.#thinkTags;
    const mayHoldThought = tags && type === "text" && !this.list.subagent && (this.#tagged?.isUnused ?? true);
    if (!mayHoldThought) return new LiveText(this.list, { type, text: "" });
    this.#tagged = new TaggedText(this.list, tags, this.#echo);
    return this.#tagged;
  }

  /**
   * For providers that do not number their parts. Returns the latest part of a type, after adding `piece` to it. Text
   * that follows another part starts a new one.
   */
  flow(type: TextType, piece?: unknown): LiveText {
    let live = this.#flowing.get(type);
    const last = this.list.length - 1;
    if (!live || (asText(piece) && (live.index ?? last) !== last)) {
      live = this.text(type);
      this.#flowing.set(type, live);
    }
    if (this.#thinkTags && type === "reasoning" && asText(piece)) this.#echo.add(piece as string);
    return live.append(piece);
  }

  /** The next piece of this type starts a new part. */
  endFlow(type: TextType): void {
    this.#flowing.delete(type);
  }

  /** Text that follows is a new answer, which may start with a thought, and replaces any structured output. */
  endAnswer(): void {
    if (this.list.subagent) return;
    if (this.#tagged) {
      this.#tagged.flush();
      this.#tagged = undefined;
      this.#echo = new Echo();
      this.endFlow("text");
    }
    this.structured?.expectAnother();
  }

  /** What follows comes from another call to the model. */
  startStep(): void {
    if (this.list.subagent) return;
    this.endAnswer();
    this.#flowing.clear();
    this.list.startStep();
  }

  toolCall(id: unknown, name: unknown): ToolCall {
    this.endAnswer();
    return this.calls.add(new ToolCall(this.list, this.grammar).identify(id, name));
  }

  toolResult(id: unknown, output: unknown, isError: boolean): LivePart<ToolResultPart> {
    this.answer(id);
    return new LivePart<ToolResultPart>(this.list, { type: "tool-result", output, isError }).show({ id: asText(id) });
  }

  /** A call's result has come. */
  answer(id: unknown): void {
    const call = this.calls.find(id);
    if (!call) return;
    call.finish();
    call.learn({ hasResult: true });
    const { subagent, providerExecuted, step = 1 } = call.part;
    // A provider's own tools run within one call to the model.
    if (!subagent && !providerExecuted && step === this.list.step) this.list.expectStep();
  }

  /** The part is removed once the answer has ended. */
  addTransient(live: LivePart): void {
    this.#transients.push(live);
  }

  dropTransients(count = this.#transients.length): void {
    for (const live of this.#transients.splice(0, count)) live.remove();
  }

  /** Names in the state a type of event or block that the provider does not know. */
  noteUnread(type: unknown): void {
    const name = asText(type);
    const { unread = [] } = this.#summary;
    if (!name || KEEP_ALIVE.test(name) || unread.includes(name) || unread.length === MAX_UNREAD_TYPES) return;
    this.note({ unread: [...unread, name] });
  }

  other(raw: unknown): LivePart<OtherPart> {
    return new LivePart<OtherPart>(this.list, { type: "other", raw }).show();
  }

  note(changes: Changes<Summary>): void {
    this.#summary = changed(this.#summary, changes);
  }

  identify(id: unknown, model?: unknown): void {
    this.note({ id: asText(id), model: asText(model) });
  }

  /** Adds to the state's `providerData` the members that hold something, but for those that are `placed` elsewhere. */
  keep(members: WireObject, placed: readonly string[] = [], how: Merge = "replace"): void {
    const old = this.#summary.providerData ?? {};
    const providerData = this.list.draft.merge(old, members, placed, how);
    if (providerData !== old) this.note({ providerData });
  }

  /** Counts are running totals, so they overwrite. */
  usage(counts: { [Key in keyof Usage]?: unknown }): void {
    const old = this.#summary.usage ?? {};
    const raw = this.list.draft.merge(old.raw ?? {}, asObject(counts.raw), [], "replace");
    const usage = changed<Usage>(old, {
      inputTokens: asCount(counts.inputTokens),
      outputTokens: asCount(counts.outputTokens),
      cachedTokens: asCount(counts.cachedTokens),
      reasoningTokens: asCount(counts.reasoningTokens),
      raw: isEmpty(raw) ? undefined : raw,
    });
    if (usage !== old) this.note({ usage });
  }

  /** A turn is under way. If it is a new one, what was said of the last no longer holds. */
  begin(): void {
    if (!this.hasFinished) return;
    this.resume();
    const { providerData: _, ...rest } = this.#summary;
    this.#summary = rest;
    this.#turnStart = this.list.length;
    this.calls.beginTurn();
    this.startStep();
    this.structured?.reset();
  }

  /** The turn that had ended goes on. */
  resume(): void {
    if (!this.hasFinished) return;
    const { finishReason: _reason, outcome: _outcome, ...rest } = this.#summary;
    this.#summary = { ...rest, done: false };
    this.hasFinished = false;
    this.shortfall = undefined;
  }

  /**
   * The turn is over, and so are its calls: `wereStopped`, unless the model itself chose to end them. Providers that
   * say "stop" after a call or a refusal get the outcome that others name.
   */
  finish(reason: unknown, said: Outcome = "other", wereStopped = true): void {
    this.#tagged?.flush();
    this.calls.endTurn(said, asText(reason), wereStopped);
    let outcome = said;
    if (said !== "refusal" && this.calls.areWaiting) outcome = "tool-calls";
    else if (said === "stop" && this.list.join("refusal", this.#turnStart)) outcome = "refusal";
    this.hasFinished = true;
    this.note({ finishReason: asText(reason) });
    const fault = this.structured?.finish(outcome);
    this.shortfall = fault;
    // An agent's empty turn, or Gemini's first ending, may be followed by the answer.
    if (fault && !(outcome === "stop" && this.structured?.isBlank)) throw fault;
    if (!fault) this.note({ done: true, outcome });
  }

  /** Frees every parser. */
  close(): void {
    this.#tagged?.flush();
    this.structured?.close();
    this.calls.close();
  }

  #inherit(part: Part): LivePart {
    const { list } = this;
    if ((part.step ?? 1) !== list.step) list.startStep();
    list.step = part.step ?? 1;
    if (part.type === "tool-call") return this.calls.add(new ToolCall(list, this.grammar, part).learn({}));
    return new LivePart(list, part).show();
  }
}
