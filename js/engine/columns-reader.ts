// Reads the notes that `src/columns/mod.rs` writes to the tape.

import { ColumnKind, ColumnNote } from "../generated/shared.js";
import { decodeUtf8 } from "../text.js";
import {
  type ColumnRows,
  type ColumnsPlan,
  type ColumnType,
  emptyColumn,
  joinRows,
  type Piece,
  type Refusal,
  type Rows,
} from "./columns-data.js";
import type { Engine } from "./engine.js";
import { type Outcome, RecordReader } from "./records.js";
import { list, type Setup, units } from "./setup.js";
import { readPosition } from "./tape/fault.js";
import type { TapeReader } from "./tape/reader.js";

const KINDS: Record<ColumnType, ColumnKind> = {
  float64: ColumnKind.Float64,
  float32: ColumnKind.Float32,
  int32: ColumnKind.Int32,
  int64: ColumnKind.Int64,
  time: ColumnKind.Time,
  boolean: ColumnKind.Boolean,
  string: ColumnKind.String,
  category: ColumnKind.Category,
};

/** What a string is reckoned to hold beside its text. */
const STRING_BYTES = 8;

const readQuote = (tape: TapeReader): Uint8Array => tape.quoted(tape.word());

function readRefusal(tape: TapeReader): Refusal {
  const misfit = tape.word();
  const column = tape.word();
  const position = readPosition(tape);
  const value = decodeUtf8(readQuote(tape));
  return { kind: "refusal", misfit, column, ...position, value, raw: decodeUtf8(readQuote(tape)) };
}

/** Makes one piece of each unbroken series of rows. */
function joinNeighbours(pieces: Piece[]): Piece[] {
  const series: (Piece | Rows[])[] = [];
  for (const piece of pieces) {
    const last = series.at(-1);
    if (piece.kind !== "rows") series.push(piece);
    else if (Array.isArray(last)) last.push(piece);
    else series.push([piece]);
  }
  return series.map((item) => (Array.isArray(item) ? joinRows(item) : item));
}

/** A reader whose runs of values are runs of `Piece`s. Its engine must have a core that fills columns. */
export class ColumnReader extends RecordReader {
  declare readonly plan: ColumnsPlan;
  /** About how much `take` would give. */
  heldBytes = 0;
  /** The rows being read. Their strings and new values come before their cells. */
  #columns: ColumnRows[] = [];
  /** The `strings` of those of them that are columns of strings. */
  #stringLists: ColumnRows["strings"][] = [];

  constructor(engine: Engine, plan: ColumnsPlan) {
    super(engine, plan);
    this.#startRows();
  }

  override take(): Outcome[] {
    this.heldBytes = 0;
    return super.take().map((outcome) => (Array.isArray(outcome) ? joinNeighbours(outcome as Piece[]) : outcome));
  }

  protected override setup(): Setup {
    const columns = this.plan.columns.map(({ field, type }) => [units(field), KINDS[type]]);
    const seed = Math.random();
    return [super.setup(), list(columns), seed];
  }

  protected override readOtherNote(note: number, tape: TapeReader, pieces: Piece[]): void {
    switch (note) {
      case ColumnNote.Strings:
        for (const strings of this.#stringLists) strings.push(this.#readString(tape));
        break;
      case ColumnNote.Value:
        this.#columns[tape.word()]?.values.push(this.#readString(tape) as string);
        break;
      case ColumnNote.Rows:
        pieces.push(this.#finishRows(tape));
        break;
      case ColumnNote.Refusal: {
        const refusal = readRefusal(tape);
        this.heldBytes += refusal.raw.length + STRING_BYTES;
        pieces.push(refusal);
        break;
      }
      case ColumnNote.Keys:
        pieces.push({ kind: "keys", keys: tape.value() as string });
        break;
      case ColumnNote.Seen:
        pieces.push({ kind: "seen", column: tape.word() });
        break;
    }
  }

  #readString(tape: TapeReader): string | null {
    const string = tape.value() as string | null;
    this.heldBytes += STRING_BYTES + (string?.length ?? 0);
    return string;
  }

  #startRows(): void {
    const { columns } = this.plan;
    this.#columns = columns.map(() => emptyColumn());
    this.#stringLists = this.#columns
      .filter((_, index) => columns[index]?.type === "string")
      .map(({ strings }) => strings);
  }

  #finishRows(tape: TapeReader): Rows {
    const rows: Rows = { kind: "rows", length: tape.word(), columns: this.#columns };
    for (const column of rows.columns) {
      column.cells = readQuote(tape).slice();
      const bitmap = readQuote(tape);
      if (bitmap.length > 0) column.valid = bitmap.slice();
      this.heldBytes += column.cells.length;
    }
    this.#startRows();
    return rows;
  }
}

/** What to transfer when posting what a `ColumnReader` gave. */
export function buffersOf(outcomes: Outcome[]): ArrayBuffer[] {
  const pieces = outcomes.filter(Array.isArray).flat() as Piece[];
  const columns = pieces.flatMap((piece) => (piece.kind === "rows" ? piece.columns : []));
  return columns.flatMap(({ cells, valid }) => (valid ? [cells.buffer, valid.buffer] : [cells.buffer]));
}
