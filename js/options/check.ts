// Options are checked before anything is read, so that a typo is a TypeError and not a silently different stream.

import type { GrammarOptions, ParseOptions, Schema, SourceOptions } from "./types.js";

/** A test of an option's value, and the words for what passes it. */
export type Rule = readonly [test: (value: unknown) => boolean, expected: string];
export type Rules<Options> = Record<keyof Options, Rule>;

export const isString = (value: unknown): value is string => typeof value === "string";
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const BOOLEAN: Rule = [(value) => typeof value === "boolean", "true or false"];
export const FUNCTION: Rule = [(value) => typeof value === "function", "a function"];
export const STRING: Rule = [isString, "a string"];
export const OBJECT: Rule = [isObject, "an object"];
export const STRINGS: Rule = [(value) => Array.isArray(value) && value.every(isString), "an array of strings"];
const isWholeOrInfinity = (value: unknown): value is number => Number.isInteger(value) || value === Infinity;
const LIMIT: Rule = [(value) => isWholeOrInfinity(value) && value >= 1, "a positive integer"];
const DURATION: Rule = [(value) => typeof value === "number" && value > 0, "a positive number of milliseconds"];
export const SCHEMA: Rule = [
  (value) => typeof (value as Schema<unknown> | null)?.["~standard"]?.validate === "function",
  "a Standard Schema",
];

export function oneOf(choices: readonly unknown[]): Rule {
  return [(value) => choices.includes(value), `one of ${JSON.stringify(choices)}`];
}

export const formatRule = (): Rule => oneOf(["auto", "ndjson", "sse", "json-seq", "json"]);

export const grammarRules = (): Rules<GrammarOptions> => ({
  bigInts: oneOf(["number", "bigint", "string"]),
  lenient: BOOLEAN,
  maxRecordBytes: LIMIT,
  maxDepth: LIMIT,
});

export const sourceRules = (): Rules<SourceOptions> => ({
  signal: [(value) => isObject(value) && typeof value.aborted === "boolean", "an AbortSignal"],
  idleTimeout: DURATION,
  onProgress: FUNCTION,
  yieldEvery: DURATION,
});

export const parseRules = (): Rules<ParseOptions> => ({
  ...grammarRules(),
  ...sourceRules(),
  format: formatRule(),
  sniff: BOOLEAN,
  path: STRING,
  required: BOOLEAN,
  paths: OBJECT,
  where: OBJECT,
  pick: STRINGS,
  schema: SCHEMA,
  meta: BOOLEAN,
  batch: BOOLEAN,
  copyStrings: BOOLEAN,
  onError: FUNCTION,
  payload: oneOf(["json", "text"]),
  events: STRINGS,
  endMarker: [(value) => value === null || isString(value), "a string or null"],
  requireEnd: BOOLEAN,
});

export function badOption(name: string, problem: string): never {
  throw new TypeError(`The option "${name}" ${problem}.`);
}

/** Throws a TypeError that names the first unknown option or bad value. `undefined` stands for the default. */
export function checkOptions(options: unknown, rules: Partial<Record<string, Rule>>): void {
  if (!isObject(options)) throw new TypeError("The options must be an object.");
  for (const [name, value] of Object.entries(options)) {
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (!rule) badOption(name, `is unknown here. The options are ${Object.keys(rules).join(", ")}`);
    if (value !== undefined && !rule[0](value)) badOption(name, `must be ${rule[1]}`);
  }
}
