// What a log and the matches of a filter have in common: a list of rows to read, filter, sum up and export.

import { checkOptions } from "../options/check.js";
import { Pacer } from "../stream/pacer.js";
import { checkField, checkQuery, countByRules, histogramRules, scanRules, statsRules } from "./check.js";
import type { Order } from "./index/order.js";
import type { PartList } from "./index/part-list.js";
import { blobOfPart, blobOfRows, piecesOfRows, readRows } from "./index/rows.js";
import { bytesIn, countOf, lineIn, type Part, progressReporter } from "./index/segment.js";
import { notesOnLog } from "./notes.js";
import { type AwaitMore, ListScope } from "./query/list-scope.js";
import { Search } from "./query/search.js";
import { isByTime, type Shared } from "./shared.js";
import { ValueCounter } from "./summary/count-by.js";
import { type Counts, mergeCounts, planOf, planReadsBytes } from "./summary/histogram.js";
import { findPatterns } from "./summary/patterns.js";
import { NumberSummer } from "./summary/stats.js";
import { inheritedIn, type TallyFields, tallyReadsBytes } from "./summary/tally.js";
import type { Input, Output } from "./tasks.js";
import {
  type CountByOptions,
  type Histogram,
  type HistogramOptions,
  LEVELS,
  type Level,
  type Pattern,
  type Query,
  type Row,
  type ScanOptions,
  type Stats,
  type StatsOptions,
  type ValueCounts,
} from "./types.js";

/** Adding up a histogram takes time for each segment, so progress is reported at most this often. */
const HISTOGRAM_MILLISECONDS = 200;
/** How many rows of a merged log are put in order at a time, for an export. */
const EXPORT_ROWS = 10_000;

export class LogView {
  readonly #shared: Shared;
  readonly #shown: PartList;
  /** The rows that are summed up and filtered, which are those shown but for any context. */
  readonly #list: PartList;
  /** The last histogram's fields and counts, so that one of a growing log counts only what is new. */
  #counted = { fields: "", parts: new WeakMap<Part, Counts>() };

  /** @internal */
  constructor(shared: Shared, list = shared.all, shown = list) {
    this.#shared = shared;
    this.#shown = shown;
    this.#list = list;
  }

  get count(): number {
    return this.#shown.count;
  }

  /** @internal `count`, less the rows that are only context. */
  get matchCount(): number {
    return this.#list.count;
  }

  /** @internal The rows go back in time, so `indexOfTime` gives the last of those at or after a time. */
  get isNewestFirst(): boolean {
    return this.#order().isNewestFirst;
  }

