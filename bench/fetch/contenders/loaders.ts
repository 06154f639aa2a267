// Applications that use loaders.gl.

import { parseInBatches } from "@loaders.gl/core";
import { NDJSONLoader } from "@loaders.gl/json";
import { ArrowTableBuilder } from "@loaders.gl/schema-utils";
import type { Contender, Task } from "../task.js";
import { keepBatches, respond } from "./keep.js";
import { BATCH_ROWS } from "./tables.js";

/** Without a `batchSize`, each line would be a batch of its own, which is slower. */
async function* readRows(task: Task): AsyncGenerator<unknown[]> {
  const batches = await parseInBatches(await respond(task), NDJSONLoader, { core: { batchSize: BATCH_ROWS } });
  for await (const batch of batches) if ("data" in batch) yield batch.data as unknown[];
}

export const loaders: Contender = (task) => keepBatches(task, readRows(task));

/** Its JSON loaders give only rows. Their fields go into its builder of Arrow tables, with a known schema. */
export const loadersArrow: Contender = async (task) => {
  const fields = Object.entries(task.columns).map(([name, { type }]) => ({
    name,
    type: type === "category" ? ("utf8" as const) : ("float64" as const),
    nullable: true,
  }));
  const builder = new ArrowTableBuilder({ fields, metadata: {} });
  for await (const rows of readRows(task)) for (const row of rows) builder.addObjectRow(task.pick(row));
  const { data } = builder.finishTable();
  return { length: data.numRows, picked: () => data.toArray().map((row) => row.toJSON()) };
};
