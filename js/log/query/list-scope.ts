import { PartList } from "../index/part-list.js";
import { countOf, type Part, progressReporter } from "../index/segment.js";
import { CaveatCounts } from "../notes.js";
import type { ScanOptions } from "../types.js";
import type { Found } from "./evaluate.js";
import type { Run, Scope } from "./search.js";

/** A search through rows that are at hand: those of a log, or the matches of another search. */
export class ListScope implements Scope {
  readonly matches = new PartList();
  readonly surroundings: PartList;
  readonly notes = [];
  caveats = new CaveatCounts();
  readonly #source: PartList;
  readonly #awaitMore: AwaitMore | undefined;
  /** The part that each result makes. It is kept, since later results are cached by its identity. */
  readonly #parts = new WeakMap<Found, Part>();

  /** `source` is some or all of `log`. */
  constructor(log: PartList, source: PartList, awaitMore?: AwaitMore) {
    this.surroundings = log;
    this.#source = source;
    this.#awaitMore = awaitMore;
  }

  async *runs(signal: AbortSignal, onProgress: ScanOptions["onProgress"]): AsyncGenerator<Run> {
    let parts: Part[];
    do {
      parts = [...this.#source.parts];
      const report = progressReporter(parts, { onProgress });
      const caveats = new CaveatCounts();
      const next = new PartList();
      // Until the search reaches something new, the old matches stay as they are.
      let list = next;
      const publish = (): void => {
        if (list === next) this.matches.replace(next.parts);
        list = this.matches;
        this.caveats = caveats;
        list.publish();
      };
      const take = (part: Part, found: Found, isNew: boolean): void => {
        if (isNew)
          this.#parts.set(
            found,
            found.rows.length === countOf(part) ? part : { segment: part.segment, rows: found.rows },
          );
        list.add(this.#parts.get(found) as Part);
        caveats.add(found.caveats, part.segment.origin);
        if (isNew || list !== next) publish();
        report(part, list.count);
      };
      yield { parts, sample: this.surroundings.parts, take };
      publish();
    } while (await this.#awaitMore?.(parts.at(-1), signal));
  }

  restart(): boolean {
    return false;
  }
}

/** For a log that stands for a whole download: waits for rows after `last`, and tells whether any came. */
export type AwaitMore = (last: Part | undefined, signal: AbortSignal) => Promise<boolean>;
