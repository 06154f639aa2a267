// Reads a view's rows, and keeps the few that are very large. The list reads its rows again at each move, and a row
// of 20 MB takes most of a second to read.

import type { LogView, Row } from "../../log/index.js";
import { indexIn, isIn } from "../rows.js";

const LARGE_CHARACTERS = 100_000;
/** About how much text is kept for a view. The last large row to be read is kept whatever its size. */
const KEPT_CHARACTERS = 100e6;
const KEPT_ROWS = 100;

/** For each view, its large rows, the last to be read first. */
const keptRows = new WeakMap<LogView, Row[]>();

/** A line that is not JSON may be one that is still being written, and a remote row gets its line's number late. */
const isFinal = (row: Row): boolean => !row.error && row.line !== undefined;

function keep(view: LogView, rows: Row[]): void {
  const large = rows.filter(({ raw }) => raw.length > LARGE_CHARACTERS);
  if (large.length === 0) return;
  if (!keptRows.has(view)) view.subscribe(() => keptRows.set(view, keptRows.get(view)?.filter(isFinal) ?? []));
  let characters = 0;
  const fits = (row: Row, at: number): boolean => {
    characters += row.raw.length;
    return at === 0 || (at < KEPT_ROWS && characters <= KEPT_CHARACTERS);
  };
  keptRows.set(view, [...large, ...(keptRows.get(view) ?? [])].filter(fits));
}

/** As `view.rows`. */
export async function readRows(view: LogView, start: number, end: number): Promise<Row[]> {
  const kept = keptRows.get(view)?.filter((row) => isIn(view, row)) ?? [];
  const known = [...new Map(kept.map((row) => [indexIn(view, row), row]))]
    .filter(([index]) => index >= start && index < end)
    .sort(([one], [other]) => one - other);
  const read = async (from: number, to: number): Promise<Row[]> => {
    const rows = await view.rows(from, to);
    keep(view, rows);
    return rows;
  };
  // All reads start before any is waited for, since the view may change meanwhile.
  const pieces: (Row | Promise<Row[]>)[] = [];
  let next = start;
  for (const [index, row] of known) {
    pieces.push(read(next, index), row);
    next = index + 1;
  }
  return (await Promise.all([...pieces, read(next, end)])).flat();
}

export async function rowAt(view: LogView, index: number): Promise<Row | undefined> {
  const [row] = await readRows(view, Math.max(0, index), index + 1);
  return row;
}
