// Applications that read by hand, on the page's thread.

import * as loops from "../../suites/loops.js";
import type { Contender } from "../task.js";
import { fetchBody, keepRows } from "./keep.js";
import { fillTables, keptTables, type Table } from "./tables.js";

export const loop: Contender = (task) => keepRows(task, async (keep) => loops.splitLoop(await fetchBody(task), keep));

export const indexOfLoop: Contender = (task) =>
  keepRows(task, async (keep) => loops.indexOfLoop(await fetchBody(task), keep));

export const loopWhere: Contender = (task) =>
  keepRows(task, async (keep) => loops.splitLoop(await fetchBody(task), (row) => task.passes(row) && keep(row)));

export const loopColumns: Contender = async (task) => {
  const tables: Table[] = [];
  await fillTables(task, (table) => tables.push(table));
  return keptTables(task, tables);
};

/** Objects that hold only the fields of the columns. */
export const loopFields: Contender = async (task) => {
  const rows = await keepRows(task, async (keep) =>
    loops.splitLoop(await fetchBody(task), (row) => keep(task.pick(row))),
  );
  return { length: rows.length, picked: () => rows };
};
