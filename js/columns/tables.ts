// From rows to the tables that a user gets. A table never changes once it has been given.
//
// With `accumulate`, a typed array is a view of a buffer that only grows, and costs nothing. But an array has no views,
// and a bitmap's last byte is still to change, so those are copied for each table, as a category's values always are.
// To keep the time linear, a table that would copy much waits until enough rows have come to pay for it.

import { appendRows, type ColumnPlan, type ColumnRows, emptyRows, joinRows, type Rows } from "../engine/index.js";
import { setOwn } from "../own.js";
import { Throttle } from "../stream/throttle.js";
import type { Table } from "./types.js";

/** An item of an array is this many times as cheap to copy as a member of an object, which `Throttle` counts in. */
const ITEMS_PER_MEMBER = 32;
/** Each new cell pays for copying this many items. */
const ITEMS_PER_CELL = 8;
/** If no more rows come, a table waits a millisecond for this many items, which take a fraction of that to copy. */
const ITEMS_PER_MS = 10_000;
const LEAST_WAIT_MS = 16;

const ARRAYS = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  int64: BigInt64Array,
  time: Float64Array,
  boolean: Uint8Array,
  category: Int32Array,
};

export class Tables {
  /** How many rows have been added. */
  rowCount = 0;
  readonly throttle = new Throttle();
  readonly #columns: readonly ColumnPlan[];
  /** For each column, the values of its category so far. */
  readonly #values: string[][];
  /** With `accumulate`: the rows that earlier tables had. */
  readonly #earlier: Rows | undefined;
  /** The rows that no table has had. */
  #waiting: Rows[] = [];

  constructor(columns: readonly ColumnPlan[], accumulate: boolean) {
    this.#columns = columns;
    this.#values = columns.map(() => []);
    if (accumulate) this.#earlier = emptyRows(columns.map(() => new ArrayBuffer(0)));
  }

  get hasRows(): boolean {
    return this.#waiting.length > 0;
  }

  /** With `accumulate`: the user has transferred a buffer, and the earlier rows have gone with it. */
  get isSpoiled(): boolean {
    const { length = 0, columns = [] } = this.#earlier ?? {};
    return columns.some(({ cells, strings }) => cells.length + strings.length < length);
  }

  add(rows: Rows): void {
    rows.columns.forEach((column, index) => {
      for (const value of column.values) this.#values[index]?.push(value);
      column.values = [];
    });
    this.#waiting.push(rows);
    this.rowCount += rows.length;
    this.throttle.pay((rows.length * rows.columns.length * ITEMS_PER_CELL) / ITEMS_PER_MEMBER);
  }

  /** A table with the rows that wait, if there are any, and if it is paid for or `isLast`. */
  take(isLast: boolean): Table | undefined {
    if (!this.hasRows) return undefined;
    if (this.isSpoiled) {
      throw new TypeError("A column's buffer was transferred, and accumulate needs it. Transfer a copy, from slice().");
    }
    const items = this.#itemsToCopy();
    const wait = Math.max(LEAST_WAIT_MS, items / ITEMS_PER_MS);
    if (!isLast && !this.throttle.allows(items / ITEMS_PER_MEMBER, wait)) return undefined;
    const waiting = this.#waiting;
    this.#waiting = [];
    return this.#tableOf(this.#earlier ? accumulate(this.#earlier, waiting) : joinRows(waiting));
  }

  close(): void {
    this.throttle.reset();
    this.#waiting = [];
  }

  #itemsToCopy(): number {
    let items = 0;
    for (const values of this.#values) items += values.length;
    for (const { strings, valid } of this.#earlier?.columns ?? []) items += strings.length + (valid?.length ?? 0) / 8;
    return items;
  }

  #tableOf({ length, columns }: Rows): Table {
    const table: Table = { length, columns: {}, valid: {} };
    this.#columns.forEach(({ name, type }, index) => {
      const { cells, strings, valid } = columns[index] as ColumnRows;
      const array = type === "string" ? strings : viewOf(cells, ARRAYS[type]);
      setOwn(table.columns, name, type === "category" ? { codes: array, values: this.#values[index]?.slice() } : array);
      // A column named "constructor" must not seem to have a bitmap.
      if (valid || name in table.valid) setOwn(table.valid, name, valid);
    });
    return table;
  }
}

interface ArrayType {
  new (buffer: ArrayBuffer, start: number, length: number): ArrayBufferView;
  BYTES_PER_ELEMENT: number;
}

function viewOf(cells: Uint8Array<ArrayBuffer>, Type: ArrayType): ArrayBufferView {
  return new Type(cells.buffer, 0, cells.length / Type.BYTES_PER_ELEMENT);
}

/** Adds `parts` to `all`, and returns a snapshot of that. */
function accumulate(all: Rows, parts: Rows[]): Rows {
  for (const part of parts) appendRows(all, part);
  const snapshot = (column: ColumnRows): ColumnRows => ({
    ...column,
    strings: column.strings.slice(),
    valid: column.valid?.slice(),
  });
  return { ...all, columns: all.columns.map(snapshot) };
}
