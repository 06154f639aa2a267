// Which instance of the core a new stream gets.

import type { Chunk } from "../chunk.js";
import { Run } from "./run.js";
import type { Setup } from "./setup.js";
import type { TapeMaker, Tapes } from "./stream.js";
import { readerOf } from "./tape/reader.js";
import type { Core } from "./wasm/core.js";
import { type Compiled, type CoreCode, isScript, load } from "./wasm/load.js";

/** Wasm memory never shrinks, so an instance that has grown past this is replaced when nothing uses it. */
const RETAINED_BYTES = 16 * 2 ** 20;

type Loaded = { core: Core; compiled: Compiled };

/** What `init` was last given. It outranks the code that any engine carries. */
let supplied: Loaded | undefined;

/**
 * Supplies the core yourself: `json-sluice/core.wasm` as bytes or as a compiled module, or the module
 * `json-sluice/core.js`. `json-sluice/slim` needs this before its first use. Streams that are open keep their core.
 */
export function init(core: CoreCode): void {
  supplied = load(core);
}

/** A build of the core, started on first use. All streams share one instance, since browsers allow only about 100. */
export class Engine implements TapeMaker {
  /** How many times an instance has been acquired. */
  uses = 0;
  readonly #ownCode: () => CoreCode;
  #own: Loaded | undefined;

  constructor(ownCode: () => CoreCode) {
    this.#ownCode = ownCode;
  }

  #loaded(): Loaded {
    if (supplied) return supplied;
    this.#own ??= load(this.#ownCode());
    return this.#own;
  }

  /** What a worker can pass to `init`. The JavaScript core cannot be posted, and gives `undefined`. */
  postableCode(): WebAssembly.Module | undefined {
    const { compiled } = this.#loaded();
    return isScript(compiled) ? undefined : compiled;
  }

  tapes(setup: () => Setup, isPartial: boolean): Tapes<Chunk> {
    return new Run(this, setup, isPartial);
  }

  /** A sound instance, which the caller must `release` once. */
  acquire(): Core {
    const loaded = this.#loaded();
    if (loaded.core.isSpoiled) loaded.core = load(loaded.compiled).core;
    this.uses++;
    loaded.core.users++;
    return loaded.core;
  }

  /** No tape may be in the middle of being read. */
  release(core: Core): void {
    core.users--;
    const loaded = this.#loaded();
    if (core !== loaded.core || core.users > 0 || core.bytes.length <= RETAINED_BYTES) return;
    loaded.core = load(loaded.compiled).core;
    // The reader's views would keep the old memory alive.
    readerOf(loaded.core);
  }

  /** Runs `action` on an instance that it does not keep. */
  use<T>(action: (core: Core) => T): T {
    const core = this.acquire();
    try {
      return action(core);
    } finally {
      this.release(core);
    }
  }
}
