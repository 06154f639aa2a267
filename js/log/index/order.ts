// The order in which a view shows its rows: that of its parts or, where sources are merged, that of time.
//
// A row's position counts through the parts, source by source. Its place is where the view shows it.

import { type Rows, timeOf } from "../../engine/log.js";
import { cached, countOf, offsetIn, type Part, rowAt, rowsOf, type Segment } from "./segment.js";

/** The first of `count` places at which `isReached` holds, given that it holds at all after that. */
function firstReached(count: number, isReached: (at: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (isReached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The times that rows are sorted by. A row without one stays after the row before it. */
function sortingTimes({ times, timeBefore = -Infinity }: Segment): Float64Array {
  if (!times.includes(Number.NaN)) return times;
  let last = timeBefore;
  return times.map((time) => {
    if (!Number.isNaN(time)) last = time;
    return last;
  });
}

/**
 * The positions in the order of their `times`, and those of equal times in their own. It merges the runs that are in
 * order already, which logs nearly are, and takes a fraction of the time that `sort` with a function does.
 */
function sortPositions(times: Float64Array): Uint32Array {
  let sorted = new Uint32Array(times.length);
  let spare = new Uint32Array(times.length);
  let runEnds: number[] = [];
  for (let at = 0; at < times.length; at++) {
    sorted[at] = at;
    if (at + 1 === times.length || (times[at + 1] as number) < (times[at] as number)) runEnds.push(at + 1);
  }
  while (runEnds.length > 1) {
    const mergedEnds: number[] = [];
    for (let run = 0, to = 0; run < runEnds.length; run += 2) {
      const middle = runEnds[run] as number;
      const end = runEnds[run + 1] ?? middle;
      for (let left = to, right = middle; to < end; to++) {
        const isLeftNext =
          right === end ||
          (left < middle && (times[sorted[left] as number] as number) <= (times[sorted[right] as number] as number));
        spare[to] = sorted[isLeftNext ? left++ : right++] as number;
      }
      mergedEnds.push(end);
    }
    [sorted, spare, runEnds] = [spare, sorted, mergedEnds];
  }
  return sorted;
}

/** Of the rows that have a time: the first and last of those, the latest, and how often time goes forward and back. */
const courseOf = /* @__PURE__ */ cached((part: Part) => {
  const course = { first: Number.NaN, last: Number.NaN, latest: -Infinity, rises: 0, falls: 0 };
  for (const row of rowsOf(part)) {
    const time = timeOf(part.segment, row);
    if (Number.isNaN(time)) continue;
    if (Number.isNaN(course.first)) course.first = time;
    if (time > course.last) course.rises++;
    if (time < course.last) course.falls++;
    course.latest = Math.max(course.latest, time);
    course.last = time;
  }
  return course;
});

/** Whether rows that are shown as they were written end earlier than they start, and mostly go back in time. */
function runsBackwards(parts: readonly Part[]): boolean {
  const hasTimes = (part: Part): boolean => !Number.isNaN(courseOf(part).first);
  const [start, end] = [parts.find(hasTimes), parts.findLast(hasTimes)];
  if (!start || !end || courseOf(start).first <= courseOf(end).last) return false;
  return parts.map(courseOf).reduce((sum, { falls, rises }) => sum + falls - rises, 0) > 0;
}

export class Order {
  readonly count: number;
  readonly #parts: readonly Part[];
  /** The position of each part's first row. */
  readonly #starts: number[] = [];
  /** The position at each place, if the two differ. */
  readonly #positions: Uint32Array | undefined;

  constructor(parts: readonly Part[], isByTime: boolean) {
    const hasOrigins = parts[0]?.segment.origin !== undefined;
    this.#parts = hasOrigins
      ? [...parts].sort((a, b) => (a.segment.origin ?? 0) - (b.segment.origin ?? 0))
      : [...parts];
    let count = 0;
    for (const part of this.#parts) {
      this.#starts.push(count);
      count += countOf(part);
    }
    this.count = count;
    this.#positions = isByTime ? sortPositions(this.#times()) : undefined;
  }

  /** Reads the rows at the places from `start` up to `end`, with one call of `read` for each part that they are in. */
  async gather<T>(start: number, end: number, read: (part: Part, rows: Rows) => Promise<T[]>): Promise<T[]> {
    const wanted = new Map<Part, { row: number; place: number }[]>();
    for (let place = start; place < Math.min(end, this.count); place++) {
      const [part, row] = this.#rowAt(place);
      if (!wanted.has(part)) wanted.set(part, []);
      wanted.get(part)?.push({ row, place });
    }
    const gathered = new Array<T>(Math.max(0, Math.min(end, this.count) - start));
    const reads = [...wanted].map(async ([part, entries]) => {
      entries.sort((a, b) => a.row - b.row);
      const items = await read(
        part,
        Uint32Array.from(entries, ({ row }) => row),
      );
      for (const [at, { place }] of entries.entries()) gathered[place - start] = items[at] as T;
    });
    await Promise.all(reads);
    return gathered;
  }

  /** The place of a source's first row at which `isReached` holds, given that it holds at all later rows. */
  placeInSource(origin: number, isReached: (segment: Segment, row: number) => boolean): number {
    for (const [number, part] of this.#parts.entries()) {
      const isReachedAt = (at: number): boolean => isReached(part.segment, rowAt(part, at));
      if ((part.segment.origin ?? 0) !== origin || !isReachedAt(countOf(part) - 1)) continue;
      const position = (this.#starts[number] as number) + firstReached(countOf(part), isReachedAt);
      return this.#positions?.indexOf(position) ?? position;
    }
    return this.count;
  }

  placeOfOffset(offset: number, origin = 0): number {
    return this.placeInSource(origin, (segment, row) => offsetIn(segment, row) >= offset);
  }

  get isNewestFirst(): boolean {
    return !this.#positions && runsBackwards(this.#parts);
  }

  /** The place of the first row at or after `time` or, if the newest row is first, of the earliest such row. */
  placeOfTime(time: number): number {
    if (this.#positions) {
      return firstReached(this.count, (place) => {
        const [{ segment }, row] = this.#rowAt(place);
        return (sortingTimes(segment)[row] as number) >= time;
      });
    }
    // One file is shown as it was written, which need not be in the order of time.
    const { isNewestFirst } = this;
    let earliest = { place: this.count, time: Infinity };
    for (const [number, part] of this.#parts.entries()) {
      if (courseOf(part).latest < time) continue;
      for (let at = 0; at < countOf(part); at++) {
        const own = timeOf(part.segment, rowAt(part, at));
        if (own >= time && own < earliest.time) {
          earliest = { place: (this.#starts[number] as number) + at, time: own };
          if (!isNewestFirst) return earliest.place;
        }
      }
    }
    return earliest.place;
  }

  /** The rows that are at most `distance` places from one of `centres`, which are some of this order's rows. */
  around(centres: readonly Part[], distance: number): Part[] {
    const centresIn = new Map(centres.map((part) => [part.segment, rowsOf(part)]));
    const isCentre = new Uint8Array(this.count);
    for (const [number, part] of this.#parts.entries()) {
      const rows = centresIn.get(part.segment) ?? [];
      for (let at = 0, next = 0; next < rows.length && at < countOf(part); at++) {
        if (rowAt(part, at) !== rows[next]) continue;
        isCentre[(this.#starts[number] as number) + at] = 1;
        next++;
      }
    }
    const isNear = new Uint8Array(this.count);
    for (let place = 0, near = 0; place < this.count; place++) {
      if (!isCentre[this.#positionAt(place)]) continue;
      const end = Math.min(this.count, place + distance + 1);
      for (near = Math.max(near, place - distance); near < end; near++) isNear[this.#positionAt(near)] = 1;
    }
    return this.#parts.flatMap((part, number) => {
      const start = this.#starts[number] as number;
      const marks = isNear.subarray(start, start + countOf(part));
      if (!marks.includes(1)) return [];
      const { segment } = part;
      return {
        segment,
        rows: rowsOf(part).filter((_, at) => marks[at]),
        matches: centresIn.get(segment) ?? new Uint32Array(),
      };
    });
  }

  #positionAt(place: number): number {
    return this.#positions?.[place] ?? place;
  }

  #rowAt(place: number): [Part, number] {
    const position = this.#positionAt(place);
    const number = firstReached(this.#starts.length, (at) => (this.#starts[at] as number) > position) - 1;
    const part = this.#parts[number] as Part;
    return [part, rowAt(part, position - (this.#starts[number] as number))];
  }

  #times(): Float64Array {
    const all = new Float64Array(this.count);
    for (const [number, { segment, rows }] of this.#parts.entries()) {
      const times = sortingTimes(segment);
      let position = this.#starts[number] as number;
      if (rows) for (const row of rows) all[position++] = times[row] as number;
      else all.set(times, position);
    }
    return all;
  }
}
