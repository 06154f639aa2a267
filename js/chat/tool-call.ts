import type { Grammar } from "../engine/index.js";
import { StreamError } from "../errors.js";
import { isObject, isString } from "../options/check.js";
import { PartialDecoder } from "../partial/decoder.js";
import { type CallFacts, decideStatus, inheritedFacts, isComplete } from "./call-status.js";
import { LivePart } from "./live-part.js";
import type { PartList } from "./part-list.js";
import type { Approval, ToolCallPart } from "./types.js";
import { asText, isEmpty, isSame, spell } from "./wire.js";

const CUT_OFF = "The arguments are cut off.";

/** The object whose JSON text a string holds, if it does. Some models encode their arguments twice. */
function objectIn(text: string, grammar: Grammar): object | undefined {
  if (!text.trimStart().startsWith("{")) return undefined;
  const parser = new PartialDecoder(grammar, false);
  try {
    parser.stream.feed(text);
    parser.drain();
    parser.stream.end();
    parser.drain();
    return parser.tree.snapshot() as object;
  } catch (error) {
    if (!(error instanceof StreamError) || error.code === "wasm") throw error;
    return undefined;
  } finally {
    parser.stream.close();
  }
}

/**
 * A tool call whose arguments may come as pieces of JSON text. Bad arguments are the model's mistake and not the
 * stream's, so they spoil only this call.
 */
export class ToolCall extends LivePart<ToolCallPart> {
  /** The arguments' text so far, up to the limit. */
  text = "";
  /** The call has ended, well or badly. */
  isOver = false;
  readonly #facts: CallFacts;
  readonly #grammar: Grammar;
  #parser: PartialDecoder | undefined;
  #isFreeText = false;
  #hasShownMembers = false;
  /** `input` was given as a value, which the parser's must not replace. */
  #isSettled = false;

  /** `inherited` is a call of the state that this answer goes on from. */
  constructor(list: PartList, grammar: Grammar, inherited?: ToolCallPart) {
    super(list, inherited ?? { type: "tool-call", name: "", input: {}, status: "streaming", complete: false });
    this.#grammar = grammar;
    this.#facts = inherited ? inheritedFacts(inherited) : {};
    this.isOver = !!inherited;
    this.text = inherited?.rawInput ?? "";
  }

  /** The arguments' JSON has closed. */
  get isWhole(): boolean {
    return !!this.#parser?.tree.isDone;
  }

  /** No text has come but white space. */
  get isBlank(): boolean {
    return !/\S/.test(this.text);
  }

