// Applications that use the package's worker.

import { parse, parseColumns } from "json-sluice/worker";
import type { Contender } from "../task.js";
import { keepBatches } from "./keep.js";
import { keepTables, keptTables, type Table } from "./tables.js";

/** Work on the calling thread must never pass for the worker's. */
function onFallback(reason: Error): never {
  throw reason;
}

export const worker: Contender = (task) => keepBatches(task, parse(task.source, { batch: true, onFallback }));

export const workerWhere: Contender = (task) =>
  keepBatches(task, parse(task.source, { batch: true, where: task.where, onFallback }));

export const workerColumns: Contender = (task) =>
  keepTables(task, parseColumns(task.source, { columns: task.columns, onFallback }));

export const workerAccumulate: Contender = async (task) => {
  const options = { columns: task.columns, accumulate: true, onFallback };
  let latest: Table[] = [];
  for await (const table of parseColumns(task.source, options)) latest = [table];
  return keptTables(task, latest);
};
