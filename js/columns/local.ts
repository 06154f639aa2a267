// What `parseColumns` loads when it is first called: its own build of the core, and the code that makes tables.

import { ColumnReader, columnEngine } from "../engine/columns.js";
import type { ColumnsPlan } from "../engine/index.js";
import type { Chunk } from "../options/types.js";
import { ColumnStage } from "./stage.js";
import type { ColumnsOptions } from "./types.js";

export function localStage(plan: ColumnsPlan, options: ColumnsOptions): ColumnStage<Chunk> {
  try {
    // Starting the core takes a while, and the request is still in flight.
    columnEngine.use(() => {});
  } catch {
    // The stream will say why it cannot start.
  }
  return new ColumnStage(new ColumnReader(columnEngine, plan), plan, options);
}
