// The boundary around the Rust core. Only this folder knows of wasm, the tape and the encoding of options.
//
// The rest of the package may import this file, standard.ts and log.ts, and a lint rule holds it to that. The last two
// each have an engine, which brings a build of the core into the bundle.

export {
  DEFAULT_MAX_DEPTH,
  DEFAULT_MAX_RECORD_BYTES,
  INPUT_BYTES,
  MAX_BIG_INT_DIGITS,
  MAX_CATEGORY_BYTES,
  MAX_CATEGORY_VALUES,
  MAX_PATHS,
  MAX_RECORD_BYTES,
  Misfit,
  PROTOCOL,
  Reason,
} from "../generated/shared.js";
export * from "./columns-data.js";
export { type Engine, init } from "./engine.js";
export { PartialReader, type ValueBuilder } from "./partial.js";
export type * from "./plan.js";
export { type Located, type Match, type Outcome, RecordReader, type Records } from "./records.js";
export type { TapeMaker } from "./stream.js";
export { copyOf } from "./tape/copy.js";
export { warmUp } from "./warm-up.js";
export type { CoreCode } from "./wasm/load.js";
