// One filter's results, kept up to date as the log grows.

import { sleep } from "../../fetch/backoff.js";
import { type Histogram, LEVELS, type Log, type LogView, type Matches, type RemoteLog } from "../../log/index.js";
import type { Chip, Filter } from "../types.js";
import { coalesce, isAbort } from "./coalesce.js";
import { type Step, sharedSteps, stepsOf } from "./steps.js";

const COUNT_REST_MILLISECONDS = 100;
const GRAVEST_FIRST = [...LEVELS].reverse();
/** In the order of a histogram's groups. */
export const GROUPS: readonly Chip[] = [...GRAVEST_FIRST, "other"];

/** Matches that are found bit by bit, and how far that has come. */
class Scan {
  /** From 0 to 1 while a search runs. */
  progress: number | undefined = 0;
  readonly controller = new AbortController();
  readonly matches: Matches;
  readonly update: () => Promise<void>;

  constructor(matches: Matches, onProgress: () => void, onError: (error: unknown) => void) {
    this.matches = matches;
    this.update = coalesce(async () => {
      this.progress = 0;
      try {
        await matches.update({
          signal: this.controller.signal,
          onProgress: ({ bytes, total }) => {
            this.progress = bytes / (total || 1);
            onProgress();
          },
        });
      } finally {
        this.progress = undefined;
        onProgress();
      }
    }, onError);
  }
}

export class Search {
  /** Of the query's matches, whatever chips and pattern are chosen. */
  histogram: Histogram | undefined;
  /** How many of each chip's rows only continue the record before them, as the lines of a stack trace do. */
  continuations: Partial<Record<Chip, number>> = {};
  failure: unknown;
  isStopped = false;
  readonly #log: Log | RemoteLog;
  /** The log is a window on a large remote file, and the first step reads all of that. */
  readonly #isDownload: boolean;
  readonly #onChange: () => void;
  readonly #controller = new AbortController();
  #steps: Step[] = [];
  /** One for each step. */
  #scans: Scan[] = [];
  /** The lines that are not JSON among the rows that the histogram counts. */
  #bad: { among: LogView; matches: Matches } | undefined;
  /** The searches of `findEarlier`, each among the matches of the one before. */
  #earlier: { key: string; chain: Matches[] } | undefined;
  /** The counts are behind the rows while these differ. */
  #versions = { rows: 1, counted: 0 };

  /** Throws if the query cannot be used. Nothing is searched until `update`. */
  constructor(log: Log | RemoteLog, isDownload: boolean, filter: Filter, onChange: () => void) {
    this.#log = log;
    this.#isDownload = isDownload;
    this.#onChange = onChange;
    this.refine(filter);
  }

  get shown(): LogView {
    return this.#after(this.#steps.length);
  }

  /** The rows that the patterns are of, whichever of them is chosen. */
  get patterned(): LogView {
    return this.#before("pattern", "context");
  }

  get isFiltered(): boolean {
    return this.#steps.length > 0;
  }

  /** The share that has been searched, or `undefined` when the rows shown are all there are. */
  get searched(): number | undefined {
    return this.#scans.find(({ progress }) => progress !== undefined)?.progress;
  }

  /** It was stopped or it failed, so matches may be missing. */
  get isIncomplete(): boolean {
    return this.isStopped || this.failure !== undefined;
  }

