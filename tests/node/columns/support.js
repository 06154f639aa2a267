import { expect } from "vitest";
import { settle } from "../../support/streams.js";

/** What stands in a gap, for each kind of array. */
function isFiller(array, index, isCodes) {
  if (isCodes) return array[index] === -1;
  if (Array.isArray(array)) return array[index] === null;
  if (array instanceof Float64Array || array instanceof Float32Array) return Number.isNaN(array[index]);
  return Number(array[index]) === 0;
}

/** One column of a table as a plain array, with `null` for a gap. It checks the column against its bitmap. */
export function cellsOf(table, name) {
  const column = table.columns[name];
  const array = column.codes ?? column;
  const bitmap = table.valid[name];
  const isValid = (row) => !bitmap || ((bitmap[row >> 3] >> (row & 7)) & 1) === 1;
  const cells = Array.from(array, (cell, row) => {
    if (isValid(row)) return column.codes ? column.values[cell] : cell;
    return isFiller(array, row, column.codes) ? null : `a gap that holds ${cell}`;
  });
  expect(cells).toHaveLength(table.length);
  if (bitmap) {
    expect(cells, "only a column with gaps has a bitmap").toContain(null);
    expect(bitmap).toHaveLength(Math.ceil(table.length / 8));
    expect(bitmap.at(-1) >> (table.length % 8 || 8), "spare bits").toBe(0);
  } else {
    expect(cells.includes(null), "a column with gaps has a bitmap").toBe(false);
  }
  return cells;
}

/** The rows of some tables, each as an array of its cells. */
export function rowsOf(tables) {
  return tables.flatMap((table) => {
    expect(table.length).toBeGreaterThan(0);
    const columns = Object.keys(table.columns).map((name) => cellsOf(table, name));
    return Array.from({ length: table.length }, (_, row) => columns.map((cells) => cells[row]));
  });
}

/** The rows of a stream of tables, and the error that ended it, if any. */
export async function settleRows(tables) {
  const { values, error } = await settle(tables);
  return { rows: rowsOf(values), error };
}
