// The index of a run of rows. Only this file and `src/logs/row.rs` know how it is laid out.

import { BAD, HIDES_TEXT, INHERITS, LEVEL_SHIFT, LINE_MASK, LOCAL_TIME, ROW_WORDS, TEXT } from "../generated/shared.js";

/** As `Index` in `src/logs/index.rs` describes it. It is plain data, so it can be posted to a worker. */
export interface RowIndex {
  /** Read it through the functions below. */
  index: Uint32Array<ArrayBuffer>;
  /** Under a layout, each row's time, or NaN. Otherwise empty. */
  times: Float64Array<ArrayBuffer>;
  /** Under a layout, a number for the container that wrote each row. Only `inherit` needs it. */
  writers?: Uint32Array | undefined;
  lineEnds: number;
  badCount: number;
  batches?: Batches | undefined;
  findings?: Findings | undefined;
}

/** As `Batches` in `src/logs/index.rs` describes it. */
export interface Batches {
  runs: Uint32Array;
  wrappers: string[];
}

/** As `Findings` in `src/logs/index.rs` describes it. */
export type Findings = Record<"guessedTimes" | "unknownScales", Map<string, number>>;

/** Row numbers, in rising order. */
export type Rows = Uint32Array;

export const NO_ROWS: RowIndex = {
  index: /* @__PURE__ */ new Uint32Array(),
  times: /* @__PURE__ */ new Float64Array(),
  lineEnds: 0,
  badCount: 0,
};

/** Which of a row's words holds its line, its level and its flags. */
const FLAGS = 2;
const LEVEL_MASK = 7;

const flagsOf = ({ index }: RowIndex, row: number): number => index[row * ROW_WORDS + FLAGS] as number;
const hasFlag = (rows: RowIndex, row: number, flag: number): boolean => (flagsOf(rows, row) & flag) !== 0;

export const rowCountOf = ({ index }: RowIndex): number => index.length / ROW_WORDS;
/** A row's start, end and line count from the start of the bytes that were indexed. */
export const startOf = ({ index }: RowIndex, row: number): number => index[row * ROW_WORDS] as number;
export const endOf = ({ index }: RowIndex, row: number): number => index[row * ROW_WORDS + 1] as number;
export const lineOf = (rows: RowIndex, row: number): number => flagsOf(rows, row) & LINE_MASK;
export const timeOf = ({ times }: RowIndex, row: number): number => times[row] ?? Number.NaN;
/** The level's place in `LEVELS` plus one, or 0 for none. */
export const levelOf = (rows: RowIndex, row: number): number => (flagsOf(rows, row) >>> LEVEL_SHIFT) & LEVEL_MASK;
/** It is not one JSON value. */
export const isBad = (rows: RowIndex, row: number): boolean => hasFlag(rows, row, BAD);
/** It belongs to the record before it, as a line of a stack trace does. */
export const inherits = (rows: RowIndex, row: number): boolean => hasFlag(rows, row, INHERITS);
/** It is a record, but not UTF-8 or not quite JSON. */
export const isFlawed = (rows: RowIndex, row: number): boolean =>
  isBad(rows, row) && !hasFlag(rows, row, INHERITS | TEXT);
/** Its time named no zone. */
export const hasLocalTime = (rows: RowIndex, row: number): boolean => hasFlag(rows, row, LOCAL_TIME);
export const hidesText = (rows: RowIndex, row: number): boolean => hasFlag(rows, row, HIDES_TEXT);
export const indexBytesOf = ({ index, times, batches }: RowIndex): number =>
  index.byteLength + times.byteLength + (batches ? batches.runs.byteLength + batches.wrappers.join("").length : 0);

/** The index of a line that is too long to be read, of which `length` bytes are kept. */
export function unreadLine(length: number, lineEnds: number, hasLayout: boolean): RowIndex {
  const underLayout = hasLayout && { times: Float64Array.of(Number.NaN), writers: Uint32Array.of(0) };
  return { ...NO_ROWS, ...underLayout, index: Uint32Array.of(0, length, BAD + INHERITS), badCount: 1, lineEnds };
}

function joinInto<T extends Uint32Array | Float64Array>(joined: T, first: T, second: T): T {
  joined.set(first);
  joined.set(second, first.length);
  return joined;
}

