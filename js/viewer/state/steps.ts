// A filter as a chain of searches, each among the matches of the one before. A change then runs only the steps from the
// first that differs: a chip does not search for the query's text again.

import { type Query, termFor } from "../../log/index.js";
import type { Chip, Filter } from "../types.js";

export interface Step {
  part: keyof Filter;
  query: Query;
}

const termOf = (chip: Chip): string => (chip === "other" ? "-level:*" : `level:${chip}`);

/**
 * What is quick to test comes first, unless the first step is a download. That should be what is changed least, so
 * that choosing another time does not repeat it.
 */
function orderOf({ query }: Filter, isDownload: boolean): (keyof Filter)[] {
  if (!isDownload) return ["file", "range", "query", "chips", "pattern"];
  return query.trim() ? ["query", "range", "chips", "pattern"] : ["chips", "range", "pattern"];
}

export function stepsOf(filter: Filter, isDownload: boolean): Step[] {
  const { query, range, chips, file, pattern, context } = filter;
  const queries: Partial<Record<keyof Filter, Query | false>> = {
    file: !!file && { query: termFor("@source", file) },
    range: !!range && { time: range },
    query: !!query.trim() && { query },
    chips: chips.length > 0 && (chips.includes("bad") ? { bad: true } : { query: chips.map(termOf).join(" OR ") }),
    pattern: !!pattern && { query: pattern },
  };
  const steps = orderOf(filter, isDownload).flatMap((part) => (queries[part] ? { part, query: queries[part] } : []));
  const [first] = steps;
  if (!first || !context) return steps;
  // The rows around the matches are kept from the download, or the last step would need another.
  if (isDownload) first.query = { ...first.query, context };
  return [...steps, { part: "context", query: { context } }];
}

/** How many steps at the start of both chains are the same. */
export function sharedSteps(one: readonly Step[], other: readonly Step[]): number {
  const differing = one.findIndex((step, at) => JSON.stringify(step) !== JSON.stringify(other[at]));
  return differing < 0 ? one.length : differing;
}
