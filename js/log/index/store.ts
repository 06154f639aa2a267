// The rows of a log that is read from start to end: those of Blobs, streams, downloads and live tails.

import { rowCountOf } from "../../engine/log.js";
import { type Failure, StreamError } from "../../errors.js";
import { Pacer } from "../../stream/pacer.js";
import { messageOf } from "../notes.js";
import { Pool } from "../pool.js";
import { createShared, distinctNames, type Shared } from "../shared.js";
import { withSignals } from "../signals.js";
import { isBlob, joinPieces, lengthOf, type Piece } from "../source/bytes.js";
import { Feeder } from "../source/feeder.js";
import { isSource, isUrl, nameOf, openSource, type Source } from "../source/source.js";
import type { LogOptions, LogSource, ScanProgress } from "../types.js";
import { Intake } from "./intake.js";
import { readingOf } from "./reading.js";
import { countOf, type Part, type Segment, sizeOf } from "./segment.js";

/** One source of a log, and how far it has been read. */
interface Feed {
  intake: Intake;
  bytes: number;
  total: number;
  /** Present for a source that comes in chunks, whose progress is in its own bytes, which may be compressed. */
  feeder?: Feeder;
}

/** A browser has this many connections to a server, and any more requests wait for one, however long that takes. */
const CONNECTIONS = 6;

export class Store {
  readonly shared: Shared;
  badCount = 0;
  dropped = 0;
  hasEnded = false;
  readonly #options: LogOptions;
  /** Aborted when the log is closed, or by the user's signal while data is being added. */
  readonly #stopper = new AbortController();
  /** Appends that are in memory take only microtasks, and many in a row would hold the thread. */
  readonly #pacer: Pacer;
  readonly #feeds: Feed[] = [];
  #keptBytes = 0;
  #queue: Promise<void> = Promise.resolve();

  constructor(options: LogOptions) {
    this.shared = createShared(new Pool(options), readingOf(options));
    const { closed } = this.shared;
    closed.addEventListener("abort", () => this.#stopper.abort(closed.reason));
    this.#options = { ...options };
    this.#pacer = new Pacer(options.yieldEvery);
  }

  get hasData(): boolean {
    return this.#feeds.length > 0;
  }

  get progress(): ScanProgress {
    const sum = (name: "bytes" | "total"): number => this.#feeds.reduce((total, feed) => total + feed[name], 0);
    return { bytes: sum("bytes"), total: sum("total"), count: this.shared.all.count };
  }

  /** Adds the next bytes of the log's one source. */
  add(piece: Piece, isLast: boolean): Promise<void> {
    const feed = this.#feeds[0] ?? this.#addFeed(undefined);
    feed.total += lengthOf(piece);
    this.hasEnded = isLast;
    return this.#enqueue(() => feed.intake.add(piece, isLast));
  }

  /**
   * Reads whole sources, all at once. One that fails gets a note and stops no other. `onFailure` is told of it at once,
   * and the first failure is thrown when they have all ended.
   */
  read(
    given: LogSource | readonly LogSource[],
    { open = openSource, onFailure }: { open?: typeof openSource; onFailure?: (error: unknown) => void } = {},
  ): Promise<void> {
    const sources = [given].flat() as LogSource[];
    if (!sources.every(isSource)) {
      throw new TypeError("Each source must be a Blob, a Response, a ReadableStream, an async iterable or a URL.");
    }
    const { shared } = this;
    shared.names = sources.map(nameOf);
    this.hasEnded = true;
    const labels = distinctNames(shared.names);
    const isPatient = sources.filter(isUrl).length > CONNECTIONS;
    let failure: Failure | undefined;
    const readOne = async (source: LogSource, at: number): Promise<void> => {
      const origin = Array.isArray(given) ? at : undefined;
      try {
        await this.#pour(this.#addFeed(origin), (signal) => open(source, { signal, isPatient }));
      } catch (error) {
        failure ??= { error };
        if (this.#stopper.signal.aborted) return;
        const message = `${origin === undefined ? "" : `${labels[at]}: `}${messageOf(error)}`;
        if (error instanceof StreamError) error.message = message;
        shared.sourceNotes.add(`Rows are missing. ${message}`);
        shared.all.publish(true);
        onFailure?.(error);
      }
    };
    return this.#enqueue(async () => {
      await Promise.all(sources.map(readOne));
      if (failure) throw failure.error;
    });
  }

