import type { Query, Step } from "../engine/index.js";
import { badOption } from "./check.js";

/** The core recurses once for each step of a path, part of a field name, or level of a filter. */
export const MAX_QUERY_DEPTH = 128;

/** `.*` or `.name`, or in brackets `*`, `:`, an index, or a name in single or double quotes. */
const STEP = /\.(?:\*|([^.[\]*\s]+))|\[\s*(?:[*:]|(\d+)|'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")\s*\]/gy;

/** A quoted name has JSON's escapes, and `\'`. */
function unquote(text: string): string {
  return text.replace(
    /\\(?:u[\da-fA-F]{4}|[bfnrt]|(.))/g,
    (escaped, literal?: string) => literal ?? JSON.parse(`"${escaped}"`),
  );
}

function stepOf([, bare, index, single, double]: RegExpMatchArray): Step {
  const quoted = single ?? double;
  if (quoted !== undefined) return unquote(quoted);
  if (index !== undefined) return Number(index);
  return bare ?? null;
}

function matchSteps(path: string): RegExpMatchArray[] | undefined {
  const matches = Array.from(path.slice(1).matchAll(STEP));
  const understood = `$${matches.map(([text]) => text).join("")}`;
  return understood === path ? matches : undefined;
}

/** The steps of a JSONPath, or `undefined` if it is not `$` and then names, indexes and wildcards. */
export function parsePath(path: string): Step[] | undefined {
  return matchSteps(path)?.map(stepOf);
}

export function checkPath(path: string): Pick<Query, "path" | "indexingNames"> {
  const matches = matchSteps(path);
  if (!matches || matches.length > MAX_QUERY_DEPTH) {
    badOption("path", `must be $ and then up to ${MAX_QUERY_DEPTH} of .name, ['name'], [3], [*] and .*, not ${path}`);
  }
  const indexingNames = matches.flatMap(([text], depth) => (/^\.(0|[1-9]\d*)$/.test(text) ? [depth] : []));
  return { path: matches.map(stepOf), indexingNames };
}
