// The form's fields as they are typed, and the description that they stand for.

import { type Format, Parser } from "json-sluice";
import type { Description } from "./description.js";

export const DEFAULT_SETTINGS = {
  format: "auto" as Format,
  bigInts: "number" as "number" | "bigint" | "string",
  payload: "json" as "json" | "text",
  path: "",
  paths: "",
  where: "",
  pick: "",
  schema: "",
  events: "",
  maxRecordBytes: "",
  maxDepth: "",
  required: false,
  lenient: false,
  requireEnd: false,
  skip: false,
};

export type Settings = typeof DEFAULT_SETTINGS;

/** A field whose text stands for no value. What is wrong with a value, the library says itself. */
export class FieldError extends TypeError {
  readonly field: keyof Settings;

  constructor(field: keyof Settings, problem: string) {
    super(`${field} ${problem}`);
    this.field = field;
  }
}

export const EXAMPLES = {
  where: '{"level":"error"}',
  paths: '{"n":"$.n","row":"$.rows[*]"}',
  schema: '{"type":"object"}',
};

type JsonObject = Record<string, unknown>;

const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A box is no stream, so the engine's own complaint suits it better than the library's advice would. */
function readJson(field: keyof Settings, text: string, example: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new FieldError(field, `must be JSON with double quotes, such as ${example}. ${(error as Error).message}`);
  }
}

function readObject(field: keyof typeof EXAMPLES, text: string): JsonObject {
  const value = readJson(field, text, EXAMPLES[field]);
  if (!isObject(value)) throw new FieldError(field, `must be an object, such as ${EXAMPLES[field]}.`);
  return value;
}

/** Keeps the digits of a 64-bit id, which a filter must match exactly. */
function readExactObject(field: keyof typeof EXAMPLES, text: string): JsonObject {
  let object = readObject(field, text);
  const parser = new Parser<JsonObject>(
    (value) => {
      object = value;
    },
    { format: "json", bigInts: "bigint", maxDepth: text.length },
  );
  parser.push(text);
  parser.end();
  return object;
}

function readPaths(text: string): JsonObject {
  const paths = readExactObject("paths", text);
  // JSON Schema has no BigInts, so an entry's schema is read as the schema field is.
  for (const [name, entry] of Object.entries(readObject("paths", text))) {
    if (isObject(entry) && "schema" in entry) (paths[name] as JsonObject).schema = entry.schema;
  }
  return paths;
}

/** Takes `a, b`, `"a", "b"` or `["a", "b"]`. */
function readNames(field: "pick" | "events", text: string): string[] {
  const example = field === "pick" ? '["id", "http.url"]' : '["token", "usage"]';
  const names = /^[[{"']/.test(text)
    ? readJson(field, text.startsWith("[") ? text : `[${text}]`, example)
    : text.split(",").flatMap((name) => name.trim() || []);
  if (!Array.isArray(names) || names.length === 0 || !names.every((name) => typeof name === "string")) {
    throw new FieldError(field, `must be a list of names, such as ${example}.`);
  }
  if (field === "pick" && names.some((name) => /^\$[.[]/.test(name))) {
    throw new FieldError(field, `takes names without a path's $, such as ${example}.`);
  }
  return names;
}

function readLimit(field: keyof Settings, text: string): number {
  if (!/^0*[1-9]\d*$/.test(text)) throw new FieldError(field, "must be a whole number from 1 up, in digits alone.");
  return Number(text);
}

/** How the text of each field is read. Any other field already holds its option's value. */
const READERS: Partial<Record<string, (text: string) => unknown>> = {
  paths: readPaths,
  where: (text) => readExactObject("where", text),
  pick: (text) => readNames("pick", text),
  schema: (text) => readObject("schema", text),
  events: (text) => readNames("events", text),
  maxRecordBytes: (text) => readLimit("maxRecordBytes", text),
  maxDepth: (text) => readLimit("maxDepth", text),
};

/** The options that differ from the defaults, or the first field that cannot be read. */
export function describe({ skip, ...fields }: Settings): Description | FieldError {
  const options: JsonObject = {};
  try {
    for (const [name, typed] of Object.entries(fields)) {
      const value = typeof typed === "string" ? typed.trim() : typed;
      if (value !== DEFAULT_SETTINGS[name as keyof Settings]) options[name] = READERS[name]?.(value as string) ?? value;
    }
  } catch (error) {
    if (error instanceof FieldError) return error;
    throw error;
  }
  return { options, skip };
}
