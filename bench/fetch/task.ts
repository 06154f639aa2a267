// What a contender is asked to do with one file.

import type { Where } from "json-sluice";
import { chooseTest, recordsOf } from "../suites/choose.js";
import type { Sample } from "../suites/measure.js";

export interface Task {
  url: string;
  /** A filter that keeps about 1% of the records, and the same as a function. */
  where: Where;
  passes(record: unknown): boolean;
  /** Of the rows that reach the application, it keeps one in this many. */
  keepOneIn: number;
}

/** Fetches the task's URL, and gives all that the application keeps. */
export type Contender = (task: Task) => Promise<unknown[]>;

export interface Input extends Sample {
  /** A module whose default export is the `Task`, but for what a suite sets. */
  code: string;
  /** The filter in words, if the records have a key to test. */
  filter: string | undefined;
}

const access = (field: string[]): string => `record${field.map((key) => `?.[${JSON.stringify(key)}]`).join("")}`;

/** The rivals' functions are written out for each file, since one that looks keys up in a list is slower than a person's. */
export function prepare(sample: Sample): Input {
  const records = recordsOf(sample);
  const members = ['url: new URL("/body", location.href).href'];
  let filter: string | undefined;
  const chosen = chooseTest(records, "$gte");
  if (chosen) {
    const { field, operand } = chosen.test;
    members.push(
      `where: ${JSON.stringify({ [field.join(".")]: { $gte: operand } })}`,
      `passes: (record) => ${access(field)} >= ${JSON.stringify(operand)}`,
    );
    filter = `\`${field.join(".")}\` keeps ${(100 * chosen.share).toFixed(1)}%`;
  }
  return { ...sample, code: `export default { ${members.join(",\n")} };`, filter };
}