  /** Adds to what is known of the call, and shows what follows from that. */
  learn(news: CallFacts): this {
    const facts = Object.assign(this.#facts, news);
    const { approval, fault } = facts;
    const status = decideStatus(facts);
    const complete = isComplete(facts, status);
    const error = status === "failed" ? (fault ?? facts.interruption) : undefined;
    const rawInput = fault ? this.text : undefined;
    const { error: oldError, rawInput: oldRawInput, ...sound } = this.part;
    if ((oldError && !error) || (oldRawInput !== undefined && !fault)) this.replace(sound);
    return this.show({ status, complete, approval, error, rawInput });
  }

  /** The provider runs this tool itself. */
  markProviderExecuted(): this {
    return this.show({ providerExecuted: true }).learn({ isRunElsewhere: true });
  }

  unmarkProviderExecuted(): void {
    const { providerExecuted, ...unmarked } = this.part;
    if (providerExecuted) this.replace(unmarked);
  }

  /** Takes a request for approval or, with `approved`, its answer. */
  noteApproval(id: unknown, approved: unknown, reason: unknown): void {
    const approval: Approval = { id: asText(id) ?? this.part.approval?.id ?? this.part.id ?? "" };
    if (typeof approved === "boolean") approval.approved = approved;
    if (asText(reason)) approval.reason = reason as string;
    this.finish();
    if (!isSame(approval, this.part.approval)) this.learn({ approval, isApprovalClosed: false });
  }

  /** The input is free text and not JSON, as a custom tool's is. */
  useFreeText(isFreeText = true): this {
    this.#isFreeText = isFreeText;
    return isFreeText ? this.show({ input: this.text }) : this;
  }

  /** If the piece cannot follow the text before it, `startsAgain` may tell that it is meant to replace that text. */
  push(piece: unknown, startsAgain?: (before: string) => boolean): void {
    if (!isString(piece) || !piece) return;
    const before = this.text;
    const { maxRecordBytes } = this.#grammar;
    const kept = piece.slice(0, maxRecordBytes - before.length);
    this.text += kept;
    this.#isSettled = false;
    if (this.isOver) {
      if (/\S/.test(piece)) this.fail(this.#facts.fault ?? "More arguments came after the call had ended.");
      return;
    }
    this.pieces.push(kept);
    if (this.#isFreeText) {
      this.show({ input: this.text });
      if (kept.length < piece.length) this.fail(`The input is over ${maxRecordBytes} bytes. Raise maxRecordBytes.`);
      return;
    }
    this.#parser ??= new PartialDecoder(this.#grammar, false);
    this.list.stale.add(this);
    this.#parser.stream.feed(piece);
    const fault = this.#drain();
    if (fault && startsAgain?.(before)) this.restart().push(piece);
    else if (fault) this.fail(fault);
  }

  /** Takes all the arguments, as text or as a value. They outrank the pieces that came before. */
  settle(whole: unknown): this {
    if (!whole) return this;
    if (!isString(whole)) {
      // A value may be the provider's repair of pieces that were cut off.
      return this.isBlank || this.isWhole || this.#facts.isWhole ? this.#showValue(whole) : this;
    }
    if (this.isOver) return this;
    if (whole.startsWith(this.text)) this.push(whole.slice(this.text.length));
    else this.restart().push(whole);
    return this;
  }

  /** Completes the call with arguments that a backend has checked, whatever became of their pieces. */
  accept(input: unknown): this {
    this.close();
    this.#showValue(input === undefined ? this.part.input : input).#unwrapInput();
    return this.learn({ isWhole: true, fault: undefined, interruption: undefined });
  }

  /** The arguments' text starts again. Until some comes, `input` stays as it is. */
  restart(): this {
    this.#parser?.stream.close();
    this.#parser = undefined;
    this.isOver = false;
    this.text = "";
    this.pieces = [];
    return this.learn({ isWhole: false, interruption: undefined });
  }

  /** Shows what the parser has. A snapshot has a cost, so this waits until a state is read. */
  override refresh(): void {
    const input = this.#parser?.tree.snapshot();
    this.list.draft.cost += this.#parser?.tree.snapshotCost ?? 0;
    // The parser's first `{}` is no news.
    this.#hasShownMembers ||= input !== undefined && (Array.isArray(input) || !isEmpty(input));
    if (this.#hasShownMembers && !this.#isSettled) this.show({ input });
    super.refresh();
  }

  /** Ends the call. No text means no arguments, unless the model was stopped early. */
  finish(wasStopped = false): void {
    if (this.isOver) return;
    const needsJson = !this.#isFreeText && !this.isBlank;
    let fault: string | undefined;
    if (needsJson && !wasStopped) {
      // Only the end of the text shows that a bare number is whole.
      this.#parser?.stream.end();
      fault = this.#drain();
    }
    if (!this.isWhole && (needsJson || wasStopped)) fault ??= CUT_OFF;
    if (!this.part.name) fault ??= "The call has no name.";
    this.close();
    if (fault) this.fail(fault);
    else this.#unwrapInput().learn({ isWhole: true });
  }

  /**
   * Keeps the text of complete arguments, if `input` would be written otherwise. A next request then repeats the
   * model's own spacing and digits. Text that only `lenient` accepts must not go back.
   */
  keepSpelling(name: string): void {
    const isJson = this.part.complete && !this.#isFreeText && !this.#grammar.lenient && !this.isBlank;
    if (isJson && this.text !== spell(this.part.input)) this.keep({ [name]: this.text });
  }

  fail(error: string): void {
    this.close();
    this.learn({ fault: error });
  }

  /** The answer was refused or filtered, which spoils a call that still waits. */
  refuse(): void {
    const { fault, hasResult, isRunElsewhere } = this.#facts;
    if (!fault && !hasResult && !isRunElsewhere) this.fail("The answer was refused or filtered.");
  }

  identify(id: unknown, name: unknown): this {
    return this.show({ id: this.part.id ?? asText(id), name: asText(name) });
  }

  /** Frees the parser. */
  close(): void {
    if (this.isOver) return;
    this.refresh();
    this.isOver = true;
    this.#parser?.stream.close();
    this.#parser = undefined;
  }

  override remove(): void {
    this.close();
    super.remove();
  }

  #showValue(input: unknown): this {
    this.refresh();
    this.#isSettled = true;
    return isSame(input, this.part.input) ? this : this.show({ input });
  }

  /** Arguments of `null` are none, and a string that holds a JSON object stands for that object. */
  #unwrapInput(): this {
    const { input } = this.part;
    if (this.#isFreeText || isObject(input)) return this;
    const meant = isString(input) ? objectIn(input, this.#grammar) : (input ?? {});
    if (meant === undefined || meant === input) return this;
    this.text = asText(input) ?? "";
    return this.#showValue(meant);
  }

  /** Returns what is wrong with the text, if anything is. */
  #drain(): string | undefined {
    try {
      this.#parser?.drain();
      return undefined;
    } catch (error) {
      if (!(error instanceof StreamError) || error.code === "wasm") throw error;
      return error.code === "truncated" ? CUT_OFF : error.message;
    }
  }
}
