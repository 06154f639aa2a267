// What every query comes down to: plain data, which a worker can test a segment's rows with.

import type { Filter } from "../../engine/index.js";
import type { FieldTest } from "../../engine/log.js";
import { isObject, isString } from "../../options/check.js";
import type { Where } from "../../options/types.js";
import { checkWhere } from "../../options/where.js";
import { listOf } from "../check.js";
import type { Reading } from "../index/reading.js";
import { LEVELS, type Query } from "../types.js";

/** The bits of the levels below `warn`, as a condition on the level has them. */
export const BELOW_WARN = 2 ** (LEVELS.indexOf("warn") + 1) - 2;

export type Condition =
  | { kind: "all" | "any"; operands: Condition[] }
  | { kind: "not"; operand: Condition }
  | { kind: "bad" }
  | { kind: "source"; origins: number[] }
  /**
   * A bit for each level that passes, by its number in the index. Bit 0 stands for no level. `ifLent` is about the rows
   * that have a level below `warn` only from the row before them.
   */
  | { kind: "level"; levels: number; ifUnreadable?: string; ifLent?: string | undefined }
  | { kind: "time"; from: number; to: number; ifUnreadable?: string }
  | { kind: "text"; text: string; removesColours: boolean }
  /** A needle is text to look for first: a row can pass only if it holds one. "" is in every row. */
  | { kind: "field"; test: FieldTest; needles: string[]; ifUnreadable: string; ifOtherCase: string }
  | { kind: "pattern"; pattern: string }
  | { kind: "where"; filter: Filter; needle: string }
  /** A field's time, as `toTime` reads it. */
  | { kind: "fieldTime"; field: string; from: number; to: number }
  | { kind: "regex"; regex: RegExp; removesColours: boolean };

/** The kinds in the order in which they are tested, so that the costly ones see the fewest rows. */
const BY_COST: Condition["kind"][] = [
  "source",
  "bad",
  "level",
  "time",
  "text",
  "field",
  "pattern",
  "where",
  "fieldTime",
  "regex",
];
const FIRST_TO_READ = BY_COST.indexOf("text");

/** The cost of the costliest test in it. */
function costOf(condition: Condition): number {
  if ("operand" in condition) return costOf(condition.operand);
  if ("operands" in condition) return condition.operands.reduce((most, operand) => Math.max(most, costOf(operand)), 0);
  return BY_COST.indexOf(condition.kind);
}

/** Whether it needs the rows' bytes, and not only the index. */
export const readsBytes = (condition: Condition): boolean => costOf(condition) >= FIRST_TO_READ;
export const hasRegex = (condition: Condition): boolean => costOf(condition) === BY_COST.indexOf("regex");

function combine(kind: "all" | "any", conditions: Condition[]): Condition {
  const operands = conditions.flatMap((condition) => (condition.kind === kind ? condition.operands : [condition]));
  return operands.length === 1
    ? (operands[0] as Condition)
    : { kind, operands: operands.sort((a, b) => costOf(a) - costOf(b)) };
}

export const all = (conditions: Condition[]): Condition => combine("all", conditions);
export const any = (conditions: Condition[]): Condition => combine("any", conditions);
export const not = (operand: Condition): Condition => ({ kind: "not", operand });

/** Strings that every row that passes `where` holds. */
function requiredText(where: Where): string[] {
  return Object.entries(where).flatMap(([key, test]) => {
    if (key === "$and") return (test as Where[]).flatMap(requiredText);
    if (key.startsWith("$")) return [];
    return (isObject(test) ? [test.$eq, test.$contains] : [test]).filter(isString);
  });
}

/** The tests that are given as options, and not as text. */
export function conditionsOf({ where, text, without, regex, time, bad }: Query, { layout }: Reading): Condition[] {
  const removesColours = layout !== undefined;
  const holds = (wanted: string): Condition => ({ kind: "text", text: wanted, removesColours });
  const conditions = [...listOf(text).map(holds), ...listOf(without).map(holds).map(not)];
  for (const each of listOf(regex)) conditions.push({ kind: "regex", regex: each, removesColours });
  if (where) {
    const filter = checkWhere(where);
    const [needle = ""] = requiredText(where).sort((a, b) => b.length - a.length);
    conditions.push({ kind: "where", filter, needle });
  }
  if (bad !== undefined) conditions.push(bad ? { kind: "bad" } : not({ kind: "bad" }));
  if (time) {
    const { field, from = -Infinity, to = Infinity } = time;
    if (field === undefined && !layout)
      throw new TypeError("time needs a field, unless the log is opened with a layout.");
    const isOfRow = field === undefined || (layout && field === "time");
    const ifUnreadable = "no time could be read, so the range of time does not keep them";
    conditions.push(isOfRow ? { kind: "time", from, to, ifUnreadable } : { kind: "fieldTime", field, from, to });
  }
  return conditions;
}
