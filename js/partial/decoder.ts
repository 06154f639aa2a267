import { type Fault, PartialReader, Reason } from "../engine/index.js";
import { standardEngine } from "../engine/standard.js";
import type { StreamError } from "../errors.js";
import { faultError, recordError } from "../messages.js";
import { grammarRules } from "../options/check.js";
import { grammarOf } from "../options/grammar.js";
import type { GrammarOptions } from "../options/types.js";
import { PartialTree } from "./tree.js";

/** Feeds a tree from the core. Its options must have been checked. */
export class PartialDecoder {
  readonly tree = new PartialTree();
  readonly stream: PartialReader;
  /** As in a source's label. */
  isAddress: boolean | undefined;
  readonly #options: GrammarOptions;

  /** Without `skipProse`, `lenient` loosens only the grammar, and text around the value is an error. */
  constructor(options: GrammarOptions, skipProse = true) {
    const grammar = grammarOf(options);
    this.#options = grammar;
    this.stream = new PartialReader(standardEngine, grammar, skipProse, this.tree);
  }

  /** Reads a slice of what the stream has been given, if there is any. What came before an error stays in the tree. */
  step(): boolean {
    const hasStepped = this.stream.step();
    if (hasStepped && this.stream.fault) throw this.#errorOf(this.stream.fault);
    return hasStepped;
  }

  /** Reads all that the stream has been given. */
  drain(): void {
    while (this.step());
  }

  #errorOf(fault: Fault): StreamError {
    const isOnlyProse = this.#options.lenient && fault.reason === Reason.Truncated && this.tree.version === 0;
    if (isOnlyProse && !this.isAddress)
      return recordError("truncated", "ends before any JSON object or array", fault.start, fault.raw);
    return faultError(fault, { takes: Object.keys(grammarRules()), options: this.#options, isAddress: this.isAddress });
  }
}
