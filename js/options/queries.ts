// The options that say what to keep: `path`, `paths`, `required`, `where`, `pick` and `schema`.

import { MAX_PATHS, type NamedQuery, type Query, type RecordsPlan, type Step } from "../engine/index.js";
import { badOption, checkOptions, isObject, isString, parseRules } from "./check.js";
import { checkPath } from "./path.js";
import type { ParseOptions, PathOptions, Schema } from "./types.js";
import { checkField, checkWhere } from "./where.js";

function queryOf({ path, required, where, pick }: Partial<PathOptions>): Query {
  return {
    ...(path !== undefined && checkPath(path)),
    required,
    filter: where && checkWhere(where),
    pick: pick?.map((field) => checkField("pick", field)),
  };
}

/** What each step of a path selects: `.0` selects both a key and an index. */
function labelsOf({ path = [], indexingNames }: Query): Step[][] {
  return path.map((step, depth) => (indexingNames?.includes(depth) ? [step, Number(step)] : [step]));
}

/** Whether two paths could match the same value, or one a value inside the other's. */
function overlap(first: Query, second: Query): boolean {
  const [ours, theirs] = [labelsOf(first), labelsOf(second)];
  return ours.every((labels, depth) => {
    const others = theirs[depth];
    return !others || labels.includes(null) || others.some((label) => label === null || labels.includes(label));
  });
}

function namedQueryOf([name, entry]: [string, string | PathOptions]): NamedQuery {
  const options = isString(entry) ? { path: entry } : entry;
  if (!isObject(options) || !isString(options.path)) badOption("paths", `needs a path, or { path }, at "${name}"`);
  const { path, required, where, pick, schema } = parseRules();
  checkOptions(options, { path, where, pick, schema, required });
  return { name, ...queryOf(options) };
}

function namedPathsOf({ paths, path, required, where, pick, schema }: ParseOptions): NamedQuery[] | undefined {
  if (!paths) return undefined;
  if (required || (path ?? where ?? pick ?? schema) !== undefined) {
    badOption("paths", "cannot go with path, required, where, pick or schema. Put those in its entries");
  }
  const entries = Object.entries(paths);
  if (entries.length === 0 || entries.length > MAX_PATHS) badOption("paths", `must have 1 to ${MAX_PATHS} entries`);
  const queries = entries.map(namedQueryOf);
  for (const query of queries) {
    const other = queries.find((other) => other !== query && overlap(query, other));
    if (other) badOption("paths", `has "${query.name}" and "${other.name}", which could match the same text`);
  }
  return queries;
}

/** Each schema, by the name of the path that it checks. The schema of a stream without `paths` has no name. */
export function schemasOf({ schema, paths = {} }: ParseOptions): Map<string | undefined, Schema<unknown>> {
  const schemas = new Map<string | undefined, Schema<unknown>>(schema ? [[undefined, schema]] : []);
  for (const [name, entry] of Object.entries(paths)) {
    if (!isString(entry) && entry?.schema) schemas.set(name, entry.schema);
  }
  return schemas;
}

/** The options must have passed `checkOptions`. This checks what is inside them, and how they go together. */
export function queriesOf(options: ParseOptions): Partial<RecordsPlan> {
  const { payload, path, paths, required, where, pick } = options;
  if (payload === "text" && (path ?? paths ?? where ?? pick) !== undefined) {
    badOption("payload", 'cannot be "text" with path, paths, where or pick');
  }
  if (required && (path ?? paths) === undefined) badOption("required", 'needs a path, such as "$" for any document');
  return { ...queryOf(options), namedPaths: namedPathsOf(options) };
}
