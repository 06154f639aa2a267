export { StreamError } from "../errors.js";
export type { WorkerOptions } from "./connect.js";
export { parse } from "./parse.js";
