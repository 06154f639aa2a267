// Drives every search, whatever the log's source. A `Scope` brings the rows, and keeps the matches.
//
// What a query means depends on which fields the log has: `db:5432` is text until some row has a field `db`. So before
// each run of rows is searched, it is looked through for the fields that have not been seen yet. If that changes the
// meaning, the search starts again.

import type { Order } from "../index/order.js";
import { PartList } from "../index/part-list.js";
import type { Part, Segment } from "../index/segment.js";
import type { CaveatCounts } from "../notes.js";
import { isByTime, type Shared } from "../shared.js";
import { Turns } from "../signals.js";
import type { Query, ScanOptions } from "../types.js";
import { all, type Condition, conditionsOf, hasRegex, readsBytes } from "./condition.js";
import type { Found } from "./evaluate.js";
import { Meaning } from "./meaning.js";
import { type Expression, parseQuery } from "./syntax.js";

/** Adding the context takes time for each row of the log, so a search does it at most this often until it ends. */
const CONTEXT_MILLISECONDS = 200;

/** Some rows that are in memory or in a Blob, to be searched in one go. */
export interface Run {
  parts: readonly Part[];
  /** The rows that show which fields the log has, and what its first time is. */
  sample: readonly Part[];
  /** Takes what was found in each of `parts` in turn. `isNew` is false if an earlier update found it. */
  take(part: Part, found: Found, isNew: boolean): void;
}

/** The rows that a search goes through, and the matches among them. */
export interface Scope {
  readonly matches: PartList;
  /** The matches with the rows that are next to them in the log, at the least. */
  readonly surroundings: PartList;
  readonly caveats: CaveatCounts;
  /** On what has not been searched. */
  readonly notes: string[];
  /** The rows to search, in order. A run counts as searched when the next is asked for. */
  runs(signal: AbortSignal, onProgress: ScanOptions["onProgress"]): AsyncIterable<Run>;
  /** Forgets how far the search had come. Returns whether the run in hand must be left for an earlier one. */
  restart(): boolean;
}

function firstTimeIn(parts: readonly Part[]): number | undefined {
  for (const { segment } of parts) {
    const time = segment.times.find((each) => !Number.isNaN(each));
    if (time !== undefined) return time;
  }
  return undefined;
}

export class Search {
  /** The matches, with their context if the query asks for any. */
  readonly shown: PartList;
  readonly #shared: Shared;
  readonly #scope: Scope;
  readonly #expression: Expression;
  /** The tests that were given as options, which mean the same in any log. */
  readonly #fixed: Condition[];
  readonly #context: number;
  readonly #turns = new Turns();
  readonly #seenFields = new Set<string>();
  /** The segments that have been looked through for the query's fields. */
  readonly #sampled = new WeakSet<Segment>();
  #firstTime: number | undefined;
  /** Absent until the first rows have been looked through. */
  #meaning: Meaning | undefined;
  #found = new WeakMap<Part, Found>();
  /** The rows that `shown` was last made from, and when. */
  #lastShown: { matches?: Order; surroundings?: Order; at: number } = { at: -Infinity };

  /** A row must pass all of `queries`, and the last gives the context. Throws for a query that cannot be used. */
  constructor(shared: Shared, scope: Scope, queries: readonly Query[]) {
    this.#shared = shared;
    this.#scope = scope;
    this.#fixed = queries.flatMap((query) => conditionsOf(query, shared.reading));
    this.#expression = { kind: "all", operands: queries.map(({ query = "" }) => parseQuery(query)) };
    this.#context = queries.at(-1)?.context ?? 0;
    this.shown = this.#context > 0 ? new PartList() : scope.matches;
    if (this.#context === 0) return;
    scope.matches.subscribe(() => {
      if (performance.now() - this.#lastShown.at >= CONTEXT_MILLISECONDS) this.#showContext();
    });
  }

  get matches(): PartList {
    return this.#scope.matches;
  }

  get notes(): string[] {
    const { notes, caveats } = this.#scope;
    return [...notes, ...(this.#meaning?.notes ?? []), ...caveats.sentences(this.#shared.names)];
  }

  update({ signal, onProgress }: ScanOptions): Promise<void> {
    return this.#turns.take([signal, this.#shared.closed], async (stop) => {
      try {
        for await (const run of this.#scope.runs(stop, onProgress)) {
          const meaning = await this.#interpret(run.sample, stop);
          if (this.#adopt(meaning)) await this.#search(run, all([meaning.condition, ...this.#fixed]), stop);
        }
      } finally {
        if (this.#context > 0) this.#showContext();
      }
    });
  }

  /** Reads on until every field of the query has been seen, which the first segment nearly always settles. */
  async #interpret(sample: readonly Part[], signal: AbortSignal): Promise<Meaning> {
    const { pool, reading, names } = this.#shared;
    this.#firstTime ??= firstTimeIn(sample);
    const known = { reading, names, seen: this.#seenFields, firstTime: this.#firstTime };
    let meaning = new Meaning(this.#expression, known);
    const isOver = (): boolean => meaning.unseenFields.size === 0;
    const parts = isOver() ? [] : sample.filter(({ segment }) => !this.#sampled.has(segment));
    for (const some of [parts.slice(0, 1), parts.slice(1)]) {
      if (isOver()) break;
      const fields = [...meaning.unseenFields];
      const inputs = some.map((part) => ({ part, fields }));
      await pool.each({ name: "findFields", inputs, signals: [signal], isOver }, ({ part }, seen = []) => {
        this.#sampled.add(part.segment);
        for (const field of seen) this.#seenFields.add(field);
        if (seen.length > 0) meaning = new Meaning(this.#expression, known);
      });
    }
    return meaning;
  }

  /** Returns whether the run in hand can be searched, which it cannot if the search has to go back first. */
  #adopt(meaning: Meaning): boolean {
    const before = this.#meaning?.condition;
    this.#meaning = meaning;
    if (!before || JSON.stringify(before) === JSON.stringify(meaning.condition)) return true;
    this.#found = new WeakMap();
    return !this.#scope.restart();
  }

  #search({ parts, take }: Run, condition: Condition, signal: AbortSignal): Promise<void> {
    const found = this.#found;
    return this.#shared.pool.each(
      {
        name: "search",
        inputs: parts.map((part) => ({ part, condition })),
        isDone: ({ part }) => found.has(part),
        signals: [signal],
        mayHang: hasRegex(condition),
        readsOnlyIndex: !readsBytes(condition),
      },
      ({ part }, output) => {
        if (output) found.set(part, output);
        take(part, found.get(part) as Found, output !== undefined);
      },
    );
  }

  #showContext(): void {
    const byTime = isByTime(this.#shared);
    const matches = this.#scope.matches.order(byTime);
    const surroundings = this.#scope.surroundings.order(byTime);
    if (matches === this.#lastShown.matches && surroundings === this.#lastShown.surroundings) return;
    this.shown.replace(surroundings.around(this.#scope.matches.parts, this.#context));
    this.#lastShown = { matches, surroundings, at: performance.now() };
    this.shown.publish();
  }
}
