import { type Outcome, RecordReader, type Records, type RecordsPlan, type TapeMaker } from "../engine/index.js";
import { type Failure, StreamError } from "../errors.js";
import { faultError } from "../messages.js";
import { parseRules } from "../options/check.js";
import { planOf } from "../options/plan.js";
import type { Chunk, Format, ParseOptions } from "../options/types.js";
import { DEFAULT_YIELD_EVERY } from "../stream/pacer.js";
import { type Label, progress, type Stage } from "../stream/stage.js";
import { labelPlan } from "./content-type.js";

/** A batch joins the slices of a large chunk up to this size, so that one huge chunk is not all in memory at once. */
const MAX_BATCH_BYTES = 4 * 2 ** 20;

/** A run of values, a bad record that `onError` may skip, or the end of the stream. */
export type Entry = unknown[] | StreamError | Failure;

/** An engine, or a function that makes a reader of another kind. */
export type ReaderMaker<In> = TapeMaker<In> | ((plan: RecordsPlan) => Records<In>);

/** What the function that makes a decoder needs of it, beyond its user's options. */
export interface DecoderSettings {
  /** The names of the options that the function takes, for the advice in errors. Default: those of `parse`. */
  takes?: readonly string[];
  /** What to change in the plan that the options give. */
  plan?: Partial<RecordsPlan>;
}

/**
 * The stage behind every reader of records. Its options must have passed `checkOptions`. It knows no query and no
 * schema, so that a chat does not carry their code: `RecordDecoder` adds them.
 */
export class PlainDecoder<In = Chunk> implements Stage<In, unknown> {
  readonly borrowsChunks = true;
  readonly #options: ParseOptions;
  readonly #takes: readonly string[] | undefined;
  readonly #reader: Records<In>;
  /** What has been read and not yet taken, last first. */
  #queue: Entry[] = [];
  #valueCount = 0;
  #label: Label = {};
  #isProgressDue = false;

  constructor(maker: ReaderMaker<In>, options: ParseOptions, { takes, plan }: DecoderSettings = {}) {
    this.#options = { ...options };
    this.#takes = takes;
    const wholePlan = { ...planOf(options), ...plan };
    this.#reader = typeof maker === "function" ? maker(wholePlan) : new RecordReader(maker, wholePlan);
  }

  get plan(): RecordsPlan {
    return this.#reader.plan;
  }

  get isFinished(): boolean {
    return this.#reader.isOver && this.#queue.length === 0;
  }

  get hasSeenEndMarker(): boolean {
    return this.#reader.hasSeenEndMarker;
  }

  /** `"auto"` until a Content-Type or the first bytes have decided. */
  get format(): Format {
    return this.#reader.format;
  }

  /** SSE: the id of the last finished event. */
  get lastEventId(): string {
    return this.#reader.lastEventId;
  }

  set lastEventId(id: string) {
    this.#reader.lastEventId = id;
  }

  /** SSE: the last `retry` time. */
  get retry(): number | undefined {
    return this.#reader.retry;
  }

  label(label: Label): void {
    this.#label = label;
    labelPlan(this.plan, label);
  }

  feed(input: In): void {
    this.#reader.feed(input);
  }

  end(): void {
    this.#reader.end();
  }

  close(): void {
    this.#reader.close();
    this.#queue = [];
    this.#isProgressDue = false;
  }

  take(): unknown[] | undefined {
    const { batch, onError, onProgress } = this.#options;
    let hasWorked = false;
    for (;;) {
      const entry = this.#queue.pop();
      if (Array.isArray(entry)) {
        this.#valueCount += entry.length;
        return batch ? [entry] : entry;
      }
      if (entry instanceof StreamError) {
        if (!onError) throw entry;
        onError(entry);
      } else if (entry) {
        throw entry.error;
      } else if (this.#isProgressDue) {
        this.#isProgressDue = false;
        onProgress?.(progress(this.#reader.bytes, this.#valueCount, this.#label.total));
      } else if (hasWorked && this.#reader.hasInput) {
        // A filter may keep nothing of a huge chunk, and the caller must still get its chance to pause.
        return [];
      } else if (this.#fill()) {
        hasWorked = true;
      } else {
        return undefined;
      }
    }
  }

  /** A last look at what has been read, before any of it is taken. */
  protected check(entries: Entry[], _options: ParseOptions): Entry[] {
    return entries;
  }

  /** Runs the core, and tells whether there was anything to run it on. */
  #fill(): boolean {
    if (!(this.#options.batch ? this.#readBatch() : this.#reader.step())) return false;
    this.#queue = this.check(this.#entriesOf(this.#reader.take()), this.#options).reverse();
    this.#isProgressDue = true;
    return true;
  }

  /** Half of `yieldEvery` goes to making a batch, which leaves the rest for the schema and the consumer. */
  #readBatch(): boolean {
    const reader = this.#reader;
    if (!reader.hasInput) return false;
    const lastByte = reader.bytes + MAX_BATCH_BYTES;
    const deadline = performance.now() + (this.#options.yieldEvery ?? DEFAULT_YIELD_EVERY) / 2;
    if (!reader.step()) return false;
    while (reader.hasInput && reader.bytes < lastByte && !reader.hasFault && performance.now() < deadline) {
      if (!reader.step()) break;
    }
    return true;
  }

  /** Gives each fault its words. Nothing follows one that ends the stream. */
  #entriesOf(outcomes: Outcome[]): Entry[] {
    const entries: Entry[] = [];
    for (const outcome of outcomes) {
      if (Array.isArray(outcome)) {
        entries.push(outcome);
        continue;
      }
      const takes = this.#takes ?? Object.keys(parseRules());
      const error = faultError(outcome, {
        takes,
        options: this.#options,
        format: this.format,
        isAddress: this.#label.isAddress,
      });
      entries.push(outcome.isFatal ? { error } : error);
      if (outcome.isFatal || !this.#options.onError) {
        this.#reader.close();
        break;
      }
    }
    return entries;
  }
}
