// Sentences on why a result may mislead. In a log of several sources, each starts with the files that it is about.

import { type Findings, hasLocalTime, isFlawed, levelOf, rowCountOf, timeOf } from "../engine/log.js";
import { cached, type Part, type Segment } from "./index/segment.js";
import { distinctNames, type Shared } from "./shared.js";
import type { Layout } from "./types.js";

/** For each thing that was found amiss, in words that follow "In 3 rows, ", how many rows it was found in. */
export type Caveats = Record<string, number>;

/** How many files a note names at most, and how many fields of a segment have one. */
const MAX_NAMES = 5;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function listNames(names: readonly string[]): string {
  const rest = names.length - MAX_NAMES;
  return names.slice(0, MAX_NAMES).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

function aboutSources(origins: Iterable<number>, names: readonly string[], sentence: string): string {
  if (names.length < 2) return sentence;
  const about = new Set(origins);
  return `${listNames(distinctNames(names).filter((_, origin) => about.has(origin)))}: ${sentence}`;
}

/** Adds up the caveats of many segments. */
export class CaveatCounts {
  readonly #counts = new Map<string, { rows: number; origins: Set<number> }>();

  /** A `sign` of -1 takes back what was added. */
  add(caveats: Caveats, origin = 0, sign = 1): void {
    for (const [caveat, rows] of Object.entries(caveats)) {
      if (rows === 0) continue;
      const sum = this.#counts.get(caveat) ?? { rows: 0, origins: new Set() };
      this.#counts.set(caveat, { rows: sum.rows + sign * rows, origins: sum.origins.add(origin) });
    }
  }

  sentences(names: readonly string[]): string[] {
    return [...this.#counts]
      .filter(([, { rows }]) => rows > 0)
      .map(([caveat, { rows, origins }]) =>
        aboutSources(origins, names, `In ${rows.toLocaleString("en")} ${rows === 1 ? "row" : "rows"}, ${caveat}.`),
      );
  }
}

/** How many rows there are of each kind that a note is about. */
const emptyCensus = () => ({ rows: 0, withTime: 0, withLevel: 0, withLocalTime: 0, flawed: 0 });
type Census = ReturnType<typeof emptyCensus>;

const censusOf = cached((segment: Segment): Census => {
  const census = { ...emptyCensus(), rows: rowCountOf(segment) };
  for (let row = 0; row < census.rows; row++) {
    if (!Number.isNaN(timeOf(segment, row))) census.withTime++;
    if (levelOf(segment, row) > 0) census.withLevel++;
    if (hasLocalTime(segment, row)) census.withLocalTime++;
    if (isFlawed(segment, row)) census.flawed++;
  }
  return census;
});

function censusBySource(parts: readonly Part[]): [origin: number, census: Census][] {
  const sums = new Map<number, Census>();
  for (const { segment } of parts) {
    const census = censusOf(segment);
    const sum = sums.get(segment.origin ?? 0) ?? emptyCensus();
    for (const kind of Object.keys(sum) as (keyof Census)[]) sum[kind] += census[kind];
    sums.set(segment.origin ?? 0, sum);
  }
  return [...sums];
}

const NO_TIME = "No row has a time that could be read. Name its field in layout.time.";
const NO_LEVEL = "No row has a level that could be read. Name its field in layout.level.";
const UNPLACED = "no time could be read, so each follows the row before it in its own source";
const ZONELESS = "the time names no zone, and is read as UTC. If it is not, set layout.timeZone";
const FLAWED = "the record is not UTF-8 or not quite JSON, so some of its text may not be found. Its error says why";
const LOST_WORKER =
  "A worker could not run, so its work is done on the calling thread, where a runaway regular expression cannot be " +
  "stopped. Check that the worker's script is served and allowed, or set workers to 0.";

function caveatsOf({ guessedTimes, unknownScales }: Findings): Caveats {
  const guessed = (field: string): string =>
    `the logger is not known, and the time is taken from ${field}. If that is another time, set layout.time`;
  const unscaled = (field: string): string =>
    `${field} is a number on no known scale, so the level is missing or a guess. Say what each means in layout.levels`;
  const about = (counts: Map<string, number>, caveatFor: (field: string) => string): [string, number][] =>
    [...counts].slice(0, MAX_NAMES).map(([field, rows]) => [caveatFor(field), rows]);
  return Object.fromEntries([...about(guessedTimes, guessed), ...about(unknownScales, unscaled)]);
}

function notesOnLayout({ all, names }: Shared, layout: Layout): string[] {
  const sources = censusBySource(all.parts);
  const noteWhereNone = (kind: keyof Census, sentence: string): string[] => {
    const origins = sources.filter(([, census]) => census[kind] === 0).map(([origin]) => origin);
    return origins.length > 0 ? [aboutSources(origins, names, sentence)] : [];
  };
  const isMergedByTime = names.length > 1 && sources.some(([, { withTime }]) => withTime > 0);
  const mixesZones = layout.timeZone === undefined && sources.some(([, each]) => each.withLocalTime < each.withTime);
  const caveats = new CaveatCounts();
  for (const [origin, { rows, withTime, withLocalTime, flawed }] of sources) {
    if (isMergedByTime) caveats.add({ [UNPLACED]: rows - withTime }, origin);
    if (mixesZones) caveats.add({ [ZONELESS]: withLocalTime }, origin);
    caveats.add({ [FLAWED]: flawed }, origin);
  }
  for (const { segment } of all.parts) if (segment.findings) caveats.add(caveatsOf(segment.findings), segment.origin);
  return [...noteWhereNone("withTime", NO_TIME), ...noteWhereNone("withLevel", NO_LEVEL), ...caveats.sentences(names)];
}

/** What is amiss with a whole log, whatever is asked of it. */
export function notesOnLog(shared: Shared): string[] {
  const { sourceNotes, pool, reading } = shared;
  return [
    ...sourceNotes,
    ...(reading.layout ? notesOnLayout(shared, reading.layout) : []),
    ...(pool.hasLostWorker ? [LOST_WORKER] : []),
  ];
}