  get isCounting(): boolean {
    return !this.isIncomplete && (this.searched !== undefined || this.#versions.counted < this.#versions.rows);
  }

  get notes(): readonly string[] {
    return [...new Set(this.shown.notes)];
  }

  /** Chips alone download only their own rows, and how many the other chips have is then unknown. */
  get countsEveryChip(): boolean {
    return !this.#isDownload || this.#steps[0]?.part !== "chips";
  }

  countOf(chip: Chip): number {
    if (chip !== "bad") return this.histogram?.totals[GROUPS.indexOf(chip)] ?? 0;
    return this.#counted === this.#log ? this.#log.badCount : (this.#bad?.matches.count ?? 0);
  }

  /** Whether a change to this filter would download the file again. */
  downloadsFor(filter: Filter): boolean {
    const steps = stepsOf(filter, this.#isDownload);
    return this.#isDownload && steps.length > 0 && (this.isIncomplete || sharedSteps(steps, this.#steps) === 0);
  }

  /** Changes the filter, and keeps what is still of use. Nothing is searched until `update`. */
  refine(filter: Filter): void {
    const steps = stepsOf(filter, this.#isDownload);
    for (const scan of this.#scans.splice(sharedSteps(steps, this.#steps))) scan.controller.abort();
    this.#steps = steps;
    for (const { query } of steps.slice(this.#scans.length)) {
      const at = this.#scans.length;
      const onProgress = (): void => {
        this.#scans[at + 1]?.update();
        this.#recount();
      };
      this.#scans.push(new Scan(this.#after(at).select(query), onProgress, this.#fail));
    }
  }

  /** Catches up with the log. Resolves when all the rows that it has now have been searched. */
  async update(): Promise<void> {
    if (this.isIncomplete) return;
    this.#recount();
    for (const scan of this.#scans) await scan.update();
  }

  /** The rows before the chosen range that the steps up to `patterned` would keep. Absent if there is no range. */
  async findEarlier(signal: AbortSignal): Promise<LogView | undefined> {
    const steps = this.#steps.filter(({ part }) => part !== "pattern" && part !== "context");
    const at = steps.findIndex(({ part }) => part === "range");
    if (at < 0) return undefined;
    const key = JSON.stringify(steps);
    if (this.#earlier?.key !== key) {
      const chain: Matches[] = [];
      for (const { query } of steps.slice(at)) {
        const earlier = query.time ? { time: { to: query.time.from } } : query;
        chain.push((chain.at(-1) ?? this.#after(at)).select(earlier));
      }
      this.#earlier = { key, chain };
    }
    const { chain } = this.#earlier;
    for (const matches of chain) await matches.update({ signal });
    return chain.at(-1);
  }

  stop(): void {
    this.isStopped = true;
    for (const { controller } of this.#scans) controller.abort();
    this.#controller.abort();
    this.#onChange();
  }

  /** What is left of the log after so many steps. */
  #after(steps: number): LogView {
    return this.#scans[steps - 1]?.matches ?? this.#log;
  }

  /** The rows that the first of these parts of the filter chooses from. */
  #before(...parts: Step["part"][]): LogView {
    const at = this.#steps.findIndex(({ part }) => parts.includes(part));
    return at < 0 ? this.shown : this.#after(at);
  }

  /** The rows that the histogram and the chips count. A window on a file says nothing of matches from all of it. */
  get #counted(): LogView {
    const view = this.#before("chips", "pattern", "context");
    if (!this.#isDownload) return view;
    return [view, this.patterned].find((candidate) => candidate !== this.#log) ?? this.shown;
  }

  readonly #fail = (error: unknown): void => {
    if (!isAbort(error)) this.failure = error;
    this.#onChange();
  };

  #recount(): void {
    this.#versions.rows++;
    this.#count();
    this.#onChange();
  }

  readonly #count = coalesce(async () => {
    const { signal } = this.#controller;
    const version = this.#versions.rows;
    const view = this.#counted;
    this.histogram = await view.histogram({ by: "level", groups: GRAVEST_FIRST.map((level) => [level]), signal });
    this.continuations = view.countInherited();
    if (view !== this.#log) {
      if (this.#bad?.among !== view) this.#bad = { among: view, matches: view.select({ bad: true }) };
      await this.#bad.matches.update({ signal });
    }
    this.#versions.counted = version;
    this.#onChange();
    // Counting the matches so far must not take the cores from the search that finds them.
    await sleep(COUNT_REST_MILLISECONDS, signal);
  }, this.#fail);
}
