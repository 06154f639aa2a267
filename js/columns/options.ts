import type { ColumnPlan, ColumnsPlan, ColumnType } from "../engine/index.js";
import type { Rules } from "../options/check.js";
import { BOOLEAN, badOption, checkOptions, isObject, OBJECT, oneOf, parseRules, STRING } from "../options/check.js";
import { planOf } from "../options/plan.js";
import { queriesOf } from "../options/queries.js";
import { checkField } from "../options/where.js";
import type { ColumnOptions, Columns, ColumnsOptions } from "./types.js";

const TYPES: ColumnType[] = ["float64", "float32", "int32", "int64", "time", "boolean", "string", "category"];

export function columnsRules(): Rules<ColumnsOptions> {
  const { paths, pick, schema, meta, batch, payload, ...rules } = parseRules();
  return { ...rules, columns: OBJECT, accumulate: BOOLEAN };
}

function columnPlanOf([name, entry]: [string, Columns[string]]): ColumnPlan {
  const column = (isObject(entry) ? entry : { type: entry }) as ColumnOptions;
  const typeRule = oneOf(TYPES);
  if (!TYPES.includes(column.type)) badOption("columns", `needs a type at "${name}": ${typeRule[1]}`);
  checkOptions(column, { type: typeRule, field: STRING, optional: BOOLEAN });
  const { type, field = name, optional = false } = column;
  return { name, type, field: checkField("columns", field), optional };
}

/** Checks the options of `parseColumns`, and returns the engine's plan for them. An entry may take more `rules`. */
export function columnsPlanOf(options: ColumnsOptions, rules = columnsRules()): ColumnsPlan {
  checkOptions(options, rules);
  const columns = Object.entries(options.columns ?? {}).map(columnPlanOf);
  if (columns.length === 0) badOption("columns", "must name a column");
  return { ...planOf(options), ...queriesOf(options), columns };
}
