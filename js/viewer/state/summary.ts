// What the field list says of one field, among the rows that are shown.

import type { LogView, Stats, ValueCounts } from "../../log/index.js";

const TOP_VALUES = 8;
const PERCENTILES = [50, 95];

export interface Summary {
  counts: ValueCounts;
  /** Absent for a field that holds no numbers. */
  stats: Stats | undefined;
  /** The field that it is split by, or "", and the groups with the highest p95. */
  by: string;
  groups: Stats[];
  groupCount: number;
}

export const p50Of = ({ percentiles }: Stats): number => percentiles[0] as number;
export const p95Of = ({ percentiles }: Stats): number => percentiles[1] as number;

/** Some loggers quote their numbers, or give a duration its unit. An integer too large for a double is an id, and has no use for percentiles. */
const isAmount = (value: unknown): boolean =>
  (typeof value === "number" || (typeof value === "string" && /^-?\d+(\.\d+)?(.{0,12}(s|m|min|h))?$/.test(value))) &&
  Math.abs(Number.parseFloat(`${value}`)) <= Number.MAX_SAFE_INTEGER;

export async function summarise(view: LogView, field: string, by: string, signal: AbortSignal): Promise<Summary> {
  const counts = await view.countBy(field, { limit: TOP_VALUES, signal });
  const hasAmounts = counts.values.some(({ value }) => isAmount(value));
  const [whole] = hasAmounts ? await view.stats(field, { percentiles: PERCENTILES, signal }) : [];
  const stats = whole?.count ? whole : undefined;
  const all = stats && by ? await view.stats(field, { percentiles: PERCENTILES, by, signal }) : [];
  const groups = all
    .filter(({ group, count }) => group !== undefined && count > 0)
    .sort((one, other) => p95Of(other) - p95Of(one));
  return { counts, stats, by, groups: groups.slice(0, TOP_VALUES), groupCount: groups.length };
}