function joinBatches(first: Batches | undefined, second: Batches | undefined, distance: number): Batches | undefined {
  if (!second) return first;
  const wrappers = [...new Set([...(first?.wrappers ?? []), ...second.wrappers])];
  const numbers = second.wrappers.map((wrapper) => wrappers.indexOf(wrapper));
  const moved = second.runs.map((word, at) => (at % 2 === 0 ? word + distance : (numbers[word] as number)));
  const before = first?.runs ?? new Uint32Array();
  // The first run may go on with the last.
  const added = moved.subarray(moved[1] === before.at(-1) ? 2 : 0);
  return { runs: joinInto(new Uint32Array(before.length + added.length), before, added), wrappers };
}

function joinFindings(first: Findings | undefined, second: Findings | undefined): Findings | undefined {
  if (!first || !second) return first ?? second;
  const sumOf = (kind: keyof Findings): Map<string, number> => {
    const sum = new Map(first[kind]);
    for (const [field, rows] of second[kind]) sum.set(field, (sum.get(field) ?? 0) + rows);
    return sum;
  };
  return { guessedTimes: sumOf("guessedTimes"), unknownScales: sumOf("unknownScales") };
}

/** The rows of `first`, and then those of `second`, which starts `distance` bytes after the start of `first`. */
export function joinIndexes(first: RowIndex, second: RowIndex, distance: number): RowIndex {
  const count = rowCountOf(first) + rowCountOf(second);
  const moved = second.index.map((word, at) => word + (at % ROW_WORDS === FLAGS ? first.lineEnds : distance));
  return {
    index: joinInto(new Uint32Array(count * ROW_WORDS), first.index, moved),
    times: joinInto(new Float64Array(first.times.length + second.times.length), first.times, second.times),
    writers: first.writers && second.writers && joinInto(new Uint32Array(count), first.writers, second.writers),
    badCount: first.badCount + second.badCount,
    lineEnds: first.lineEnds + second.lineEnds,
    batches: joinBatches(first.batches, second.batches, distance),
    findings: joinFindings(first.findings, second.findings),
  };
}

/** An index of only these rows, which keep their places and lines. */
export function narrowIndex(all: RowIndex, rows: Rows): RowIndex {
  const index = new Uint32Array(rows.length * ROW_WORDS);
  rows.forEach((row, at) => {
    index.set(all.index.subarray(row * ROW_WORDS, (row + 1) * ROW_WORDS), at * ROW_WORDS);
  });
  const times = all.times.length > 0 ? Float64Array.from(rows, (row) => timeOf(all, row)) : all.times;
  const { lineEnds, batches } = all;
  return { index, times, lineEnds, badCount: rows.filter((row) => isBad(all, row)).length, batches };
}

/** The time and level of the last record of each container, by its number. Lines that name none are those of 0. */
export type LastRecords = ReadonlyMap<number, { time: number; level: number }>;

/** Past this many containers, those that have been silent the longest are forgotten. */
const MAX_WRITERS = 1000;
const NO_RECORD = { time: Number.NaN, level: 0 };

/**
 * Gives each line that is no record, such as one of a stack trace, the time and level of the last record of its
 * container. That record may come before these rows, so this is the one step of indexing that goes through a file in
 * order: it takes the last records before the rows, and returns those after them.
 *
 * A line with a graver level of its own, as the start of a crash has, keeps that and passes it on to the next lines.
 */
export function inherit(
  rows: RowIndex,
  writers: Uint32Array | undefined,
  before: LastRecords = new Map(),
): LastRecords {
  if (!writers) return before;
  const { index, times } = rows;
  const here = new Map<number, typeof NO_RECORD>();
  for (let row = 0; row < times.length; row++) {
    const writer = writers[row] as number;
    if (inherits(rows, row)) {
      const { time, level } = here.get(writer) ?? before.get(writer) ?? NO_RECORD;
      const own = levelOf(rows, row);
      if (own > level) here.set(writer, { time, level: own });
      else index[row * ROW_WORDS + FLAGS] = flagsOf(rows, row) + ((level - own) << LEVEL_SHIFT);
      if (Number.isNaN(times[row])) times[row] = time;
    } else if (row + 1 === times.length || writers[row + 1] !== writer || inherits(rows, row + 1)) {
      here.set(writer, { time: timeOf(rows, row), level: levelOf(rows, row) });
    }
  }
  const silent = [...before].filter(([writer]) => !here.has(writer));
  return new Map([...silent, ...here].slice(-MAX_WRITERS));
}
