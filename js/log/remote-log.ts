// A log behind a URL, whether it is read by Range or downloaded.

import { checkOptions } from "../options/check.js";
import { checkSeek, followRules, moveRules } from "./check.js";
import { DownloadedRows } from "./index/downloaded-rows.js";
import { RangedRows } from "./index/ranged-rows.js";
import { FileScope } from "./query/file-scope.js";
import { Search } from "./query/search.js";
import { withSignals } from "./signals.js";
import { download } from "./source/http.js";
import type { Probed } from "./source/probe.js";
import { nameOf } from "./source/source.js";
import type { FollowOptions, Move, MoveOptions, Query, RemoteLogOptions } from "./types.js";
import { LogView, Matches } from "./view.js";

const DEFAULT_INTERVAL = 1000;

/** A log behind a URL. Its rows are those that are loaded, one unbroken run of them. A filter reads the whole file. */
export interface RemoteLog extends LogView {
  /** The file's bytes, as last seen. */
  readonly size: number;
  /** The loaded rows are those that start in these bytes. */
  readonly loaded: { start: number; end: number };
  readonly hasEarlier: boolean;
  readonly hasLater: boolean;
  /** False if the file could not be read by Range, and is downloaded whole. `notes` says why. */
  readonly isRanged: boolean;
  /** How many of the loaded rows are not JSON. */
  readonly badCount: number;
  /** Loads the rows before the first. Every row's index rises by `added`. */
  loadEarlier(options?: MoveOptions): Promise<Move>;
  /** Loads the rows after the last, or at the end any that have been written since. Indexes fall by `dropped`. */
  loadLater(options?: MoveOptions): Promise<Move>;
  /** Loads the first row at or after a time in milliseconds, and gives its index, or `count` if there is none. */
  seekTime(time: number, options?: MoveOptions): Promise<number>;
  /** The same for a row's `offset`. 0 is the start of the file, and `Infinity` its end. */
  seekOffset(offset: number, options?: MoveOptions): Promise<number>;
  /** Polls for growth, and loads it while the last rows are loaded. Resolves when it is stopped or the log closed. */
  follow(options?: FollowOptions): Promise<void>;
  close(): void;
  /** @internal Resolves if the server answers for the file, and loads nothing. */
  checkServer(signal: AbortSignal): Promise<void>;
}

/** Matches in the whole file, and not only among the loaded rows. */
function searchFile(rows: RangedRows, queries: Query[]): Matches {
  const keptContext = queries.at(-1)?.context ?? 0;
  const scope = new FileScope(rows, keptContext);
  const searchAgain = (chain: Query[]): Matches | undefined =>
    (chain.at(-1)?.context ?? 0) > keptContext ? searchFile(rows, chain) : undefined;
  const shared = { ...rows.shared, all: scope.surroundings, searchAgain };
  return new Matches(shared, new Search(rows.shared, scope, queries), queries);
}

class Remote extends LogView implements RemoteLog {
  readonly #rows: RangedRows | DownloadedRows;

  constructor(rows: RangedRows | DownloadedRows) {
    super(rows.shared);
    this.#rows = rows;
  }

  get isRanged(): boolean {
    return this.#rows.isRanged;
  }

  get size(): number {
    return this.#rows.size;
  }

  get loaded(): { start: number; end: number } {
    return this.#rows.loaded;
  }

  get hasEarlier(): boolean {
    return this.loaded.start > 0;
  }

  get hasLater(): boolean {
    return this.#rows.hasLater;
  }

  get badCount(): number {
    return this.#rows.shared.all.parts.reduce((sum, { segment }) => sum + segment.badCount, 0);
  }

  override get notes(): readonly string[] {
    return [...this.#rows.notes, ...super.notes];
  }

  async loadEarlier(options: MoveOptions = {}): Promise<Move> {
    checkOptions(options, moveRules());
    return this.#rows.loadEarlier(options.signal);
  }

  async loadLater(options: MoveOptions = {}): Promise<Move> {
    checkOptions(options, moveRules());
    return this.#rows.loadLater(options.signal);
  }

  async seekOffset(offset: number, options: MoveOptions = {}): Promise<number> {
    checkSeek("seekOffset", offset, options);
    return this.#rows.seekOffset(offset, options.signal);
  }

  async seekTime(time: number, options: MoveOptions = {}): Promise<number> {
    checkSeek("seekTime", time, options);
    return this.#rows.seekTime(time, options.signal);
  }

  async follow(options: FollowOptions = {}): Promise<void> {
    checkOptions(options, followRules());
    const { signal, interval = DEFAULT_INTERVAL } = options;
    const { closed } = this.#rows.shared;
    closed.throwIfAborted();
    if (!signal?.aborted) await withSignals([signal, closed], (stop) => this.#rows.follow(interval, stop));
  }

  close(): void {
    this.#rows.shared.close();
  }

  async checkServer(signal: AbortSignal): Promise<void> {
    if (this.#rows.isRanged) await this.#rows.checkGrowth(signal);
  }

  protected override matchesOf(queries: Query[]): Matches {
    const rows = this.#rows;
    return rows.isRanged ? searchFile(rows, queries) : super.matchesOf(queries, rows.awaitMore);
  }
}

/** Resolves once the rows at the end of the file that `from` names can be read. */
export async function openRemoteLog(url: URL, found: Probed, options: RemoteLogOptions): Promise<RemoteLog> {
  const { request, from, follow, signal } = options;
  const rows =
    "file" in found
      ? new RangedRows(url, found.file, found.reading, options)
      : new DownloadedRows(found.response ?? (await download(url, request, { signal })), found.reason, options);
  rows.shared.names = [nameOf(url, 0)];
  const log = new Remote(rows);
  try {
    await log.seekOffset(from === "end" ? Infinity : 0, { signal });
  } catch (error) {
    log.close();
    throw error;
  }
  // With no promise to reject, a failure is told in `notes`.
  if (follow) log.follow({ signal }).catch(() => {});
  return log;
}
