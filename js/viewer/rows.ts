// What the viewer asks of a row: which one it is, and what fields it has.

import { fieldOf, type LogView, type Row } from "../log/index.js";
import { isContainer } from "./format.js";
import type { RowKey } from "./types.js";

const MAX_FIELDS = 300;
const MAX_FIELD_DEPTH = 4;
const WRAPPER = "wrapper.";

export const keyOf = ({ source = 0, offset }: RowKey): string => `row-${source}-${offset}`;

export const isSameRow = (one: RowKey | undefined, other: RowKey | undefined): boolean =>
  !!one && !!other && keyOf(one) === keyOf(other);

/** The row's place in a view or, if it is not there, that of the next from its source. */
export const indexIn = (view: LogView, { offset, source }: RowKey): number => view.indexOfOffset(offset, source);

/** If the row is there, the place of the first that starts after it is another. */
export const isIn = (view: LogView, key: RowKey): boolean =>
  indexIn(view, key) !== view.indexOfOffset(key.offset + 1, key.source);

/** Its bytes are not UTF-8, and its text has U+FFFD in place of some. */
export const isMisread = ({ error, raw }: Row): boolean => !!error && raw.includes("\ufffd");

/** The fields to show: those of a line of text or of an OTLP record, or else the JSON value. Other text has none. */
export const recordOf = (row: Row): unknown => row.attributes ?? row.value;

/** A dotted field, as a query finds it. */
export function valueIn(row: Row, field: string): unknown {
  if (row.wrapper && field.startsWith(WRAPPER)) return fieldOf(row.wrapper, field.slice(WRAPPER.length));
  const found = fieldOf(recordOf(row), field);
  return found === undefined ? fieldOf(row.value, field) : found;
}

/** Adds to `fields` the dotted names of the scalars in these rows. */
export function collectFields(rows: readonly Row[], fields: Set<string>): void {
  const visit = (value: unknown, prefix: string, depth: number): void => {
    if (!isContainer(value) || Array.isArray(value) || depth > MAX_FIELD_DEPTH) return;
    for (const key in value) {
      if (fields.size >= MAX_FIELDS) return;
      if (isContainer(value[key])) visit(value[key], `${prefix}${key}.`, depth + 1);
      else fields.add(prefix + key);
    }
  };
  for (const row of rows) {
    visit(recordOf(row), "", 1);
    visit(row.wrapper, WRAPPER, 1);
  }
}
