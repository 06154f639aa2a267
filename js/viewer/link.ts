// A view as the parameters of a link, for the demo's page and the command's. docs/viewer.md lists them.
//
// People keep links, so every version that has been released must still be read.

import { LEVELS } from "../log/types.js";
import { readLevels, writeLevels } from "./levels.js";
import type { Chip, ViewState } from "./types.js";
import { checkVersion, versionOf } from "./versions.js";

/** Browsers limit how often the address may change, and a held key changes the row faster. */
export const ADDRESS_MILLISECONDS = 150;
const CHIPS: readonly string[] = [...LEVELS, "other", "bad"];
const LAYOUT_KEYS = ["time", "level", "message", "timeZone"] as const;

/** `source` holds the parameters that say which log it is. */
export function writeView(view: Partial<ViewState>, source: string[][] = []): URLSearchParams {
  const parameters = new URLSearchParams([["v", String(versionOf(view))], ...source]);
  const add = (name: string, ...values: (string | number | undefined)[]): void => {
    for (const value of values) if (value) parameters.append(name, String(value));
  };
  const { query, range, chips = [], file, pattern, context, columns = [], row, layout } = view;
  add("q", query);
  add("from", range && new Date(range.from).toISOString());
  add("to", range && new Date(range.to).toISOString());
  add("chip", ...chips);
  add("file", file);
  add("pattern", pattern);
  add("context", context);
  add("column", ...columns);
  add("row", row && `${row.source ?? 0}-${row.offset}`);
  for (const key of LAYOUT_KEYS) add(key, layout?.[key]);
  add("levels", writeLevels(layout?.levels));
  return parameters;
}

export function damaged(part: string): never {
  throw new Error(`This link is damaged: its ${part} cannot be read. Ask for it again.`);
}

/** Throws for a link that cannot be followed, and says why. One that was written by hand may leave the version out. */
export function readView(parameters: URLSearchParams): Partial<ViewState> {
  checkVersion(Number(parameters.get("v") ?? 1), "link");
  const layout: ViewState["layout"] = Object.fromEntries(
    [...parameters].filter(([name, value]) => value && LAYOUT_KEYS.includes(name as never)),
  );
  const view: Partial<ViewState> = {
    query: parameters.get("q") ?? "",
    chips: parameters.getAll("chip").map((chip) => (CHIPS.includes(chip) ? (chip as Chip) : damaged("level"))),
    columns: [...new Set(parameters.getAll("column"))].filter(Boolean),
    layout,
  };
  try {
    Intl.DateTimeFormat("en", { timeZone: layout.timeZone });
  } catch {
    damaged("time zone");
  }
  if (parameters.has("from") || parameters.has("to")) {
    const timeOf = (name: string): number => Date.parse(parameters.get(name) ?? "");
    view.range = { from: timeOf("from"), to: timeOf("to") };
    if (!(view.range.from <= view.range.to)) damaged("time range");
  }
  if (parameters.has("row")) {
    const [, source, offset] = /^(\d+)-(\d+)$/.exec(parameters.get("row") ?? "") ?? damaged("row");
    view.row = { source: Number(source), offset: Number(offset) };
  }
  const { file, pattern, context, levels } = Object.fromEntries(parameters);
  if (file) view.file = file;
  if (pattern) view.pattern = pattern;
  if (context) view.context = /^\d{1,3}$/.test(context) ? Number(context) : damaged("context");
  if (levels) layout.levels = readLevels(levels) ?? damaged("list of levels");
  return view;
}
