// One pass of a source through the parser, and everything that the page shows of it.

import { ChunkLog } from "../shared/chunks.js";
import { relayBody } from "../shared/relay.js";
import { type Description, type Item, readItems } from "./description.js";
import { cut, type Pace } from "./pace.js";
import { findRoundedLine, mayBeRounded } from "./rounding.js";
import type { PlaygroundSource } from "./source.js";

/** A file may be of any size, so only so much of a run is kept. */
const MAX_LATEST_RESULTS = 200;
const MAX_KEPT_ERRORS = 10_000;

export type Result = { number: number; chunk: number } & ({ item: Item } | { error: unknown });

export class Run {
  readonly source: PlaygroundSource;
  readonly description: Description;
  readonly log = new ChunkLog();
  readonly latest: Result[] = [];
  readonly firstErrors: Result[] = [];
  valueCount = 0;
  errorCount = 0;
  hasEventFields = false;
  /** The first line with an integer that `bigInts` would have kept exact. */
  roundedLine: number | undefined;
  status: "Reading" | "Finished" | "Failed" | "Stopped" = "Reading";
  readonly #stopper = new AbortController();
  /** Settles when `roundedLine` is known. It starts with the first number that may have been rounded. */
  #roundingSearch: Promise<void> | undefined;

  constructor(source: PlaygroundSource, description: Description) {
    this.source = source;
    this.description = description;
  }

  stop(): void {
    this.#stopper.abort();
  }

  async read(pace: Pace, onChange: () => void): Promise<void> {
    const { signal } = this.#stopper;
    const open = (): Promise<Response> => {
      const response = Promise.all([this.source.open(signal), this.source.measure?.()]).then(([opened, size]) =>
        relayBody(opened, (chunks) => this.#watch(cut(chunks, pace, size), onChange)),
      );
      // A bad option is thrown before anything reads the source, which then fails unheard when it is aborted below.
      response.catch(() => {});
      return response;
    };
    try {
      for await (const items of readItems(open, this.description, { signal, onError: (error) => this.#fail(error) })) {
        for (const item of items) this.#addItem(item);
        onChange();
      }
      this.status = "Finished";
    } catch (error) {
      this.status = signal.aborted ? "Stopped" : "Failed";
      if (!signal.aborted) this.#fail(error);
    }
    onChange();
    await this.#roundingSearch;
    this.stop();
    onChange();
  }

  #addItem(item: Item): void {
    this.#add({ item });
    this.valueCount++;
    if (item.id || (item.event && item.event !== "message")) this.hasEventFields = true;
    if (!this.description.options.bigInts && !this.#roundingSearch && mayBeRounded(item.value)) {
      this.#roundingSearch = this.#searchForRounding();
    }
  }

  async #searchForRounding(): Promise<void> {
    const { signal } = this.#stopper;
    this.roundedLine = await findRoundedLine(() => this.source.open(signal), this.description, signal);
  }

  #fail(error: unknown): void {
    const result = this.#add({ error });
    this.errorCount++;
    if (this.firstErrors.length < MAX_KEPT_ERRORS) this.firstErrors.push(result);
  }

  #add(content: { item: Item } | { error: unknown }): Result {
    const result = { number: this.valueCount + this.errorCount, chunk: this.log.chunks, ...content };
    this.latest.push(result);
    if (this.latest.length > MAX_LATEST_RESULTS) this.latest.shift();
    return result;
  }

  async *#watch(chunks: AsyncIterable<Uint8Array>, onChange: () => void): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      if (this.#stopper.signal.aborted) return;
      this.log.add(chunk);
      onChange();
      yield chunk;
    }
  }
}
