// The task under `countBy` and `stats`: one segment's rows, in groups and cells as `src/logs/tally.rs` makes them.

import { CELL_DOUBLES, inherits, levelOf, type Rows, type Tally, tallyRows } from "../../engine/log.js";
import type { Reading } from "../index/reading.js";
import { cached, type Part, readText, rowsOf, type Segment } from "../index/segment.js";
import type { Read } from "../source/bytes.js";
import { LEVELS } from "../types.js";

export interface TallyFields {
  by: string | undefined;
  measured: string | undefined;
}

/** Rows of one group whose numbers are nearly the same. Rows that lack the field are in the group `undefined`. */
export type CellVisitor = (group: unknown, count: number, least: number, greatest: number, sum: number) => void;

const isByLevel = ({ by }: TallyFields, { layout }: Reading): boolean => layout !== undefined && by === "level";

export const tallyReadsBytes = (fields: TallyFields, reading: Reading): boolean =>
  fields.measured !== undefined || !isByLevel(fields, reading);

function countLevels(segment: Segment, rows: Rows): Uint32Array {
  const counts = new Uint32Array(LEVELS.length + 1);
  for (let at = 0; at < rows.length; at++) {
    const level = levelOf(segment, rows[at] as number);
    counts[level] = (counts[level] as number) + 1;
  }
  return counts;
}

function tallyLevels(part: Part): Tally {
  const counts = countLevels(part.segment, rowsOf(part));
  const cells = [...counts].flatMap((count, level) => (count > 0 ? [level, count, 0, 0, 0] : []));
  return { groups: [undefined, ...LEVELS], cells: new Float64Array(cells) };
}

/** For each level's number, how many of a part's rows took that level from the record before them. */
export const inheritedIn = /* @__PURE__ */ cached((part: Part): Uint32Array => {
  const { segment } = part;
  return countLevels(
    segment,
    rowsOf(part).filter((row) => inherits(segment, row)),
  );
});

export async function tally({ part, fields }: { part: Part; fields: TallyFields }, read: Read): Promise<Tally> {
  const { segment } = part;
  if (!tallyReadsBytes(fields, segment.reading)) return tallyLevels(part);
  const rows = rowsOf(part);
  const hasLevels = isByLevel(fields, segment.reading);
  const { groups, cells } = tallyRows(await readText(segment, rows, read), rows, { ...fields, isByLevel: hasLevels });
  return { groups: hasLevels ? groups.map((level) => LEVELS[(level as number) - 1]) : groups, cells };
}

export function eachCell({ groups, cells }: Tally, visit: CellVisitor): void {
  const at = (index: number): number => cells[index] as number;
  for (let cell = 0; cell < cells.length; cell += CELL_DOUBLES) {
    visit(groups[at(cell)], at(cell + 1), at(cell + 2), at(cell + 3), at(cell + 4));
  }
}

/** Equal for equal values, as a key of a Map. That of an object or an array is text that no log's string starts like. */
export function keyOf(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  return `\0\uffff${JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? { "\0": `${inner}` } : inner))}`;
}
