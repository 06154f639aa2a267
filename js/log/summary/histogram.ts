// Counts rows by time and group. Each segment is counted alone, in buckets as narrow as its own times allow. Every width
// is a multiple of the one before, so narrow buckets add up to wide ones exactly.

import { fieldTimes, fieldValues, levelNumberOf, levelOf, type Rows, rowCountOf } from "../../engine/log.js";
import type { Reading } from "../index/reading.js";
import { type Part, readText, rowsOf, type Segment } from "../index/segment.js";
import type { Read } from "../source/bytes.js";
import { type Histogram, type HistogramFields, LEVELS } from "../types.js";

/** A histogram's fields, for one log. Where a field is absent, the index is read. */
export interface Plan {
  time: string | undefined;
  by: string | undefined;
  /** The group of each value of `by`, or of each level's number. */
  groupOf: Map<unknown, number>;
  /** The last is that of all other rows. */
  groupCount: number;
}

/** Each bucket's counts lie side by side in `cells`. */
export interface Counts {
  start: number;
  width: number;
  cells: Float64Array;
  totals: Float64Array;
  /** For each group, the rows whose time is zero, which most likely stands for none. */
  zeros: Float64Array;
  isWholeSeconds: boolean;
}

const MAX_BUCKETS = 120;
/** From a millisecond to a day, by way of 1, 5, 10 and 30 seconds and minutes. After that, widths double. */
const WIDTH_FACTORS = [5, 2, 5, 2, 5, 2, 5, 2, 3, 2, 5, 2, 3, 2, 3, 2, 2, 2];
const YEAR = 365 * 86_400_000;
/** What Go and .NET write for a time that was never set. */
const YEAR_ONE = -62_135_596_800_000;

export function planOf({ time, by, groups }: HistogramFields, { layout }: Reading): Plan {
  const isByLevel = layout && (by === "level" || (by === undefined && groups === undefined));
  const values = groups ?? (isByLevel ? LEVELS.map((level) => [level]) : []);
  const keyOf = (value: unknown): unknown => (isByLevel ? levelNumberOf(String(value)) || value : value);
  const entries = values.flatMap((members, group) => members.map((value) => [keyOf(value), group] as const));
  return {
    time: layout && time === "time" ? undefined : time,
    by: isByLevel ? undefined : by,
    groupOf: new Map(isByLevel || by !== undefined ? entries : []),
    groupCount: values.length + 1,
  };
}

export const planReadsBytes = ({ time, by }: Plan): boolean => time !== undefined || by !== undefined;

/** Empty counts that cover the times from `first` to `last`, or no time if `first` is later. */
function spanning(first: number, last: number, groupCount: number, minWidth: number): Counts {
  const blank = { totals: new Float64Array(groupCount), zeros: new Float64Array(groupCount), isWholeSeconds: true };
  if (first > last) return { start: 0, width: 1, cells: new Float64Array(), ...blank };
  let width = 1;
  const length = (): number => Math.floor(last / width) - Math.floor(first / width) + 1;
  for (let step = 0; width < minWidth || length() > MAX_BUCKETS; step++) width *= WIDTH_FACTORS[step] ?? 2;
  return { start: Math.floor(first / width) * width, width, cells: new Float64Array(length() * groupCount), ...blank };
}

function add(counts: Float64Array, at: number, count: number): void {
  counts[at] = (counts[at] as number) + count;
}

const isSet = (time: number): boolean => time !== 0 && time > YEAR_ONE;

/** Empty counts that cover the rows' times. */
function spanningRows(rows: Rows, times: Float64Array, groupCount: number): Counts {
  let first = Infinity;
  let last = -Infinity;
  let isWholeSeconds = true;
  for (let at = 0; at < rows.length; at++) {
    const time = times[rows[at] as number] as number;
    if (!isSet(time)) continue;
    if (time < first) first = time;
    if (time > last) last = time;
    if (isWholeSeconds && !Number.isInteger(time / 1000)) isWholeSeconds = false;
  }
  return { ...spanning(first, last, groupCount, 1), isWholeSeconds };
}

