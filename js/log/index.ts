export { fieldOf } from "./field.js";
export { Log } from "./log.js";
export { openLog } from "./open.js";
export { termFor } from "./query/syntax.js";
export type { RemoteLog } from "./remote-log.js";
export { toTime } from "./time.js";
export type {
  CountByOptions,
  FollowOptions,
  Histogram,
  HistogramOptions,
  Layout,
  Level,
  LogOptions,
  LogSource,
  Move,
  MoveOptions,
  Pattern,
  Query,
  RemoteLogOptions,
  Row,
  ScanOptions,
  ScanProgress,
  Stats,
  StatsOptions,
  TimeRange,
  ValueCounts,
  Wrapper,
} from "./types.js";
export { LEVELS } from "./types.js";
export type { LogView, Matches } from "./view.js";
