// Words for a record that cannot be a row, and for a column that no record had.

import {
  type ColumnPlan,
  type ColumnsPlan,
  type ColumnType,
  MAX_CATEGORY_BYTES,
  MAX_CATEGORY_VALUES,
  Misfit,
  type Refusal,
} from "../engine/index.js";
import { StreamError } from "../errors.js";
import { recordError } from "../messages.js";

const VALUE_CHARACTERS = 80;

const EXPECTED: Record<ColumnType, string> = {
  float64: "a number",
  float32: "a number",
  int32: "a whole number",
  int64: "a whole number",
  time: "a time in ISO 8601, or a number of milliseconds",
  boolean: "true or false",
  string: "a string",
  category: "a string",
};

const WIDER: Partial<Record<ColumnType, ColumnType>> = { float32: "float64", int32: "int64" };

function nameOf({ name, field }: ColumnPlan): string {
  return `column ${JSON.stringify(name)}${field === name ? "" : ` (field ${JSON.stringify(field)})`}`;
}

function describeValue({ misfit, value }: Refusal, { type }: ColumnPlan): string {
  const shown = value.length > VALUE_CHARACTERS ? `${value.slice(0, VALUE_CHARACTERS)}…` : value;
  if (misfit !== Misfit.Range) return `${shown} is not ${EXPECTED[type]}`;
  return `${shown} is outside the range of ${type}${WIDER[type] ? `. Use ${WIDER[type]}` : ""}`;
}

function describeRecord({ raw }: Refusal, { path }: ColumnsPlan): string {
  if (!raw.trimStart().startsWith("[")) return "is not an object";
  const asRows = path ? "Add [*] to path" : 'Use path: "$[*]"';
  return `is an array. ${asRows} for a row from each item, or fields such as "0" for one row from them all`;
}

/** A full category is a `limit` error, and any other refusal a `schema` error. */
export function refusalError(refusal: Refusal, plan: ColumnsPlan): StreamError {
  const { misfit, raw } = refusal;
  const column = plan.columns[refusal.column] as ColumnPlan;
  if (misfit === Misfit.CategoryFull) {
    const limit = `${MAX_CATEGORY_VALUES} values, or ${MAX_CATEGORY_BYTES} bytes of them`;
    return recordError("limit", `takes the ${nameOf(column)} past ${limit}. Use the type "string"`, refusal, raw);
  }
  if (misfit === Misfit.NoFields) {
    const message = describeRecord(refusal, plan);
    const problem = `has no field for the ${nameOf(column)}: it ${message}`;
    return recordError("schema", problem, refusal, raw, { issues: [{ message: `The record ${message}` }] });
  }
  const message = describeValue(refusal, column);
  const issues = [{ message, path: [column.name] }];
  return recordError("schema", `does not fit the ${nameOf(column)}: ${message}`, refusal, raw, { issues });
}

export function absenceError(columns: ColumnPlan[], keys: string): StreamError {
  const first = keys ? `The first record's keys are ${keys}` : "The first record has no keys";
  const cure = "Check the name and the path, or set optional: true";
  return new StreamError("format", `No record has the ${columns.map(nameOf).join(" or the ")}. ${first}. ${cure}.`);
}
