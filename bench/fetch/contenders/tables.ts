// Columns, as `parseColumns` gives them and as a loop fills them by hand.

import { splitLoop } from "../../suites/loops.js";
import type { Kept, Task } from "../task.js";
import { fetchBody } from "./keep.js";

/** The rows of a batch that a rival gathers before it hands them on. */
export const BATCH_ROWS = 8192;

export interface Table {
  length: number;
  columns: Record<string, Float64Array | { codes: Int32Array; values: readonly string[] }>;
}

export class Dictionary {
  readonly values: string[] = [];
  readonly #codes = new Map<string, number>();

  codeOf(value: string | null): number {
    if (value === null) return -1;
    let code = this.#codes.get(value);
    if (code === undefined) {
      code = this.values.push(value) - 1;
      this.#codes.set(value, code);
    }
    return code;
  }
}

/** The plain loop, which writes each record's fields into typed arrays and lets the record go. */
export async function fillTables(task: Task, emit: (table: Table) => void): Promise<void> {
  const types = Object.entries(task.columns);
  const dictionaries = Object.fromEntries(types.map(([name]) => [name, new Dictionary()]));
  const newColumn = (type: string, { values }: Dictionary): Table["columns"][string] =>
    type === "category" ? { codes: new Int32Array(BATCH_ROWS), values } : new Float64Array(BATCH_ROWS);
  const newTable = (): Table => ({
    length: 0,
    columns: Object.fromEntries(
      types.map(([name, { type }]) => [name, newColumn(type, dictionaries[name] as Dictionary)]),
    ),
  });
  let table = newTable();
  await splitLoop(await fetchBody(task), (record) => {
    task.fill(record, table.columns, table.length++, dictionaries);
    if (table.length < BATCH_ROWS) return;
    emit(table);
    table = newTable();
  });
  if (table.length > 0) emit(table);
}

export function keptTables(task: Task, tables: Table[]): Kept {
  function cell(name: string, column: Table["columns"][string], at: number): unknown {
    if ("codes" in column) return column.values[column.codes[at] as number] ?? null;
    // `Date.parse` drops fractions of a millisecond.
    return task.columns[name]?.type === "time" ? Math.floor(column[at] as number) : column[at];
  }
  const rowsOf = ({ length, columns }: Table): unknown[] =>
    Array.from({ length }, (_, at) =>
      Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, cell(name, column, at)])),
    );
  return { length: tables.reduce((sum, { length }) => sum + length, 0), picked: () => tables.flatMap(rowsOf) };
}

export async function keepTables(task: Task, batches: AsyncIterable<Table>): Promise<Kept> {
  const tables: Table[] = [];
  for await (const table of batches) tables.push(table);
  return keptTables(task, tables);
}