/** `times` and `groups` are by row number. */
function count(rows: Rows, times: Float64Array, groups: Uint32Array, groupCount: number): Counts {
  const counts = spanningRows(rows, times, groupCount);
  const { start, width, cells, totals, zeros } = counts;
  // A row is nearly always in the bucket of the one before, which spares a division.
  let bucketStart = Infinity;
  let cell = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    const time = times[row] as number;
    const group = groups[row] as number;
    if (!isSet(time)) {
      add(totals, group, 1);
      if (time === 0) add(zeros, group, 1);
      continue;
    }
    if (time < bucketStart || time >= bucketStart + width) {
      const bucket = Math.floor((time - start) / width);
      bucketStart = start + bucket * width;
      cell = bucket * groupCount;
    }
    add(cells, cell + group, 1);
  }
  for (let at = 0; at < cells.length; at++) add(totals, at % groupCount, cells[at] as number);
  return counts;
}

/** Each row's group by its level, which is the last for all if the plan has a field for that. */
function groupsByLevel(segment: Segment, { by, groupOf, groupCount }: Plan): Uint32Array {
  const groupOfLevel = new Uint32Array(LEVELS.length + 1).fill(groupCount - 1);
  for (let level = 0; by === undefined && level <= LEVELS.length; level++)
    groupOfLevel[level] = groupOf.get(level) ?? groupCount - 1;
  const groups = new Uint32Array(rowCountOf(segment));
  for (let row = 0; row < groups.length; row++) groups[row] = groupOfLevel[levelOf(segment, row)] as number;
  return groups;
}

export async function countRows({ part, plan }: { part: Part; plan: Plan }, read: Read): Promise<Counts> {
  const { segment } = part;
  const { time, by, groupOf, groupCount } = plan;
  const rows = rowsOf(part);
  const hasOwnTimes = time === undefined && segment.times.length > 0;
  const times = hasOwnTimes ? segment.times : new Float64Array(rowCountOf(segment)).fill(Number.NaN);
  const groups = groupsByLevel(segment, plan);
  if (planReadsBytes(plan)) {
    const text = await readText(segment, rows, read);
    const ownTimes = time === undefined ? undefined : fieldTimes(text, rows, time);
    const values = by === undefined ? undefined : fieldValues(text, rows, by);
    rows.forEach((row, at) => {
      if (ownTimes) times[row] = ownTimes[at] as number;
      if (values) groups[row] = groupOf.get(values[at]) ?? groupCount - 1;
    });
  }
  return count(rows, times, groups, groupCount);
}

export function mergeCounts(all: readonly Counts[], groupCount: number): Histogram {
  let [first, last, minWidth] = [Infinity, -Infinity, 1];
  for (const { start, width, cells } of all) {
    if (cells.length === 0) continue;
    first = Math.min(first, start);
    last = Math.max(last, start + width * (cells.length / groupCount - 1));
    minWidth = Math.max(minWidth, width);
  }
  // Zero is a time like any other only among times that are near it. Elsewhere it would flatten them into one bucket.
  const hasZero = all.some(({ zeros }) => zeros.some((rows) => rows > 0)) && (first < YEAR || first > last);
  if (hasZero) [first, last] = [Math.min(first, 0), Math.max(last, 0)];
  // Narrower buckets would leave most of themselves empty.
  if (all.every(({ isWholeSeconds }) => isWholeSeconds)) minWidth = Math.max(minWidth, 1000);
  const { start, width, cells, totals } = spanning(first, last, groupCount, minWidth);
  const cellAt = (time: number): number => Math.floor((time - start) / width) * groupCount;
  for (const counts of all) {
    for (let from = 0; from < counts.cells.length; from += groupCount) {
      const to = cellAt(counts.start + (from / groupCount) * counts.width);
      for (let group = 0; group < groupCount; group++) add(cells, to + group, counts.cells[from + group] as number);
    }
    for (let group = 0; group < groupCount; group++) {
      add(totals, group, counts.totals[group] as number);
      if (hasZero) add(cells, cellAt(0) + group, counts.zeros[group] as number);
    }
  }
  const bucketAt = (_: unknown, at: number): number[] => [...cells.subarray(at * groupCount, (at + 1) * groupCount)];
  return { start, width, buckets: Array.from({ length: cells.length / groupCount }, bucketAt), totals: [...totals] };
}