  /** Sentences on why these rows may mislead. */
  get notes(): readonly string[] {
    return notesOnLog(this.#shared);
  }

  /** Calls `listener` whenever the rows change, until the function that it returns is called. */
  subscribe(listener: () => void): () => void {
    if (typeof listener !== "function") throw new TypeError("subscribe() needs a function.");
    return this.#shown.subscribe(listener);
  }

  /** Reads the rows from `start` up to `end`, counted from 0. Rows past the last are left out. */
  async rows(start: number, end: number): Promise<Row[]> {
    if (!Number.isInteger(start) || start < 0 || !(Number.isInteger(end) || end === Infinity)) {
      throw new TypeError("rows() needs a start and an end, as whole numbers from 0.");
    }
    this.#shared.closed.throwIfAborted();
    return this.#order().gather(start, end, (part, rows) => readRows(part, rows, this.#shared.pool.read));
  }

  /** The place among these rows of a source's first that is on `line` or after it, or `count` if none is. */
  indexOfLine(line: number, source = 0): number {
    return this.#order().placeInSource(source, (segment, row) => lineIn(segment, row) >= line);
  }

  /** The place among these rows of a source's first that starts at `offset` or after it, or `count` if none does. */
  indexOfOffset(offset: number, source = 0): number {
    return this.#order().placeOfOffset(offset, source);
  }

  /**
   * The place among these rows of the first whose time is `time` or later, or `count` if none is. If the newest row is
   * first, it is that of the earliest such row.
   */
  indexOfTime(time: number): number {
    if (!this.#shared.reading.layout) throw new TypeError('indexOfTime() needs a log opened with layout: "auto".');
    if (typeof time !== "number" || Number.isNaN(time))
      throw new TypeError("indexOfTime() needs milliseconds since 1970.");
    return this.#order().placeOfTime(time);
  }

  /** Finds the matches among the rows that are here now. */
  async filter({ signal, onProgress, ...query }: Query & ScanOptions): Promise<Matches> {
    const matches = this.select(query);
    await matches.update({ signal, onProgress });
    return matches;
  }

  /** Matches that are empty until their `update`, and can be read while it runs. */
  select(query: Query): Matches {
    checkQuery(query);
    return this.matchesOf([query]);
  }

  /** @internal The last of `queries` is asked of these rows, which have passed the others. */
  protected matchesOf(queries: Query[], awaitMore?: AwaitMore): Matches {
    const scope = new ListScope(this.#shared.all, this.#list, awaitMore);
    return new Matches(this.#shared, new Search(this.#shared, scope, queries.slice(-1)), queries, this);
  }

  /** Counts the rows by time and by group. */
  async histogram(options: HistogramOptions = {}): Promise<Histogram> {
    checkOptions(options, histogramRules());
    const { signal, onProgress, ...fields } = options;
    const key = JSON.stringify(fields, (_, value) => (typeof value === "bigint" ? { digits: `${value}` } : value));
    if (this.#counted.fields !== key) this.#counted = { fields: key, parts: new WeakMap() };
    const counted = this.#counted.parts;
    const plan = planOf(fields, this.#shared.reading);
    const all: Counts[] = [];
    let reportedAt = performance.now();
    await this.#shared.pool.each(
      {
        name: "count",
        inputs: this.#list.parts.map((part) => ({ part, plan })),
        isDone: ({ part }) => counted.has(part),
        signals: [signal, this.#shared.closed],
        readsOnlyIndex: !planReadsBytes(plan),
      },
      ({ part }, output) => {
        if (output) counted.set(part, output);
        all.push(counted.get(part) as Counts);
        if (!onProgress || performance.now() - reportedAt < HISTOGRAM_MILLISECONDS) return;
        onProgress(mergeCounts(all, plan.groupCount));
        reportedAt = performance.now();
      },
    );
    return mergeCounts(all, plan.groupCount);
  }

  /** The commonest values of a dotted field. */
  async countBy(field: string, options: CountByOptions = {}): Promise<ValueCounts> {
    checkField("countBy", field);
    checkOptions(options, countByRules());
    const counter = new ValueCounter();
    await this.#tally({ by: field, measured: undefined }, options, counter);
    return counter.result(options.limit ?? 10);
  }

  /** The commonest kinds of message. */
  async patterns(options: CountByOptions = {}): Promise<Pattern[]> {
    if (!this.#shared.reading.layout) throw new TypeError('patterns() needs a log opened with layout: "auto".');
    checkOptions(options, countByRules());
    const task = { name: "patterns", inputOf: (part: Part) => ({ part }) } as const;
    return findPatterns((onOutput) => this.#each(this.#list, task, options, onOutput), options.limit ?? 10);
  }

  /** Sums up the numbers in a dotted field, for all the rows or for each group. The largest group is first. */
  async stats(field: string, options: StatsOptions = {}): Promise<Stats[]> {
    checkField("stats", field);
    checkOptions(options, statsRules());
    const summer = new NumberSummer();
    await this.#tally({ by: options.by, measured: field }, options, summer);
    return summer.result(options.percentiles ?? []);
  }

  /** The rows as NDJSON: each one's own bytes, and a line end. */
  async toBlob(options: ScanOptions = {}): Promise<Blob> {
    checkOptions(options, scanRules());
    const pieces = await (this.#shared.names.length > 1 ? this.#copyInOrder(options) : this.#copyParts(options));
    return new Blob(pieces, { type: "application/x-ndjson" });
  }

  /** @internal For each level, how many rows took it from the record before them, as those of a stack trace do. */
  countInherited(): Partial<Record<Level | "other", number>> {
    const counts = this.#list.parts.map(inheritedIn);
    const sumOf = (level: number): number => counts.reduce((sum, each) => sum + (each[level] as number), 0);
    return Object.fromEntries(["other", ...LEVELS].map((name, level) => [name, sumOf(level)]));
  }

  #order(): Order {
    return this.#shown.order(isByTime(this.#shared));
  }

  /** Runs a task on each part of `list`, hands over the outputs in order, and reports progress. */
  async #each<Name extends "tally" | "patterns" | "copy">(
    list: PartList,
    task: { name: Name; inputOf(part: Part): Input<Name>; readsOnlyIndex?: boolean },
    options: ScanOptions,
    onOutput: (output: Output<Name>, part: Part) => void | Promise<void>,
  ): Promise<void> {
    const parts = [...list.parts];
    const report = progressReporter(parts, options);
    const series = { ...task, inputs: parts.map(task.inputOf), signals: [options.signal, this.#shared.closed] };
    let count = 0;
    await this.#shared.pool.each(series, ({ part }, output) => {
      count += countOf(part);
      const handling = onOutput(output as Output<Name>, part);
      report(part, count);
      return handling;
    });
  }

  #tally(fields: TallyFields, options: ScanOptions, sum: ValueCounter | NumberSummer): Promise<void> {
    const readsOnlyIndex = !tallyReadsBytes(fields, this.#shared.reading);
    const task = { name: "tally", inputOf: (part: Part) => ({ part, fields }), readsOnlyIndex } as const;
    return this.#each(this.#list, task, options, (output) => sum.add(output));
  }

  async #copyParts(options: ScanOptions): Promise<Blob[]> {
    const pieces: Blob[] = [];
    await this.#each(this.#shown, { name: "copy", inputOf: (part) => ({ part }) }, options, async (output, part) => {
      pieces.push(await blobOfPart(part, output));
    });
    return pieces;
  }

  async #copyInOrder({ signal, onProgress }: ScanOptions): Promise<Blob[]> {
    const order = this.#order();
    const total = bytesIn(this.#shown.parts);
    const { pool } = this.#shared;
    const pacer = new Pacer(pool.yieldEvery);
    const pieces: Blob[] = [];
    for (let start = 0; start < order.count; start += EXPORT_ROWS) {
      for (const given of [signal, this.#shared.closed]) given?.throwIfAborted();
      const count = Math.min(start + EXPORT_ROWS, order.count);
      pieces.push(blobOfRows(await order.gather(start, count, (part, rows) => piecesOfRows(part, rows, pool.read))));
      await pacer.step();
      onProgress?.({ bytes: Math.round((total * count) / order.count), total, count });
    }
    return pieces;
  }
}

/** Of a remote file, only the rows near the matches are kept. A query that needs more context searches it again. */
type SharedByMatches = Shared & { searchAgain?(queries: Query[]): Matches | undefined };

/** The rows that pass a query. */
export class Matches extends LogView {
  readonly #shared: SharedByMatches;
  readonly #search: Search;
  /** Its own query, after those of the matches that it was selected from. */
  readonly #queries: Query[];
  /** The view that they were selected from, whose notes hold for them too. */
  readonly #source: LogView | undefined;

  /** @internal */
  constructor(shared: SharedByMatches, search: Search, queries: Query[], source?: LogView) {
    super(shared, search.matches, search.shown);
    this.#shared = shared;
    this.#search = search;
    this.#queries = queries;
    this.#source = source;
  }

  /** Those on the query come first. They are complete once `update` has ended. */
  override get notes(): readonly string[] {
    return [...this.#search.notes, ...(this.#source?.notes ?? super.notes)];
  }

  /** Catches up with the rows that have been added to its source or dropped from it, and searches only those that are new. */
  async update(options: ScanOptions = {}): Promise<void> {
    checkOptions(options, scanRules());
    await this.#search.update(options);
  }

  /** @internal */
  protected override matchesOf(queries: Query[]): Matches {
    const chain = [...this.#queries, ...queries];
    return this.#shared.searchAgain?.(chain) ?? super.matchesOf(chain);
  }
}
