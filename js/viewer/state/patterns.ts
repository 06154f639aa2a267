// The kinds of message in the list, and which of them are new in the chosen time.

import type { LogView, Pattern } from "../../log/index.js";
import type { Search } from "./search.js";

/** A rare pattern may be the one that is new, so many more are looked at than fit on screen. */
export const MAX_PATTERNS = 200;
const MAX_EARLIER_PATTERNS = 2000;

export type Kind = Pattern & { isNew: boolean };

/** Those of the queries that keep no row of `view`. Halving finds them in a few searches, since most keep none. */
async function unmatched(view: LogView, queries: string[], signal: AbortSignal): Promise<string[]> {
  if (queries.length === 0) return [];
  const matches = await view.filter({ query: queries.join(" OR "), signal });
  if (matches.count === 0) return queries;
  if (queries.length === 1) return [];
  const half = queries.length >> 1;
  const first = await unmatched(matches, queries.slice(0, half), signal);
  return [...first, ...(await unmatched(matches, queries.slice(half), signal))];
}

export class PatternFinder {
  /** What is known of the rows before the range, for as long as they stay the same. */
  #earlier: { view: LogView; count: number; isNew: Map<string, boolean> } | undefined;

  /** The new ones first, and otherwise the commonest. */
  async find(search: Search, view: LogView, signal: AbortSignal): Promise<Kind[]> {
    const patterns = await view.patterns({ limit: MAX_PATTERNS, signal });
    const earlier = await search.findEarlier(signal);
    const verdicts = earlier && (await this.#judge(patterns, earlier, signal));
    const kinds = patterns.map((pattern) => ({ ...pattern, isNew: !!verdicts?.get(pattern.query) }));
    return [...kinds.filter(({ isNew }) => isNew), ...kinds.filter(({ isNew }) => !isNew)];
  }

  async #judge(patterns: Pattern[], view: LogView, signal: AbortSignal): Promise<Map<string, boolean>> {
    const { count } = view;
    if (this.#earlier?.view !== view || this.#earlier.count !== count) {
      const old = await view.patterns({ limit: MAX_EARLIER_PATTERNS, signal });
      this.#earlier = { view, count, isNew: new Map(old.map(({ query }) => [query, false])) };
    }
    const { isNew } = this.#earlier;
    // Other rows may be grouped in another way, so a pattern that is not among theirs must still be searched for.
    const unknown = patterns.map(({ query }) => query).filter((query) => !isNew.has(query));
    const absent = await unmatched(view, unknown, signal);
    for (const query of unknown) isNew.set(query, absent.includes(query));
    return isNew;
  }
}
