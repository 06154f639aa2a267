// Sums up numbers in bounded memory. Those that are nearly the same share a cell, which knows only its count and its ends.

import { CELL_BITS, type Tally } from "../../engine/log.js";
import type { Stats } from "../types.js";
import { eachCell, keyOf } from "./tally.js";

const MAX_GROUPS = 10_000;
/** The first word of a double has this many bits of its mantissa. */
const HIGH_MANTISSA_BITS = 20;

interface Cell {
  count: number;
  least: number;
  greatest: number;
}

interface Group {
  label: Pick<Stats, "group" | "other">;
  cells: Map<number, Cell>;
  sum: number;
  skipped: number;
}

const OTHERS = Symbol("the groups after the last that is kept");
const bits = new DataView(new ArrayBuffer(8));

function cellKeyOf(number: number): number {
  bits.setFloat64(0, number);
  return bits.getInt32(0) >> (HIGH_MANTISSA_BITS - CELL_BITS);
}

/** The number of this rank, from 1, or another from its cell. Either way it is one that a row has. */
function numberAt(cells: readonly Cell[], rank: number): number {
  let before = 0;
  for (const { count, least, greatest } of cells) {
    if (rank <= before + count) return rank - before <= count / 2 ? least : greatest;
    before += count;
  }
  return Number.NaN;
}

function statsOf({ label, cells, sum, skipped }: Group, percentiles: readonly number[]): Stats {
  const sorted = [...cells.values()].sort((a, b) => a.least - b.least);
  const count = sorted.reduce((total, cell) => total + cell.count, 0);
  // Without the rounding, the 99.9th percentile of 1,000 numbers would be the last.
  const rankOf = (percentile: number): number =>
    Math.max(1, Math.ceil(Number(((percentile * count) / 100).toFixed(6))));
  return {
    ...label,
    count,
    skipped,
    min: numberAt(sorted, 1),
    max: numberAt(sorted, count),
    mean: sum / count,
    percentiles: percentiles.map((percentile) => numberAt(sorted, rankOf(percentile))),
  };
}

export class NumberSummer {
  readonly #groups = new Map<unknown, Group>();

  add(tally: Tally): void {
    eachCell(tally, (value, count, least, greatest, sum) => {
      const group = this.#groupOf(value);
      if (Number.isNaN(least)) {
        group.skipped += count;
        return;
      }
      group.sum += sum;
      const key = cellKeyOf(least);
      const cell = group.cells.get(key);
      if (!cell) return void group.cells.set(key, { count, least, greatest });
      cell.count += count;
      cell.least = Math.min(cell.least, least);
      cell.greatest = Math.max(cell.greatest, greatest);
    });
  }

  result(percentiles: readonly number[]): Stats[] {
    const all = [...this.#groups.values()]
      .filter(({ cells }) => cells.size > 0)
      .map((group) => statsOf(group, percentiles));
    return [
      ...all.filter(({ other }) => !other).sort((a, b) => b.count - a.count),
      ...all.filter(({ other }) => other),
    ];
  }

  #groupOf(value: unknown): Group {
    let key = keyOf(value);
    if (this.#groups.size >= MAX_GROUPS && !this.#groups.has(key)) key = OTHERS;
    let group = this.#groups.get(key);
    if (!group) {
      const label = key === OTHERS ? ({ other: true } as const) : value === undefined ? {} : { group: value };
      group = { label, cells: new Map(), sum: 0, skipped: 0 };
      this.#groups.set(key, group);
    }
    return group;
  }
}
