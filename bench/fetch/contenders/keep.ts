// What every application does with its rows.

import type { Bytes } from "../../suites/input.js";
import type { Consume } from "../../suites/measure.js";
import type { Task } from "../task.js";

export const respond = async ({ source }: Task): Promise<Response> =>
  source instanceof Blob ? new Response(source) : fetch(source);

export const fetchBody = async (task: Task): Promise<ReadableStream<Bytes>> =>
  (await respond(task)).body as ReadableStream<Bytes>;

/** Pushes the rows that `read` finds onto one array. */
export async function keepRows({ keepOneIn }: Task, read: (keep: Consume) => Promise<void>): Promise<unknown[]> {
  const rows: unknown[] = [];
  let count = 0;
  await read(keepOneIn === 1 ? (row) => rows.push(row) : (row) => count++ % keepOneIn === 0 && rows.push(row));
  return rows;
}

export const keepBatches = (task: Task, batches: AsyncIterable<unknown[]>): Promise<unknown[]> =>
  keepRows(task, async (keep) => {
    for await (const rows of batches) for (const row of rows) keep(row);
  });
