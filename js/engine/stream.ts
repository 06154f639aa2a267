import type { Chunk } from "../chunk.js";
import type { Setup } from "./setup.js";
import { readerAt, type TapeReader } from "./tape/reader.js";
import type { Tape } from "./tape/tape.js";

/** The tapes of one stream: made here from chunks, or posted by a worker. */
export interface Tapes<In> {
  /** The bytes that the tapes so far stand for. */
  readonly bytes: number;
  /** Whether `next` may give a tape. */
  readonly hasInput: boolean;
  /** No tape follows. */
  readonly isOver: boolean;
  feed(input: In): void;
  end(): void;
  /** A tape that holds only until the next one of any stream. */
  next(): Tape | undefined;
  close(): void;
}

/** An `Engine`, or what stands for one in a worker. */
export interface TapeMaker<In = Chunk> {
  tapes(setup: () => Setup, isPartial: boolean): Tapes<In>;
}

/** One stream in the core: feed it its input, and `step` through the tapes. */
export abstract class CoreStream<In = Chunk> {
  /** The core has seen the end of the input, or the stream has been closed. */
  isOver = false;
  readonly #tapes: Tapes<In>;

  constructor(engine: TapeMaker<In>, isPartial: boolean) {
    this.#tapes = engine.tapes(() => this.setup(), isPartial);
  }

  /** Asked for at the first input, since a response's headers may change it until then. */
  protected abstract setup(): Setup;

  /** Reads the whole tape. It is shared, so no user code may run meanwhile. Returns false if nothing can follow. */
  protected abstract readTape(tape: TapeReader): boolean;

  /** The bytes that the core has read. */
  get bytes(): number {
    return this.#tapes.bytes;
  }

  /** Whether `step` may have something to run on. */
  get hasInput(): boolean {
    return !this.isOver && this.#tapes.hasInput;
  }

  /** Call only when `step` has used up the last input. */
  feed(input: In): void {
    if (!this.isOver) this.#tapes.feed(input);
  }

  end(): void {
    this.#tapes.end();
  }

  /** Reads the next tape. Returns false when there is none. */
  step(): boolean {
    if (!this.hasInput) return false;
    const tape = this.#tapes.next();
    const canGoOn = !tape || this.readTape(readerAt(tape));
    if (!canGoOn || this.#tapes.isOver) this.close();
    return tape !== undefined;
  }

  close(): void {
    this.isOver = true;
    this.#tapes.close();
  }
}
