import {
  BOOLEAN,
  checkOptions,
  FUNCTION,
  isObject,
  isString,
  OBJECT,
  oneOf,
  type Rule,
  type Rules,
  STRING,
  sourceRules,
} from "../options/check.js";
import { zoneOf } from "./time.js";
import type {
  CountByOptions,
  FollowOptions,
  HistogramOptions,
  LogOptions,
  MoveOptions,
  Query,
  RemoteLogOptions,
  ScanOptions,
  StatsOptions,
} from "./types.js";
import { LEVELS, type Level } from "./types.js";

export const listOf = <T>(items: T | readonly T[] | undefined): readonly T[] => [items ?? []].flat() as T[];

const WHOLE_NUMBER: Rule = [(value) => Number.isInteger(value) && (value as number) >= 0, "a whole number"];
const TEXTS: Rule = [(value) => value !== null && listOf(value).every(isString), "a string or an array of strings"];
const isBound = (value: unknown): boolean => value === undefined || (typeof value === "number" && !Number.isNaN(value));
const isRegExp = (value: unknown): boolean => Object.prototype.toString.call(value) === "[object RegExp]";

const isOptionalString = (value: unknown): boolean => value === undefined || isString(value);
const isLevel = (value: unknown): boolean => LEVELS.includes(value as Level);

function isLayout(value: unknown): boolean {
  if (!isObject(value)) return value === "auto";
  const { time, level, message, levels, timeZone, ...unknown } = value;
  if (levels !== undefined && !(isObject(levels) && Object.values(levels).every(isLevel))) return false;
  if (Object.keys(unknown).length > 0 || ![time, level, message, timeZone].every(isOptionalString)) return false;
  try {
    zoneOf(timeZone as string | undefined);
    return true;
  } catch {
    return false;
  }
}

export const scanRules = (): Rules<ScanOptions> => ({ signal: sourceRules().signal, onProgress: FUNCTION });

export const logRules = (): Rules<LogOptions> => ({
  ...scanRules(),
  workers: WHOLE_NUMBER,
  maxBytes: [(value) => typeof value === "number" && value >= 1, "a positive number"],
  layout: [
    isLayout,
    '"auto", or { time, level, message, levels, timeZone } with dotted fields, levels such as { 1: "info" } and a zone such as "Europe/Berlin"',
  ],
  lenient: BOOLEAN,
  createWorker: FUNCTION,
  yieldEvery: sourceRules().yieldEvery,
});

export const remoteRules = (): Rules<RemoteLogOptions> => ({
  ...logRules(),
  request: [(value) => isObject(value) || typeof value === "function", "a RequestInit, or a function that gives one"],
  from: oneOf(["start", "end"]),
  follow: BOOLEAN,
});

export const moveRules = (): Rules<MoveOptions> => ({ signal: sourceRules().signal });

export const followRules = (): Rules<FollowOptions> => ({ ...moveRules(), interval: sourceRules().idleTimeout });

const queryRules = (): Rules<Query> => ({
  query: STRING,
  where: OBJECT,
  text: TEXTS,
  without: TEXTS,
  regex: [(value) => value !== null && listOf(value).every(isRegExp), "a RegExp or an array of them"],
  time: [
    (value) => isObject(value) && isOptionalString(value.field) && isBound(value.from) && isBound(value.to),
    "{ field, from, to }, with times in milliseconds",
  ],
  bad: BOOLEAN,
  context: WHOLE_NUMBER,
});

export const histogramRules = (): Rules<HistogramOptions> => ({
  ...scanRules(),
  time: STRING,
  by: STRING,
  groups: [(value) => Array.isArray(value) && value.every(Array.isArray), "an array of arrays of values"],
});

export const countByRules = (): Rules<CountByOptions> => ({
  ...scanRules(),
  limit: [(value) => value === Infinity || (Number.isInteger(value) && (value as number) >= 0), "a whole number"],
});

export const statsRules = (): Rules<StatsOptions> => ({
  ...scanRules(),
  by: STRING,
  percentiles: [
    (value) => Array.isArray(value) && value.every((each) => typeof each === "number" && each >= 0 && each <= 100),
    "an array of numbers from 0 to 100",
  ],
});

export const checkQuery = (query: Query): void => checkOptions(query, queryRules());

export function checkField(method: string, field: unknown): void {
  if (!isString(field)) throw new TypeError(`${method}() needs the name of a field, such as "user.id".`);
}

export function checkSeek(method: "seekTime" | "seekOffset", target: unknown, options: MoveOptions): void {
  checkOptions(options, moveRules());
  if (typeof target === "number" && !Number.isNaN(target)) return;
  const wanted =
    method === "seekTime" ? "milliseconds since 1970, as Date.parse gives" : "bytes, such as a row's offset";
  throw new TypeError(`${method}() needs a number of ${wanted}.`);
}
