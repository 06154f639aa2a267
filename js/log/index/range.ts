// Indexes the rows that start in a range of a source. Each row starts in one range, so ranges can be indexed at once.

import {
  hasLocalTime,
  indexLines,
  joinIndexes,
  MAX_ROW_BYTES,
  type RowIndex,
  timeOf,
  unreadLine,
} from "../../engine/log.js";
import { type ByteSource, CR, LF, lengthOf, type Read } from "../source/bytes.js";
import { zoneOf } from "../time.js";
import { Boundaries, SLACK_BYTES } from "./boundaries.js";
import type { Reading } from "./reading.js";
import type { Segment } from "./segment.js";

export interface IndexTask {
  source: ByteSource;
  from: number;
  to: number;
  reading: Reading;
}

/** A segment without its place in the log, which depends on the segments before it. */
export type Indexed = Omit<Segment, "source" | "reading" | "offset" | "line">;

/** What the core found in the bytes from `start` to `end`, with its local times put in the layout's zone. */
export function indexedOf(found: RowIndex, start: number, end: number, { layout }: Reading): Indexed {
  const { times } = found;
  const zone = zoneOf(layout?.timeZone);
  for (let row = 0; zone && row < times.length; row++) {
    if (hasLocalTime(found, row)) times[row] = zone.fromLocal(timeOf(found, row));
  }
  return { ...found, start, end, excess: 0 };
}

/** Indexes whole lines, which are at `start` in their source. */
export function indexBytes(bytes: Uint8Array, start: number, reading: Reading): Indexed {
  // Under a layout the core ends lines only at LF.
  const toFeed = (byte: number, at: number): number => (byte === CR && bytes[at + 1] !== LF ? LF : byte);
  const lines = reading.layout && reading.framing === "lines" ? bytes.map(toFeed) : bytes;
  return indexedOf(indexLines(lines, reading), start, start + bytes.length, reading);
}

/** Adds to `before` a row that runs on to `end`, past the size limit. Only its start is in the segment. */
function withCutRow(before: Indexed, end: number, lineEnds: number, { layout }: Reading): Indexed {
  const cut = unreadLine(SLACK_BYTES, lineEnds, layout !== undefined);
  const keptEnd = before.end + SLACK_BYTES;
  const joined = joinIndexes(before, cut, before.end - before.start);
  return { ...joined, start: before.start, end: keptEnd, excess: end - keptEnd };
}

async function countFeeds(boundaries: Boundaries, start: number, end: number): Promise<number> {
  let count = 0;
  for (let from = start; from < end; from += MAX_ROW_BYTES) {
    const bytes = await boundaries.read(from, Math.min(end, from + MAX_ROW_BYTES));
    for (let at = bytes.indexOf(LF); at >= 0; at = bytes.indexOf(LF, at + 1)) count++;
  }
  return count;
}

export async function indexRange({ source, from, to, reading }: IndexTask, read: Read): Promise<Indexed | undefined> {
  const base = Math.max(0, from - SLACK_BYTES);
  const known = { bytes: await read(source, base, to + SLACK_BYTES), base };
  const start = await new Boundaries(source, reading, known).rowStartFrom(from, to);
  if (start >= to) return undefined;
  const boundaries = new Boundaries(source, reading, known);
  const end = await boundaries.rowStartFrom(to, lengthOf(source));
  if (end - start > MAX_ROW_BYTES) {
    const lastStart = await boundaries.rowStartUpTo(to - 1, start);
    const ending = (await boundaries.read(end - 2, end)).filter((byte) => byte === LF || byte === CR);
    if (end - ending.length - lastStart > MAX_ROW_BYTES) {
      // Under a layout, the row may be many lines that a wrapper has split.
      const isFeeds = reading.framing === "feeds";
      const lineEnds = isFeeds ? await countFeeds(boundaries, lastStart, end) : Math.min(1, ending.length);
      return withCutRow(indexBytes(await boundaries.read(start, lastStart), start, reading), end, lineEnds, reading);
    }
  }
  const isKnown = end <= base + known.bytes.length;
  const bytes = isKnown ? known.bytes.subarray(start - base, end - base) : await boundaries.read(start, end);
  return indexBytes(bytes, start, reading);
}
