// A log is a list of segments, each a run of whole rows that one task can read and work on alone.

import {
  endOf,
  isBad,
  lineOf,
  narrowIndex,
  type RowIndex,
  type Rows,
  rowCountOf,
  type SegmentText,
  startOf,
} from "../../engine/log.js";
import type { ByteSource, Read } from "../source/bytes.js";
import type { ScanOptions } from "../types.js";
import type { Reading } from "./reading.js";

export interface Segment extends RowIndex {
  source: ByteSource;
  reading: Reading;
  /** The segment's bytes in `source`. */
  start: number;
  end: number;
  /** The bytes after `end` that belong to a last row over the size limit. They are read only for an export. */
  excess: number;
  /** The last time before the segment, which places any first rows that have none. */
  timeBefore?: number;
  /** Where the segment starts in its file. The line is NaN if those before it have not been counted. */
  offset: number;
  line: number;
  /** Which of a log's several sources it is from. */
  origin?: number | undefined;
}

/** Some of a segment's rows, by their numbers in it, or all. Results are cached by a part's identity. */
export interface Part {
  segment: Segment;
  rows?: Rows | undefined;
  /** In a list with context: those of `rows` that are matches. */
  matches?: Rows;
}

/** Where a row is in its file. */
export const offsetIn = (segment: Segment, row: number): number => segment.offset + startOf(segment, row);
export const lineIn = (segment: Segment, row: number): number => segment.line + lineOf(segment, row);
export const isCut = (segment: Segment, row: number): boolean => segment.excess > 0 && row === rowCountOf(segment) - 1;
export const sizeOf = ({ start, end, excess }: Pick<Segment, "start" | "end" | "excess">): number =>
  end - start + excess;
export const countOf = ({ segment, rows }: Part): number => rows?.length ?? rowCountOf(segment);
export const rowAt = ({ rows }: Part, at: number): number => (rows ? (rows[at] as number) : at);

export const bytesIn = (parts: readonly Part[]): number => parts.reduce((sum, { segment }) => sum + sizeOf(segment), 0);
export const rowsIn = (parts: readonly Part[]): number => parts.reduce((sum, part) => sum + countOf(part), 0);

export const goodRowsOf = (segment: Segment, rows: Rows): Rows =>
  segment.badCount > 0 ? rows.filter((row) => !isBad(segment, row)) : rows;

/** `compute`, which runs once for each segment or part. */
export function cached<Key extends Segment | Part, T>(compute: (key: Key) => T): (key: Key) => T {
  const results = new WeakMap<Key, T>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as T;
  };
}

/** 0, 1, 2 and so on: the rows of every whole segment are a view of it. */
let counting = new Uint32Array();

/** The result must not be changed. */
export function rowsOf(part: Part): Rows {
  if (part.rows) return part.rows;
  const count = countOf(part);
  if (counting.length < count) counting = new Uint32Array(2 * count).map((_, row) => row);
  return counting.subarray(0, count);
}

/** The same segment with only these rows in its index. */
export function keepRows(segment: Segment, rows: Rows): Segment {
  const excess = rows.length > 0 && isCut(segment, rows.at(-1) as number) ? segment.excess : 0;
  return { ...segment, ...narrowIndex(segment, rows), excess };
}

/** Reads the stretch that holds `rows`, of which there must be one. */
export async function readText(segment: Segment, rows: Rows, read: Read): Promise<SegmentText> {
  const base = startOf(segment, rows[0] as number);
  // The last row need not end last: other rows can lie between the pieces of a split one.
  let end = 0;
  for (let at = 0; at < rows.length; at++) end = Math.max(end, endOf(segment, rows[at] as number));
  const bytes = await read(segment.source, segment.start + base, segment.start + end);
  return { rules: segment.reading, index: segment, base, bytes };
}

/** Returns the function to call when each of `parts` is done, with the count to report. */
export function progressReporter(
  parts: readonly Part[],
  { onProgress }: ScanOptions,
): (part: Part, count: number) => void {
  const total = bytesIn(parts);
  let bytes = 0;
  return ({ segment }, count) => {
    bytes += sizeOf(segment);
    onProgress?.({ bytes, total, count });
  };
}
