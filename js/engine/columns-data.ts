// What a reader of columns is told and what it gives, as plain data that a worker can post. None of this needs a core.

import type { Misfit } from "../generated/shared.js";
import type { Position, RecordsPlan } from "./plan.js";

export type ColumnType = "float64" | "float32" | "int32" | "int64" | "time" | "boolean" | "string" | "category";

export interface ColumnPlan {
  name: string;
  field: string;
  type: ColumnType;
  optional: boolean;
}

export interface ColumnsPlan extends RecordsPlan {
  columns: readonly ColumnPlan[];
}

export type Bytes = Uint8Array<ArrayBuffer>;

/** One column of some rows. */
export interface ColumnRows {
  /** The bytes of its typed array. A column of strings has `strings` instead. */
  cells: Bytes;
  strings: (string | null)[];
  /** A bit for each row that has a value, the lowest first, if any row has none. Spare bits are 0. */
  valid: Bytes | undefined;
  /** The values that these rows add to a category. */
  values: string[];
}

export interface Rows {
  kind: "rows";
  length: number;
  columns: ColumnRows[];
}

/** A record that cannot be a row. */
export interface Refusal extends Position {
  kind: "refusal";
  misfit: Misfit;
  /** The index of the first column that refused it, and the start of its value's text. */
  column: number;
  value: string;
  /** The start of the record's text. */
  raw: string;
}

/** What stands in a run of values, when columns are read. */
export type Piece =
  | Rows
  | Refusal
  /** The keys of the first record. */
  | { kind: "keys"; keys: string }
  /** A record has had this column's field, for the first time. */
  | { kind: "seen"; column: number };

/** `bytes` made longer: in place if their buffer has room, and else in a new one with as much again to spare. */
function lengthen(bytes: Bytes, length: number): Bytes {
  if (length <= bytes.buffer.byteLength) return new Uint8Array(bytes.buffer, 0, length);
  const longer = new Uint8Array(new ArrayBuffer(Math.max(length, 2 * bytes.length)), 0, length);
  longer.set(bytes);
  return longer;
}

const bitmapBytes = (rows: number): number => Math.ceil(rows / 8);

function fullBitmap(rows: number): Bytes {
  const bitmap = new Uint8Array(bitmapBytes(rows)).fill(0xff);
  if (rows % 8 > 0) bitmap[bitmap.length - 1] = 2 ** (rows % 8) - 1;
  return bitmap;
}

/** Sets the bits of `more` in `bitmap`, from bit `start` on. */
function writeBits(bitmap: Uint8Array, start: number, more: Uint8Array): void {
  const shift = start % 8;
  let at = Math.floor(start / 8);
  let carry = bitmap[at] as number;
  for (const byte of more) {
    bitmap[at++] = carry | (byte << shift);
    carry = byte >> (8 - shift);
  }
  if (at < bitmap.length) bitmap[at] = carry;
}

/** Adds `more` to the end of `rows`. No cell that is there already is written again, so views of them stay true. */
export function appendRows(rows: Rows, more: Rows): void {
  const length = rows.length + more.length;
  rows.columns.forEach((column, index) => {
    const { cells, strings, valid, values } = more.columns[index] as ColumnRows;
    const start = column.cells.length;
    column.cells = lengthen(column.cells, start + cells.length);
    column.cells.set(cells, start);
    for (const string of strings) column.strings.push(string);
    for (const value of values) column.values.push(value);
    if (!valid && !column.valid) return;
    column.valid = lengthen(column.valid ?? fullBitmap(rows.length), bitmapBytes(length));
    writeBits(column.valid, rows.length, valid ?? fullBitmap(more.length));
  });
  rows.length = length;
}

/** No rows yet, with a column for each of `buffers`, which its cells go into while they fit. */
export function emptyRows(buffers: ArrayBuffer[]): Rows {
  const columnOf = (buffer: ArrayBuffer): ColumnRows => {
    return { cells: new Uint8Array(buffer, 0, 0), strings: [], valid: undefined, values: [] };
  };
  return { kind: "rows", length: 0, columns: buffers.map(columnOf) };
}

/** One or more parts as one, in which each typed array fills its buffer. The parts must not be used again. */
export function joinRows(parts: Rows[]): Rows {
  const first = parts[0] as Rows;
  if (parts.length === 1) return first;
  const bytesOf = (index: number): number =>
    parts.reduce((sum, part) => sum + (part.columns[index] as ColumnRows).cells.length, 0);
  const joined = emptyRows(first.columns.map((_, index) => new ArrayBuffer(bytesOf(index))));
  for (const part of parts) appendRows(joined, part);
  for (const column of joined.columns) column.valid = column.valid?.slice();
  return joined;
}
