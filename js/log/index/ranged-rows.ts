// The rows of a remote file that is read by Range: neighbouring blocks, added at one end and dropped at the other.

import { inherits } from "../../engine/log.js";
import { Pool } from "../pool.js";
import { createShared, type Shared } from "../shared.js";
import { Turns } from "../signals.js";
import { HELD_BACK, keepPolling } from "../source/growth.js";
import { addressOf } from "../source/http.js";
import { checkGrowth, type RemoteFile } from "../source/remote-file.js";
import type { Move, RemoteLogOptions } from "../types.js";
import { type Block, firstOffsetIn, inheritAlong, Loader, partsOf } from "./loader.js";
import type { Reading } from "./reading.js";
import { type Course, findTime, type ReadStamps, stampsIn } from "./seek.js";
import { rowsIn } from "./segment.js";

const DEFAULT_MAX_BYTES = 64 * 2 ** 20;

const NOTES = {
  partial: "Only part of the file is loaded, and counts cover that part. A filter reads all of it.",
  untagged:
    "The server sends neither ETag nor Last-Modified, so if the file is replaced by one of the same size, only a change in its first or last 4 KiB is noticed.",
  oldestFirst: undefined,
  newestFirst: "The log is not in time order but newest first, so the rows after a time are above it.",
  unsorted: "The log is not in time order, so going to a time may miss rows. A filter on the time finds them all.",
};

type Signal = AbortSignal | undefined;

const countIn = (blocks: readonly Block[]): number => rowsIn(partsOf(blocks));

export class RangedRows {
  readonly isRanged = true;
  readonly shared: Shared;
  readonly loader: Loader;
  readonly #turns = new Turns();
  #blocks: Block[] = [];
  #course: Course = "oldestFirst";
  #followNote: string | undefined;
  /** Something other than the rows has changed since the subscribers were last told. */
  #hasNews = false;

  constructor(url: URL, file: RemoteFile, reading: Reading, options: RemoteLogOptions) {
    const { request, maxBytes = DEFAULT_MAX_BYTES, follow = false } = options;
    const renew = async (): Promise<void> => {
      file.init = (await addressOf(url, request)).init;
    };
    this.shared = createShared(new Pool(options, renew), reading);
    this.loader = new Loader(file, this.shared.pool, reading, maxBytes);
    this.loader.isGrowing = follow;
  }

  get size(): number {
    return this.loader.file.size;
  }

  get loaded(): { start: number; end: number } {
    return { start: this.#blocks[0]?.from ?? 0, end: this.#blocks.at(-1)?.to ?? 0 };
  }

  get hasLater(): boolean {
    return this.loaded.end < this.size;
  }

  get notes(): string[] {
    const notes = [
      this.#followNote,
      (this.loaded.start > 0 || this.hasLater) && NOTES.partial,
      this.#blocks.some((block) => block.holdsBackLine) && HELD_BACK,
      NOTES[this.#course],
    ];
    return notes.filter((note) => typeof note === "string");
  }

  loadEarlier(signal: Signal): Promise<Move> {
    return this.#move(signal, async (stop) => this.#prepend(await this.loader.loadBefore(this.loaded.start, stop)));
  }

  loadLater(signal: Signal): Promise<Move> {
    return this.#move(signal, async (stop) => {
      if (!this.hasLater) await this.checkGrowth(stop);
      if (!this.hasLater) return { added: 0, dropped: 0 };
      return this.#append(await this.loader.loadAfter(this.#resumeOffset, this.loaded.end, stop));
    });
  }

