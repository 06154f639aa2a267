// A hand-written worker, which fetches and runs the plain loop. It posts each batch, and then `null`.

import { splitLoop } from "../../suites/loops.js";
import type { Task } from "../task.js";
import { fetchBody } from "./keep.js";
import { BATCH_ROWS, fillTables } from "./tables.js";

export interface Order {
  module: string;
  job: keyof typeof JOBS;
}

const JOBS = {
  /** Objects cannot be transferred, so they are cloned. */
  async rows(task: Task): Promise<void> {
    const rows: unknown[] = [];
    await splitLoop(await fetchBody(task), (row) => rows.push(row) === BATCH_ROWS / 8 && postMessage(rows.splice(0)));
    postMessage(rows);
  },

  /** Typed arrays are transferred, and a category's values are sent once each. */
  columns(task: Task): Promise<void> {
    const sent: Record<string, number> = {};
    return fillTables(task, (table) => {
      const transfer: Transferable[] = [];
      for (const [name, column] of Object.entries(table.columns)) {
        transfer.push(("codes" in column ? column.codes : column).buffer);
        if (!("codes" in column)) continue;
        const { values } = column;
        column.values = values.slice(sent[name]);
        sent[name] = values.length;
      }
      postMessage(table, { transfer });
    });
  },
};

addEventListener("message", async ({ data: { module, job } }: MessageEvent<Order>) => {
  try {
    await JOBS[job]((await import(module)).default);
    postMessage(null);
  } catch (error) {
    reportError(error);
  }
});
