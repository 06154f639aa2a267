// `layout.levels` as a line of text, such as "0=debug, 1=info", for the Layout form and for links.

import { LEVELS, type Level } from "../log/types.js";

type Levels = Readonly<Record<string, Level>>;

export const writeLevels = (levels: Levels = {}): string =>
  Object.entries(levels)
    .map(([value, level]) => `${value}=${level}`)
    .join(", ");

/** Gives `undefined` for text that is not such a list. */
export function readLevels(text: string): Levels | undefined {
  const pairs = text.split(",").map((pair) => pair.split("=").map((side) => side.trim()));
  const isList = pairs.every(([value, level, extra]) => value && LEVELS.includes(level as Level) && !extra);
  return isList ? Object.fromEntries(pairs) : undefined;
}
