// The operations on some of an indexed segment's rows, which are given by their numbers, in rising order.

import { DEFAULT_MAX_DEPTH, MAX_RECORD_BYTES, Tag } from "../generated/shared.js";
import { decodeUtf8 } from "../text.js";
import { callLog, logEngine, type SegmentText, write } from "./log-call.js";
import { endOf, hidesText, type Rows, startOf } from "./log-index.js";
import type { Fault, Grammar, Query } from "./plan.js";
import { type Located, RecordReader } from "./records.js";
import { prepare, writeGrammar } from "./setup.js";
import { readFault } from "./tape/fault.js";
import { readerOf } from "./tape/reader.js";

/** As `Test` in `src/logs/compare.rs` describes it. */
export interface FieldTest {
  field: string;
  /** `message` is a field of that name, and not the row's message. */
  isLiteral: boolean;
  check:
    | { operator: "exists" }
    /** Equality is to any of the operands. An order has one. */
    | { operator: `${"" | "quoted "}${"=" | "==="}` | "<" | "<=" | ">" | ">="; operands: string[] }
    | { operator: "glob"; parts: string[] }
    | { operator: "levels"; levels: number }
    | { operator: "times"; from: number; to: number; localFrom: number; localTo: number };
}

/** As `src/logs/tally.rs` describes it. The group of the rows that lack the field is `undefined`. */
export interface Tally {
  groups: unknown[];
  cells: Float64Array;
}

/** A row's own size is limited by the index, and what is written of it may be larger. */
function grammarFor(lenient: boolean): Grammar {
  return { bigInts: "bigint", lenient, maxRecordBytes: MAX_RECORD_BYTES, maxDepth: DEFAULT_MAX_DEPTH };
}

/** The values of lines of JSON. One that is not JSON, as in a file that has changed, gives none. */
function parseLines(lines: Uint8Array, lenient: boolean, options: Query & { positions?: boolean } = {}): unknown[] {
  const reader = new RecordReader(logEngine, { ...grammarFor(lenient), ...options, format: "ndjson" });
  try {
    reader.feed(lines);
    reader.end();
    while (reader.step());
    return reader.take().filter(Array.isArray).flat();
  } finally {
    reader.close();
  }
}

/** Calls `onValue` for each of these good rows that the query keeps. A query also sees its wrapper and attributes. */
export function readValues(
  text: SegmentText,
  rows: Rows,
  query: Query | undefined,
  onValue: (value: unknown, row: number) => void,
): void {
  const { bytes } = callLog({ text, rows }, (exports) => exports.log_records(Number(query !== undefined)));
  const located = parseLines(bytes, text.rules.lenient, { ...query, positions: true }) as Located[];
  for (const { value, line } of located) onValue(value, rows[line - 1] as number);
}

/** For each row, the value of a dotted field, or `undefined`. */
export function fieldValues(text: SegmentText, rows: Rows, field: string): unknown[] {
  const { bytes } = callLog({ text, rows, texts: [field] }, (exports) => exports.log_field_values());
  return (parseLines(bytes, true) as unknown[][]).map(([value]) => value);
}

/** For each row, the time in a dotted field as `readTime` reads it. */
export function fieldTimes(text: SegmentText, rows: Rows, field: string): Float64Array {
  return callLog({ text, rows, texts: [field] }, (exports) => exports.log_field_times()).doubles;
}

/** What is wrong with what the application wrote in a row. If no line end follows the row, it `mayBeCut`. */
export function faultOfRow(text: SegmentText, row: number, mayBeCut: boolean): Fault | undefined {
  const { bytes } = callLog({ text, rows: Uint32Array.of(row) }, (exports) => exports.log_records(0));
  const record = bytes.subarray(0, -1);
  return logEngine.use((core) => {
    write(core, record, (exports) => exports.row_buffer(record.length));
    prepare(core, writeGrammar(grammarFor(text.rules.lenient)));
    core.call((exports) => exports.row_check(Number(mayBeCut)));
    const tape = readerOf(core);
    if (!tape.hasMore() || tape.nextTag() !== Tag.Note) return undefined;
    tape.word();
    return readFault(tape);
  });
}

