import { warmUp } from "../engine/index.js";
import { standardEngine } from "../engine/standard.js";
import { Latch } from "../latch.js";
import { checkOptions, grammarRules, sourceRules } from "../options/check.js";
import type { Chunk, GrammarOptions, Source, SourceOptions } from "../options/types.js";
import { Pump, type ValueIterator } from "../stream/pump.js";
import { openSource } from "../stream/source.js";
import { type Label, progress, type Stage } from "../stream/stage.js";
import { Throttle } from "../stream/throttle.js";
import { PartialDecoder } from "./decoder.js";
import type { DeepPartial } from "./parser.js";
import type { OpenPath } from "./tree.js";

export interface PartialOptions extends GrammarOptions, SourceOptions {}

export type PartialState<T> =
  { value: DeepPartial<T>; openPath: OpenPath; done: false } | { value: T; openPath: null; done: true };

class SnapshotStage<T> implements Stage<Chunk, PartialState<T>> {
  readonly #decoder: PartialDecoder;
  readonly #onProgress: SourceOptions["onProgress"];
  readonly #latch = new Latch();
  readonly #throttle = new Throttle();
  /** There has been input since progress was last reported. */
  #isProgressDue = false;
  #paidBytes = 0;
  #shownVersion = 0;
  #total: number | undefined;

  constructor(options: PartialOptions) {
    this.#decoder = new PartialDecoder(options);
    this.#onProgress = options.onProgress;
  }

  get isFinished(): boolean {
    return this.#decoder.stream.isOver;
  }

  onWake(wake: () => void): void {
    this.#throttle.wake = wake;
  }

  label({ total, isAddress }: Label): void {
    this.#decoder.isAddress = isAddress;
    this.#total = total;
  }

  feed(chunk: Chunk): void {
    this.#decoder.stream.feed(chunk);
    this.#isProgressDue = true;
  }

  end(): void {
    this.#decoder.stream.end();
    this.#isProgressDue = true;
  }

  close(): void {
    this.#decoder.stream.close();
    this.#throttle.reset();
  }

  take(): PartialState<T>[] | undefined {
    const { tree } = this.#decoder;
    let hasMore = false;
    this.#latch.attempt(() => {
      hasMore = this.#readSlice();
    });
    if (hasMore) return [];
    if (tree.version !== this.#shownVersion && this.#isStateDue()) return this.takeHeld();
    this.#latch.throwIfFailed();
    return undefined;
  }

  takeHeld(): PartialState<T>[] {
    const { tree } = this.#decoder;
    if (tree.version === this.#shownVersion) return [];
    this.#shownVersion = tree.version;
    return [{ value: tree.snapshot(), openPath: tree.openPath(), done: tree.isDone } as PartialState<T>];
  }

  /** Returns whether the chunk has more. */
  #readSlice(): boolean {
    const { tree, stream } = this.#decoder;
    if (this.#decoder.step() && stream.hasInput) return true;
    if (this.#isProgressDue) this.#onProgress?.(progress(stream.bytes, tree.isDone ? 1 : 0, this.#total));
    this.#isProgressDue = false;
    return false;
  }

  #isStateDue(): boolean {
    const { tree, stream } = this.#decoder;
    this.#throttle.pay(stream.bytes - this.#paidBytes);
    this.#paidBytes = stream.bytes;
    // All that came before a failure is shown before it.
    return this.#latch.hasFailed || this.#throttle.allows(tree.snapshotCost);
  }
}

/** Snapshots of one JSON value as it arrives: at most one for each chunk, and only when something changed. */
export function parsePartial<T = unknown>(
  source: Source,
  options: PartialOptions = {},
): ValueIterator<PartialState<T>> {
  checkOptions(options, { ...grammarRules(), ...sourceRules() });
  warmUp(standardEngine);
  return new Pump(new SnapshotStage<T>(options), (receiver) => openSource(source, receiver), options);
}
