// Chooses a filter and some columns for any NDJSON file, by a rule, so that none is picked to flatter a result.

import type { Sample } from "./measure.js";

const SHARE_TO_KEEP = 0.01;

export type Operator = "$gte" | "$eq";

export interface Test {
  field: string[];
  operand: string | number;
}

export interface Column {
  field: string[];
  type: "float64" | "time" | "category";
}

export function recordsOf({ bytes }: Sample): unknown[] {
  const lines = new TextDecoder().decode(bytes).trim().split("\n");
  return lines.map((line): unknown => JSON.parse(line));
}

function valueAt(record: unknown, field: string[]): unknown {
  let value = record;
  for (const key of field) value = (value as Record<string, unknown> | undefined)?.[key];
  return value;
}

export function passes(record: unknown, operator: Operator, { field, operand }: Test): boolean {
  const value = valueAt(record, field);
  if (operator === "$eq") return value === operand;
  return typeof value === typeof operand && (value as typeof operand) >= operand;
}

/** `Map.groupBy`, which Node.js 20 lacks. */
function groupBy<T>(items: T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The fields that hold a number or a short string, in objects and in the first `items` of each array. */
function fieldsOf(value: unknown, items: number, field: string[] = []): Test[] {
  const isShortString = typeof value === "string" && value.length < 100;
  if (typeof value === "number" || isShortString) return [{ field, operand: value }];
  if (typeof value !== "object" || value === null) return [];
  const entries = Object.entries(Array.isArray(value) ? value.slice(0, items) : value);
  return entries.flatMap(([key, inner]) => fieldsOf(inner, items, [...field, key]));
}

/** For each field that at least half of the records have, its values. */
function commonFields(records: unknown[], items: number): Test[][] {
  const all = records.flatMap((record) => fieldsOf(record, items));
  return groupBy(all, ({ field }) => field.join(".")).filter((tests) => tests.length >= records.length / 2);
}

/** Of one field's values, the one that as an operand keeps nearest to `wanted` records. Equality is of strings. */
function bestOperand(tests: Test[], operator: Operator, wanted: number): Test | undefined {
  if (operator === "$gte") return tests.sort((a, b) => (a.operand < b.operand ? 1 : -1))[Math.floor(wanted)];
  const strings = tests.filter(({ operand }) => typeof operand === "string");
  const groups = groupBy(strings, ({ operand }) => operand);
  return groups.sort((a, b) => Math.abs(a.length - wanted) - Math.abs(b.length - wanted))[0]?.[0];
}

/** The test of a key that keeps nearest to 1% of the records, and the share that it keeps, if they have a key to test. */
export function chooseTest(records: unknown[], operator: Operator): { test: Test; share: number } | undefined {
  const shareOf = (test: Test): number =>
    records.filter((record) => passes(record, operator, test)).length / records.length;
  const candidates = commonFields(records, 0)
    .flatMap((tests) => bestOperand(tests, operator, records.length * SHARE_TO_KEEP) ?? [])
    .map((test) => ({ test, share: shareOf(test) }));
  const distance = ({ share }: { share: number }): number => Math.abs(share - SHARE_TO_KEEP);
  return candidates.sort((a, b) => distance(a) - distance(b))[0];
}

/** A time must name its zone, since `Date.parse` would read any other as local. */
const TIME = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/** The type that suits all of a field's values. A constant makes no column, and nor do strings that seldom repeat. */
function typeOf(values: unknown[]): Column["type"] | undefined {
  const distinct = new Set(values).size;
  if (distinct < 2) return undefined;
  if (values.every((value) => typeof value === "number" || (typeof value === "string" && NUMBER.test(value)))) {
    return "float64";
  }
  if (!values.every((value) => typeof value === "string")) return undefined;
  if (values.every((value) => TIME.test(value))) return "time";
  return distinct <= values.length / 2 ? "category" : undefined;
}

/** At most three columns: the first number, time and category of the records, and then whichever fields come next. */
export function chooseColumns(records: unknown[]): Column[] {
  const columns = commonFields(records, 10).flatMap((tests): Column[] => {
    const { field } = tests[0] as Test;
    const type = typeOf(records.flatMap((record) => [valueAt(record, field)].filter((value) => value != null)));
    return type ? [{ field, type }] : [];
  });
  const firsts = groupBy(columns, ({ type }) => type).map(([first]) => first as Column);
  return [...new Set([...firsts, ...columns])].slice(0, 3);
}
