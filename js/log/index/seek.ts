// Finds a time in a remote file by bisecting its bytes, which takes one small request for each doubling of the file.
// It relies on the rows being in time order, as a logger writes them, or in the reverse, give or take a little.

import { StreamError } from "../../errors.js";
import { offsetIn, type Part } from "./segment.js";

const SAMPLE_BYTES = 16 * 1024;
/** A stretch as short as this is read whole, with as much again before it, for rows that are a little out of order. */
const CLOSE_BYTES = 64 * 1024;
const MAX_STEP_BYTES = 2 ** 20;
/** Threads and batches write a little out of order. Samples that go back further than this show a log that is unsorted. */
const DISORDER_MILLISECONDS = 60_000;

export interface Stamp {
  offset: number;
  time: number;
}

export function stampsIn({ segment }: Part): Stamp[] {
  const stamps = Array.from(segment.times, (time, row) => ({ offset: offsetIn(segment, row), time }));
  return stamps.filter(({ time }) => !Number.isNaN(time));
}

/** The rows with a time that start in a range of the file, in the file's order. */
export type ReadStamps = (from: number, to: number) => Promise<Stamp[]>;

/** Some rows near `from`. Text without times is crossed in growing strides. */
async function stampsNear(read: ReadStamps, from: number, limit: number): Promise<Stamp[]> {
  for (let stride = SAMPLE_BYTES, at = from; at < limit; at += stride, stride *= 2) {
    const stamps = await read(at, Math.min(at + SAMPLE_BYTES, limit));
    if (stamps.length > 0) return stamps;
  }
  return [];
}

/** A typical row, so that a stray timestamp does not mislead. */
const medianOf = (stamps: readonly Stamp[]): Stamp | undefined =>
  [...stamps].sort((a, b) => a.time - b.time)[stamps.length >> 1];

/** Whether the rows at the start do not go forward in time, and those at the end are earlier. */
async function isNewestFirst(read: ReadStamps, size: number, head: readonly Stamp[]): Promise<boolean> {
  const trend = head.reduce((sum, { time }, at) => sum + Math.sign(time - (head[at - 1]?.time ?? time)), 0);
  if (!head[0] || trend > 0) return false;
  const last = medianOf(await read(Math.max(0, size - CLOSE_BYTES), size));
  return last ? last.time < head[0].time : trend < 0;
}

/** The first row at or after `time`, and the one before that. `first` is a typical row of the file's start. */
async function bisect(
  read: ReadStamps,
  size: number,
  time: number,
  first: Stamp | undefined,
): Promise<{ offset: number; before: Stamp | undefined; isOrdered: boolean }> {
  let low = { offset: 0, time: first?.time ?? -Infinity };
  let high = { offset: size, time: Infinity };
  let isOrdered = true;
  while (high.offset - low.offset > CLOSE_BYTES) {
    const middle = Math.floor((low.offset + high.offset) / 2);
    const found = medianOf(await stampsNear(read, middle, high.offset)) ?? high;
    if (found.time < low.time - DISORDER_MILLISECONDS || found.time > high.time + DISORDER_MILLISECONDS)
      isOrdered = false;
    if (found.time < time) low = found;
    else high = { offset: middle, time: found.time };
  }

  let from = Math.max(0, low.offset - CLOSE_BYTES);
  let before: Stamp | undefined;
  for (let step = 2 * CLOSE_BYTES; from < size; from += step, step = Math.min(2 * step, MAX_STEP_BYTES)) {
    for (const stamp of await read(from, Math.min(from + step, size))) {
      if (stamp.time >= time) return { offset: stamp.offset, before, isOrdered };
      before = stamp;
    }
  }
  return { offset: size, before, isOrdered };
}

export type Course = "oldestFirst" | "newestFirst" | "unsorted";

/** The offset of the row that `indexOfTime` would give if all were loaded, or `size` if there is none. */
export async function findTime(
  read: ReadStamps,
  size: number,
  time: number,
): Promise<{ offset: number; course: Course }> {
  const head = await stampsNear(read, 0, size);
  if (size > 0 && head.length === 0 && (await read(Math.max(0, size - CLOSE_BYTES), size)).length === 0) {
    const advice = 'Name the field that holds it, as in layout: { time: "created" }';
    throw new StreamError("format", `No row of this log was found to have a time. ${advice}.`);
  }

  if (!(await isNewestFirst(read, size, head))) {
    const { offset, isOrdered } = await bisect(read, size, time, medianOf(head));
    return { offset, course: isOrdered ? "oldestFirst" : "unsorted" };
  }

  // With their signs changed, the times rise. The row before the first that is too early has the time to go to.
  const negated = (stamps: Stamp[]): Stamp[] => stamps.map(({ offset, time }) => ({ offset, time: -time }));
  const readNegated: ReadStamps = async (from, to) => negated(await read(from, to));
  const first = medianOf(negated(head));
  const { before, isOrdered } = await bisect(readNegated, size, Math.floor(-time) + 1, first);
  const offset = before ? (await bisect(readNegated, size, before.time, first)).offset : size;
  return { offset, course: isOrdered ? "newestFirst" : "unsorted" };
}