  seekOffset(offset: number, signal: Signal): Promise<number> {
    return this.#move(signal, async (stop) => {
      // A log that is being opened has only just seen the size.
      if (offset >= this.size && this.loaded.end > 0) await this.checkGrowth(stop);
      return this.#goTo(offset, stop);
    });
  }

  seekTime(time: number, signal: Signal): Promise<number> {
    return this.#move(signal, async (stop) => {
      await this.checkGrowth(stop);
      const reading = { ...this.shared.reading, layout: this.shared.reading.layout ?? {} };
      const read: ReadStamps = async (from, to) =>
        partsOf(await this.loader.load(from, to, stop, reading)).flatMap(stampsIn);
      const { offset, course } = await findTime(read, this.size, time);
      if (this.#course !== "unsorted") this.#course = course;
      return this.#goTo(offset, stop);
    });
  }

  /** Polls until `signal` aborts. It outlasts a failure that may pass, and throws any other. */
  async follow(interval: number, signal: AbortSignal): Promise<void> {
    this.loader.isGrowing = true;
    await keepPolling(
      () => this.#move(signal, (stop) => this.#catchUp(stop)),
      interval,
      signal,
      (note) => {
        this.#hasNews ||= note !== this.#followNote;
        this.#followNote = note;
        this.publish();
      },
    );
  }

  async checkGrowth(signal: AbortSignal): Promise<void> {
    const { size } = this;
    await this.shared.pool.beforeFetch?.();
    await checkGrowth(this.loader.file, signal);
    if (this.size === size) return;
    this.loader.isGrowing = true;
    this.#hasNews = true;
  }

  /** Takes up any lines that a search has counted, and tells the subscribers of what has changed. */
  publish(): void {
    const { all, sourceNotes } = this.shared;
    if (this.size > 0 && !this.loader.file.tag) sourceNotes.add(NOTES.untagged);
    const hasNews = this.loader.numberLines(this.#blocks) || this.#hasNews;
    this.#hasNews = false;
    all.replace(partsOf(this.#blocks));
    all.publish(hasNews);
  }

  /** Runs a step that may change the loaded rows, after any others. */
  #move<T>(signal: Signal, step: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.#turns.take([signal, this.shared.closed], (stop) => step(stop).finally(() => this.publish()));
  }

  async #catchUp(signal: AbortSignal): Promise<void> {
    await this.checkGrowth(signal);
    if (!this.#wasAtEnd || !this.hasLater) return;
    // Rows that would be dropped at once are not worth fetching.
    if (this.size - this.loaded.end > this.loader.maxBytes) await this.#goTo(Infinity, signal);
    else this.#append(await this.loader.load(this.#resumeOffset, this.size, signal));
  }

  async #goTo(wanted: number, signal: AbortSignal): Promise<number> {
    const { all } = this.shared;
    const offset = Math.max(0, Math.min(wanted, this.size));
    const find = (): number => all.order(false).placeOfOffset(offset);
    const isAfterStart = this.loaded.start === 0 || offset >= firstOffsetIn(this.#blocks);
    if (isAfterStart && (find() < all.count || !this.hasLater)) return find();
    const blocks = await this.loader.loadAround(offset, signal);
    inheritAlong(blocks);
    this.#blocks = blocks;
    this.publish();
    return find();
  }

  /** It reached the end of the file when it was loaded. The file may have grown since. */
  get #wasAtEnd(): boolean {
    return this.#blocks.at(-1)?.isLast ?? true;
  }

  /** Where to load from to go on. The file's last row may have been unfinished, so its block is loaded again. */
  get #resumeOffset(): number {
    const withRows = this.#wasAtEnd ? this.#blocks.filter((block) => block.part) : [];
    return withRows.at(-1)?.from ?? this.loaded.end;
  }

  #prepend(blocks: Block[]): Move {
    const old = this.#blocks;
    for (const block of old) {
      // Results are cached by a part's identity, so one whose first rows may be about to inherit needs a new one.
      if (block.part && inherits(block.part.segment, 0)) block.part = { segment: { ...block.part.segment } };
    }
    // Lines, times and levels must be handed on before any block is dropped.
    this.loader.numberLines([...blocks, ...old]);
    inheritAlong([...blocks, ...old]);
    const kept = this.#keep(old, blocks, ({ to }) => to - (blocks[0] as Block).from);
    this.#blocks = [...blocks, ...kept];
    return { added: countIn(blocks), dropped: countIn(old) - countIn(kept) };
  }

  /** `blocks` start at `#resumeOffset`. */
  #append(blocks: Block[]): Move {
    const resumeOffset = this.#resumeOffset;
    const old = this.#blocks.filter(({ from }) => from < resumeOffset);
    const replaced = this.#blocks.slice(old.length);
    const first = blocks.find((block) => block.part)?.part;
    if (first && replaced[0]?.part) first.segment.line = replaced[0].part.segment.line;
    this.loader.numberLines([...old, ...blocks]);
    inheritAlong(blocks, old.at(-1)?.lastRecords);
    const kept = this.#keep(old, blocks, ({ from }) => (blocks.at(-1) as Block).to - from);
    this.#blocks = [...kept, ...blocks];
    return { added: Math.max(0, countIn(blocks) - countIn(replaced)), dropped: countIn(old) - countIn(kept) };
  }

  /** The `old` blocks that are near enough to those that were `added`. Rows make way only for other rows. */
  #keep(old: Block[], added: readonly Block[], distanceOf: (block: Block) => number): Block[] {
    return countIn(added) === 0 ? old : old.filter((block) => distanceOf(block) <= this.loader.maxBytes);
  }
}
