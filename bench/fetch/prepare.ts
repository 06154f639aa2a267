// Writes a file's task as a module. The rivals' functions are written out for each file, as a person would write them,
// since a function that looked its keys up in a list would be slower.

import { type Column, chooseColumns, chooseTest, recordsOf, type Test } from "../suites/choose.js";
import type { Sample } from "../suites/measure.js";

export interface Input extends Sample {
  /** A module whose default export is the `Task`, but for what a suite sets. */
  code: string;
  /** The filter and the columns in words, if the records have fields for them. */
  filter: string | undefined;
  columns: string | undefined;
}

const access = (field: string[]): string => `record${field.map((key) => `?.[${JSON.stringify(key)}]`).join("")}`;

function convert({ field, type }: Column): string {
  const value = access(field);
  return { float64: `Number(${value} ?? NaN)`, time: `Date.parse(${value})`, category: `${value} ?? null` }[type];
}

function filterMembers({ field, operand }: Test): string[] {
  return [
    `where: ${JSON.stringify({ [field.join(".")]: { $gte: operand } })}`,
    `passes: (record) => ${access(field)} >= ${JSON.stringify(operand)}`,
  ];
}

function columnMembers(columns: Column[]): string[] {
  const each = (write: (column: Column, name: string) => string): string =>
    columns.map((column, index) => write(column, `c${index}`)).join(" ");
  const store = (column: Column, name: string): string =>
    column.type === "category"
      ? `columns.${name}.codes[at] = dictionaries.${name}.codeOf(${convert(column)});`
      : `columns.${name}[at] = ${convert(column)};`;
  return [
    `columns: { ${each(({ field, type }, name) => `${name}: ${JSON.stringify({ field: field.join("."), type })},`)} }`,
    `pick: (record) => ({ ${each((column, name) => `${name}: ${convert(column)},`)} })`,
    `fill(record, columns, at, dictionaries) { ${each(store)} }`,
  ];
}

export function prepare(sample: Sample): Input {
  const records = recordsOf(sample);
  const chosen = chooseTest(records, "$gte");
  const columns = chooseColumns(records);
  const members = [
    'source: new URL("/body", import.meta.url)',
    "module: import.meta.url",
    ...(chosen ? filterMembers(chosen.test) : []),
    ...columnMembers(columns),
  ];
  return {
    ...sample,
    code: `export default { ${members.join(",\n")} };`,
    filter: chosen && `\`${chosen.test.field.join(".")}\` keeps ${(100 * chosen.share).toFixed(1)}%`,
    columns:
      columns.length < 2 ? undefined : columns.map(({ field, type }) => `\`${field.join(".")}\` as ${type}`).join(", "),
  };
}
