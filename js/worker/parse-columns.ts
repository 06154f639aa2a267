import { columnsPlanOf, columnsRules } from "../columns/options.js";
import { ColumnStage } from "../columns/stage.js";
import type { ColumnsOptions, ParseColumns } from "../columns/types.js";
import type { Source } from "../options/types.js";
import { type WorkerOptions, workerRules } from "./connect.js";
import { PostedOutcomes } from "./posted-outcomes.js";
import { readRemotely } from "./remote-source.js";

/**
 * The records in a source as tables of typed arrays, which are filled in a worker.
 *
 * @example
 * const url = new URL("/flights.ndjson", location.href);
 * for await (const { columns } of parseColumns(url, { columns: { delay: "float64" } })) draw(columns.delay);
 */
export const parseColumns = function parseColumns(source: Source, options: ColumnsOptions & WorkerOptions) {
  const plan = columnsPlanOf(options, { ...columnsRules(), ...workerRules() });
  return readRemotely(source, plan, new ColumnStage(new PostedOutcomes(plan), plan, options), options);
} as ParseColumns<WorkerOptions>;
