import { throwIfAborted } from "./abort.js";
import { standardEngine } from "./engine/standard.js";
import { Latch } from "./latch.js";
import { checkOptions, parseRules } from "./options/check.js";
import type { Form, ReaderConstructor } from "./options/overloads.js";
import type { Chunk, ParseOptions } from "./options/types.js";
import { RecordDecoder } from "./records/decoder.js";

/** A parser is handed its chunks and never waits, so it has no `idleTimeout` or `yieldEvery`. */
export type ParserOptions<T = unknown> = Omit<ParseOptions<T>, "idleTimeout" | "yieldEvery">;

/** The synchronous core, for WebSockets and callbacks. After a throw, every call but `close()` rethrows. */
export interface Parser {
  /** Calls `onValue` for each value that this chunk completes. */
  push(chunk: Chunk): void;
  /** Delivers a last record that has no line end, and throws `truncated` if the input stops inside one. */
  end(): void;
  /** Discards whatever is unfinished. */
  close(): void;
}

interface ParserForm extends Form {
  leading: [onValue: (value: this["emitted"]) => void];
  omitted: "idleTimeout" | "yieldEvery";
  result: Parser;
}

export interface ParserConstructor extends ReaderConstructor<ParserForm> {}

export const Parser = class Parser {
  readonly #onValue: (value: never) => void;
  readonly #decoder: RecordDecoder;
  readonly #signal: AbortSignal | undefined;
  readonly #latch = new Latch(() => this.close());
  #isRunning = false;
  #isClosed = false;

  constructor(onValue: (value: never) => void, options: ParserOptions = {}) {
    if (typeof onValue !== "function") throw new TypeError("onValue must be a function.");
    const { idleTimeout: _idleTimeout, yieldEvery: _yieldEvery, ...rules } = parseRules();
    checkOptions(options, rules);
    this.#onValue = onValue;
    this.#signal = options.signal;
    this.#decoder = new RecordDecoder(standardEngine, { ...options, yieldEvery: Infinity });
  }

  push(chunk: Chunk): void {
    if (this.#isClosed && !this.#latch.hasFailed) throw new TypeError("The parser has been ended or closed.");
    this.#run(() => this.#decoder.feed(chunk));
  }

  end(): void {
    this.#run(() => this.#decoder.end());
    this.close();
  }

  close(): void {
    this.#isClosed = true;
    this.#decoder.close();
  }

  #run(give: () => void): void {
    if (this.#isRunning) throw new TypeError("A parser cannot be called from its own callback.");
    this.#isRunning = true;
    this.#latch.attempt(() => {
      throwIfAborted(this.#signal);
      give();
      this.#deliver();
    });
    this.#isRunning = false;
    this.#latch.throwIfFailed();
  }

  #deliver(): void {
    const onValue = this.#onValue;
    for (let values = this.#decoder.take(); values; values = this.#decoder.take()) {
      for (const value of values) {
        if (this.#isClosed) return;
        throwIfAborted(this.#signal);
        onValue(value as never);
      }
    }
  }
} as ParserConstructor;
