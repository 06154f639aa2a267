// Applications that run the plain loop in a worker of their own, which lasts as long as the page.

import type { Contender } from "../task.js";
import { keepRows } from "./keep.js";
import type { Order } from "./loop-worker.js";
import { keptTables, type Table } from "./tables.js";

let worker: Worker | undefined;

function ask<Batch>(order: Order, use: (batch: Batch) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    worker ??= new Worker(new URL("./loop-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => (data ? use(data) : resolve());
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage(order);
  });
}

export const loopInWorker: Contender = (task) =>
  keepRows(task, (keep) =>
    ask<unknown[]>({ module: task.module, job: "rows" }, (rows) => {
      for (const row of rows) keep(row);
    }),
  );

export const loopColumnsInWorker: Contender = async (task) => {
  const tables: Table[] = [];
  const categories: Record<string, string[]> = {};
  await ask<Table>({ module: task.module, job: "columns" }, (table) => {
    for (const [name, column] of Object.entries(table.columns)) {
      if (!("codes" in column)) continue;
      categories[name] ??= [];
      categories[name].push(...column.values);
      column.values = categories[name];
    }
    tables.push(table);
  });
  return keptTables(task, tables);
};
