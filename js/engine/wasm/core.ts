import { StreamError } from "../../errors.js";
import type * as CoreExports from "../../generated/exports.js";
import { INPUT_BYTES, LAYOUT_FIELDS, Layout } from "../../generated/shared.js";
import { CoreTape } from "../tape/core-tape.js";

export type Exports = typeof CoreExports;

/** One instance of the Rust core, and views of its memory. */
export class Core {
  /** A trap can stop Rust in the middle of a change, so after one the instance is never called again. */
  isSpoiled = false;
  /** The streams and other users that hold a part of its memory. */
  users = 0;
  readonly tape: CoreTape = new CoreTape(this);
  /** Views of all the memory. They are renewed when it grows, so none may be kept across a `call`. */
  bytes!: Uint8Array<ArrayBuffer>;
  units!: Uint16Array;
  words!: Int32Array;
  doubles!: Float64Array;
  input!: Uint8Array<ArrayBuffer>;
  #layout!: Uint32Array;
  readonly #layoutAddress: number;
  readonly #exports: Exports;
  /** The core is JavaScript, whose memory grows by a copy that leaves the old views looking sound. */
  readonly #isScript: boolean;
  #trap: unknown;
  #lacksMemory = false;

  /** Throws whatever the first call throws, since a core that cannot start is not out of memory. */
  constructor(exports: Exports, isScript: boolean) {
    this.#exports = exports;
    this.#isScript = isScript;
    this.#layoutAddress = exports.layout();
    this.#makeViews();
  }

  /** The guard that every call into the core goes through. `action` must run no user code. */
  call<T>(action: (exports: Exports) => T): T {
    if (!this.isSpoiled) {
      try {
        const result = action(this.#exports);
        if (this.#hasGrown()) this.#makeViews();
        return result;
      } catch (trap) {
        this.isSpoiled = true;
        this.#trap = trap;
        this.#lacksMemory = Boolean(this.#exports.lacks_memory());
      }
    }
    // Running out of memory is the only trap that input may cause.
    const message = this.#lacksMemory
      ? "WebAssembly ran out of memory. Read fewer streams at once, or smaller records."
      : `The core of json-sluice has failed (${this.#trap}). This is a bug: please report it, with the input.`;
    throw new StreamError("wasm", message, { cause: this.#trap });
  }

  read(field: Layout): number {
    return this.#layout[field] as number;
  }

  /** WebAssembly empties the views of a memory that grows, which is far cheaper to see than asking for its buffer. */
  #hasGrown(): boolean {
    return this.#isScript ? this.#exports.memory.buffer !== this.bytes.buffer : this.#layout.length === 0;
  }

  #makeViews(): void {
    const { buffer } = this.#exports.memory;
    this.bytes = new Uint8Array(buffer);
    this.units = new Uint16Array(buffer);
    this.words = new Int32Array(buffer);
    this.doubles = new Float64Array(buffer);
    this.#layout = new Uint32Array(buffer, this.#layoutAddress, LAYOUT_FIELDS);
    this.input = new Uint8Array(buffer, this.read(Layout.Input), INPUT_BYTES);
  }
}
