import type { Chunk } from "../chunk.js";
import type { Engine } from "./engine.js";
import { prepare, type Setup } from "./setup.js";
import type { Tapes } from "./stream.js";
import type { CoreTape } from "./tape/core-tape.js";
import type { Core } from "./wasm/core.js";
import { Input } from "./wasm/input.js";

/** A page's first slice runs in code that is not yet optimised. A short one brings the first value 10 ms sooner. */
const COLD_SLICE_BYTES = 4096;

interface Handle {
  engine: Engine;
  core: Core;
  id: number;
}

function free({ engine, core, id }: Handle): void {
  if (!core.isSpoiled) core.call((exports) => exports.close(id));
  engine.release(core);
}

/** The backstop for a parser that is dropped unfinished. Some edge runtimes lack it. */
let registry: FinalizationRegistry<Handle> | undefined;

/** One stream in this thread's core. It takes the core's memory from its first tape until it is closed. */
export class Run implements Tapes<Chunk> {
  bytes = 0;
  isOver = false;
  readonly #engine: Engine;
  readonly #setup: () => Setup;
  readonly #isPartial: boolean;
  readonly #input = new Input();
  #hasEnded = false;
  #handle: Handle | undefined;

  constructor(engine: Engine, setup: () => Setup, isPartial: boolean) {
    this.#engine = engine;
    this.#setup = setup;
    this.#isPartial = isPartial;
  }

  get hasInput(): boolean {
    return this.#hasEnded || !this.#input.isEmpty;
  }

  feed(chunk: Chunk): void {
    this.#input.set(chunk);
  }

  end(): void {
    this.#hasEnded = true;
  }

  /** Runs the core on the next slice of input, or on its end. */
  next(): CoreTape | undefined {
    const { core, id } = this.#handle ?? this.#open();
    const isCold = this.bytes === 0 && this.#engine.uses === 1;
    const length = this.#input.write(isCold ? core.input.subarray(0, COLD_SLICE_BYTES) : core.input, this.#hasEnded);
    if (length === 0 && !this.#hasEnded) return undefined;
    core.call((exports) => exports.run(id, length));
    this.bytes += length;
    this.isOver = length === 0;
    return core.tape.renew();
  }

  close(): void {
    const handle = this.#handle;
    this.#handle = undefined;
    if (!handle) return;
    registry?.unregister(this);
    free(handle);
  }

  #open(): Handle {
    const engine = this.#engine;
    const core = engine.acquire();
    prepare(core, this.#setup());
    const handle = { engine, core, id: core.call((exports) => exports.open(Number(this.#isPartial))) };
    if (typeof FinalizationRegistry === "function") registry ??= new FinalizationRegistry(free);
    registry?.register(this, handle, this);
    this.#handle = handle;
    return handle;
  }
}