/** The rows' own lines, each with a line end, and where each row's lines end. */
export function linesOf(text: SegmentText, rows: Rows): { bytes: Uint8Array<ArrayBuffer>; ends: Uint32Array } {
  const { bytes, words } = callLog({ text, rows }, (exports) => exports.log_lines());
  return { bytes, ends: words };
}

/** All that the file has of a row, without its last line end. */
export function rawOf(text: SegmentText, row: number): string {
  const { bytes, index, base } = text;
  // Other rows may lie between the pieces of a split one.
  if (hidesText(index, row)) return decodeUtf8(linesOf(text, Uint32Array.of(row)).bytes.subarray(0, -1));
  return decodeUtf8(bytes.subarray(startOf(index, row) - base, endOf(index, row) - base));
}

/** For each row, an object with whichever it has of `message`, `wrapper`, `attributes` and `fields`. */
export function describeRows(text: SegmentText, rows: Rows): object[] {
  return parseLines(callLog({ text, rows }, (exports) => exports.log_descriptions()).bytes, true) as object[];
}

/** For each row, the text that a search sees. */
export function searchableTexts(text: SegmentText, rows: Rows, removesColours: boolean): string[] {
  const { bytes, words: ends } = callLog({ text, rows }, (exports) => exports.log_texts(Number(removesColours)));
  return Array.from(ends, (end, at) => decodeUtf8(bytes.subarray(ends[at - 1] ?? 0, end)));
}

/** The rows that may hold `needle`, which is as `find_candidate` in `src/logs/search.rs` asks. */
export function keepCandidates(text: SegmentText, rows: Rows, needle: string): Rows {
  return callLog({ text, rows, texts: [needle] }, (exports) => exports.log_keep_candidates()).words;
}

/** The rows that hold `wanted`, which is ASCII in lower case, in either letter case. */
export function keepHolding(text: SegmentText, rows: Rows, wanted: string, removesColours: boolean): Rows {
  return callLog({ text, rows, texts: [wanted] }, (exports) => exports.log_keep_holding(Number(removesColours))).words;
}

/** The rows that pass, and how many failed for a value of another kind, or for its letter case alone. */
export function keepPassing(
  text: SegmentText,
  rows: Rows,
  { field, isLiteral, check }: FieldTest,
): { rows: Rows; unreadable: number; otherCase: number } {
  const operands = "operands" in check ? check.operands : "parts" in check ? check.parts : [];
  const levels = "levels" in check ? check.levels : 0;
  const { from = 0, to = 0, localFrom = 0, localTo = 0 } = "from" in check ? check : {};
  const { words, numbers } = callLog({ text, rows, texts: [field, check.operator, ...operands] }, (exports) =>
    exports.log_keep_passing(Number(isLiteral), levels, from, to, localFrom, localTo),
  );
  return { rows: words, unreadable: numbers[0], otherCase: numbers[1] };
}

/** The rows whose message has this pattern, as `src/logs/pattern.rs` describes it. */
export function keepWithPattern(text: SegmentText, rows: Rows, pattern: string): Rows {
  return callLog({ text, rows, texts: [pattern] }, (exports) => exports.log_keep_with_pattern()).words;
}

/** The patterns of the rows' messages, and for each row the place of its own among them. It is past the last if it has none. */
export function patternsOf(text: SegmentText, rows: Rows): { patterns: string[]; places: Uint32Array } {
  const { bytes, words } = callLog({ text, rows }, (exports) => exports.log_patterns());
  return { patterns: parseLines(bytes, false) as string[], places: words };
}

/** If `isByLevel`, the groups are the numbers of the levels in the index. */
export function tallyRows(
  text: SegmentText,
  rows: Rows,
  { by, measured, isByLevel }: { by: string | undefined; measured: string | undefined; isByLevel: boolean },
): Tally {
  const { bytes, doubles } = callLog({ text, rows, texts: [by ?? "", measured ?? ""] }, (exports) =>
    exports.log_tally(Number(by !== undefined), Number(isByLevel), Number(measured !== undefined)),
  );
  const groups = parseLines(bytes, true) as unknown[][];
  return { groups: groups.map(([value]) => value), cells: doubles };
}
