// Reads the notes that `src/columns/mod.rs` writes to the tape.

import { ColumnKind, ColumnNote } from "../generated/shared.js";
import { decodeUtf8 } from "../text.js";
import {
  appendRows,
  type Bytes,
  type ColumnRows,
  type ColumnsPlan,
  type ColumnType,
  emptyRows,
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

const readQuote = (tape: TapeReader): Bytes => tape.quoted(tape.word()) as Bytes;

function readRefusal(tape: TapeReader): Refusal {
  const misfit = tape.word();
  const column = tape.word();
  const position = readPosition(tape);
  const value = decodeUtf8(readQuote(tape));
  return { kind: "refusal", misfit, column, ...position, value, raw: decodeUtf8(readQuote(tape)) };
}

/** A reader whose runs of values are runs of `Piece`s. Its engine must have a core that fills columns. */
export class ColumnReader extends RecordReader {
  declare readonly plan: ColumnsPlan;
  /** About how much `take` would give. */
  heldBytes = 0;
  /** The rows being read from the tape, whose strings and new values come before their cells. */
  readonly #incoming: Rows;
  /** Its `strings`, for each column of strings. */
  readonly #stringLists: ColumnRows["strings"][];
  /**
   * The piece that rows are added to, until another piece or a fault follows it. Its cells lie in `#buffers`, which are
   * used again: to allocate for each slice would cost a tenth of the whole work.
   */
  #open: Rows | undefined;
  #buffers: ArrayBuffer[];

  constructor(engine: Engine, plan: ColumnsPlan) {
    super(engine, plan);
    this.#buffers = plan.columns.map(() => new ArrayBuffer(0));
    this.#incoming = emptyRows(this.#buffers);
    const holdsStrings = (_: unknown, index: number): boolean => plan.columns[index]?.type === "string";
    this.#stringLists = this.#incoming.columns.filter(holdsStrings).map(({ strings }) => strings);
  }

  override take(): Outcome[] {
    this.heldBytes = 0;
    this.#seal();
    return super.take();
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
        this.#incoming.columns[tape.word()]?.values.push(this.#readString(tape) as string);
        break;
      case ColumnNote.Rows:
        this.#readRows(tape, pieces);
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

  #readRows(tape: TapeReader, pieces: Piece[]): void {
    const incoming = this.#incoming;
    incoming.length = tape.word();
    for (const column of incoming.columns) {
      column.cells = readQuote(tape);
      const bitmapBytes = tape.word();
      column.valid = bitmapBytes > 0 ? (tape.quoted(bitmapBytes) as Bytes) : undefined;
      this.heldBytes += column.cells.length;
    }
    if (!this.#open || this.#open !== pieces.at(-1)) {
      this.#seal();
      this.#open = emptyRows(this.#buffers);
      pieces.push(this.#open);
    }
    appendRows(this.#open, incoming);
    for (const { strings, values } of incoming.columns) {
      strings.length = 0;
      values.length = 0;
    }
  }

  /** Gives the open piece memory of its own. */
  #seal(): void {
    const columns = this.#open?.columns;
    if (!columns) return;
    this.#open = undefined;
    this.#buffers = columns.map(({ cells }) => cells.buffer);
    for (const column of columns) {
      column.cells = column.cells.slice();
      column.valid = column.valid?.slice();
    }
  }
}

/** What to transfer when posting what a `ColumnReader` gave. */
export function buffersOf(outcomes: Outcome[]): ArrayBuffer[] {
  const pieces = outcomes.filter(Array.isArray).flat() as Piece[];
  const columns = pieces.flatMap((piece) => (piece.kind === "rows" ? piece.columns : []));
  return columns.flatMap(({ cells, valid }) => (valid ? [cells.buffer, valid.buffer] : [cells.buffer]));
}
