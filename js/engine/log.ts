// The engine of `json-sluice/log`, and the operations that only it has.

export {
  CELL_BITS,
  CELL_DOUBLES,
  DEFAULT_MAX_RECORD_BYTES as MAX_ROW_BYTES,
  MAX_LINES_BETWEEN_PIECES,
  MAX_PIECE_BYTES,
} from "../generated/shared.js";
export * from "./log-bytes.js";
export { logEngine, type RowRules, type SegmentText } from "./log-call.js";
export * from "./log-index.js";
export * from "./log-rows.js";