  /** Resolves when all the bytes that have come from the sources are rows. */
  async flush(): Promise<void> {
    await Promise.allSettled(this.#feeds.map(({ feeder }) => feeder?.flush()));
  }

  /** Starts with the bytes that another log of one source has kept, and closes that log. The rows keep their lines. */
  takeOver(old: Store): Promise<void> {
    const { intake } = this.#addFeed(undefined);
    const { hasEnded } = old;
    this.hasEnded = hasEnded;
    this.shared.names = old.shared.names;
    return this.#enqueue(async () => {
      await old.#queue.catch(() => {});
      old.shared.close();
      const segments = old.shared.all.parts.map(({ segment }) => segment);
      const kept = segments.map(({ source, start, end, excess }) => (source as Piece).slice(start, end + excess));
      if (segments[0]) intake.startAt(segments[0]);
      this.dropped = old.dropped;
      await intake.add(joinPieces([...kept, ...(old.#feeds[0]?.intake.held ?? [])]), hasEnded);
    });
  }

  /** Runs `step` after those before it, with the user's signal tied to it for as long as it runs. */
  #enqueue(step: () => Promise<unknown>): Promise<void> {
    const { signal } = this.#options;
    const stop = (): void => this.#stopper.abort(signal?.reason);
    this.#queue = this.#queue.then(async () => {
      await this.#pacer.step();
      signal?.throwIfAborted();
      signal?.addEventListener("abort", stop);
      await step().finally(() => signal?.removeEventListener("abort", stop));
    });
    return this.#queue;
  }

  async #pour(feed: Feed, open: (signal: AbortSignal) => Promise<Source>): Promise<void> {
    const feeder = new Feeder((piece, isLast) => feed.intake.add(piece, isLast), this.#options.yieldEvery);
    await withSignals([this.#stopper.signal, feeder.failed], async (signal) => {
      const { bytes, size } = await open(signal);
      feed.total = size;
      if (isBlob(bytes)) return feed.intake.add(bytes, true);
      feed.feeder = feeder;
      const measure = ({ length }: Uint8Array): void => {
        feed.bytes += length;
        feed.total = Math.max(size, feed.bytes);
      };
      // Whatever goes wrong with the source, the rows that came before it are kept.
      await feeder.pour(bytes, signal, measure).finally(() => feeder.flush(true));
    });
  }

  #addFeed(origin: number | undefined): Feed {
    const { pool, reading } = this.shared;
    const intake = new Intake({
      pool,
      reading,
      origin,
      signal: this.#stopper.signal,
      maxBytes: this.#options.maxBytes,
      onSegment: (segment, replaced) => this.#keep(segment, replaced),
      onProgress: (offset) => {
        if (!feed.feeder) feed.bytes = offset;
        this.#options.onProgress?.(this.progress);
      },
    });
    const feed: Feed = { intake, bytes: 0, total: 0 };
    this.#feeds.push(feed);
    return feed;
  }

  #keep(segment: Segment, replaced: Segment | undefined): void {
    if (rowCountOf(segment) === 0) return;
    const { all } = this.shared;
    if (replaced && rowCountOf(replaced) > 0) {
      const at = all.parts.findLastIndex((part) => part.segment === replaced);
      // Another source's rows may have pushed it out, and its rows now come back.
      if (at < 0) this.dropped -= rowCountOf(replaced);
      else this.#remove(at);
    }
    all.add({ segment });
    this.#keptBytes += sizeOf(segment);
    this.badCount += segment.badCount;
    const { maxBytes = Infinity } = this.#options;
    while (this.#keptBytes > maxBytes && all.parts.length > 1) this.dropped += this.#remove(0);
    all.publish();
  }

  /** Returns how many rows went. */
  #remove(at: number): number {
    const [part] = this.shared.all.splice(at, 1) as [Part];
    this.#keptBytes -= sizeOf(part.segment);
    this.badCount -= part.segment.badCount;
    return countOf(part);
  }
}
