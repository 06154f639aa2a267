export type { ColumnOptions, Columns, ColumnsOptions, Table } from "../columns/types.js";
export { StreamError } from "../errors.js";
export type { WorkerOptions } from "./connect.js";
export { parse } from "./parse.js";
export { parseColumns } from "./parse-columns.js";
