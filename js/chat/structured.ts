// Structured output. The answer is the text after a turn's last tool call, since an agent may talk before it works.
// For the same reason, text that is not JSON is an error only once the turn has ended with it.

import { StreamError } from "../errors.js";
import { describeIssues, excerpt } from "../messages.js";
import type { GrammarOptions, Schema } from "../options/types.js";
import { PartialDecoder } from "../partial/decoder.js";
import { validate } from "../records/schema.js";
import type { PartList } from "./part-list.js";
import type { Outcome } from "./types.js";

export class StructuredOutput {
  readonly #list: PartList;
  readonly #grammar: GrammarOptions;
  readonly #schema: Schema<unknown> | undefined;
  #parser: PartialDecoder | undefined;
  /** The index of the answer's first part, and of the part at which the next answer would start. */
  #start = 0;
  #nextStart = 0;
  /** Text that the parser has yet to read, or `null` if it must read the answer afresh. */
  #unread: string | null = "";
  #fault: StreamError | undefined;
  /** The value, as a provider gave it apart from the text. */
  #given: unknown;
  /** The value of an answer that has ended. */
  #result: { value: unknown } | undefined;

  constructor(list: PartList, grammar: GrammarOptions, schema: Schema<unknown> | undefined) {
    this.#list = list;
    this.#grammar = grammar;
    this.#schema = schema;
    list.onText = (piece) => {
      const continues = piece !== null && this.#unread !== null && this.#start === this.#nextStart;
      this.#unread = continues ? this.#unread + piece : null;
      if (piece !== null) this.#start = this.#nextStart;
      this.#result = undefined;
    };
  }

  get value(): unknown {
    if (this.#result) return this.#result.value;
    this.#catchUp();
    this.#list.draft.cost += this.#parser?.tree.snapshotCost ?? 0;
    return this.#parser?.tree.snapshot();
  }

  /** Neither text nor a value has come. */
  get isBlank(): boolean {
    return this.#given === undefined && !/\S/.test(this.#list.join("text", this.#start));
  }

  /** If more text comes, it is the answer. */
  expectAnother(): void {
    this.#nextStart = this.#list.length;
  }

  /** Forgets the last turn's answer. */
  reset(): void {
    this.expectAnother();
    this.#start = this.#nextStart;
    this.#unread = null;
    this.#given = undefined;
    this.#result = undefined;
  }

  give(value: unknown): void {
    this.#given = value;
  }

  /** Settles `value`, or returns why there is none. */
  finish(outcome: Outcome): StreamError | undefined {
    if (outcome === "length") {
      return new StreamError("truncated", "The model met its token limit before the JSON ended. Raise that limit.");
    }
    if (outcome === "refusal") {
      const body = this.#list.join("refusal", this.#start);
      const words = body ? `: ${body}` : ".";
      return new StreamError("provider", `The model refused to answer${words} Change the request.`, { body });
    }
    const fault = this.#result ? undefined : this.#settle();
    if (outcome !== "tool-calls") return fault;
    this.#result ??= { value: undefined };
    return undefined;
  }

  close(): void {
    this.#catchUp();
    this.#parser?.stream.close();
  }

  #settle(): StreamError | undefined {
    if (this.#given !== undefined) return this.#check(this.#given);
    if (this.isBlank) return new StreamError("truncated", "The answer has no JSON. Ask for it in the request.");
    this.#catchUp();
    if (!this.#fault) this.#parser?.stream.end();
    this.#drain();
    if (this.#fault) this.#explainProse(this.#fault);
    return this.#fault ?? this.#check(this.#parser?.tree.snapshot());
  }

  /** No option of the parser helps with an answer that has no JSON in it at all. */
  #explainProse(fault: StreamError): void {
    const text = this.#list.join("text", this.#start).trim();
    if (/[[{]|^["`]/.test(text)) return;
    const advice = "It may have refused. If not, ask for JSON in the request";
    fault.message = `The answer is not the JSON that was asked for. The model said ${excerpt(text)}. ${advice}.`;
  }

  #check(value: unknown): StreamError | undefined {
    const result = this.#schema ? validate(this.#schema, value) : { value };
    if (result.issues) {
      return new StreamError("schema", `The answer ${describeIssues(result.issues)}`, { issues: result.issues });
    }
    this.#result = result;
    return undefined;
  }

  #catchUp(): void {
    let text = this.#unread;
    this.#unread = "";
    if (text === null || (text && !this.#fault && this.#parser?.stream.isOver)) {
      this.#parser?.stream.close();
      this.#parser = undefined;
      this.#fault = undefined;
      text = this.#list.join("text", this.#start);
    }
    if (!text || this.#fault) return;
    this.#parser ??= new PartialDecoder(this.#grammar);
    this.#parser.stream.feed(text);
    this.#drain();
  }

  #drain(): void {
    try {
      this.#parser?.drain();
    } catch (error) {
      if (!(error instanceof StreamError) || error.code === "wasm") throw error;
      this.#parser?.stream.close();
      error.message = `The answer is not the JSON that was asked for. ${error.message}`;
      this.#fault = error;
    }
  }
}
