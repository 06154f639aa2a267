// What the page holds: the rows, as objects or as columns, and a summary of them for the chart.

import { PERIOD, type Reading } from "../api/table.js";

/** About one for every two pixels. A chart that drew each row would cost more than any way of reading them. */
const BINS = 600;
const BIN_MILLISECONDS = PERIOD.milliseconds / BINS;

export interface ReadingColumns {
  time: Float64Array;
  gate: { codes: Int32Array; values: readonly string[] };
  flow: Float64Array;
  level: Float64Array;
}

type Series = (number | null)[];

export class Store {
  length = 0;
  readonly #rows: Reading[] = [];
  #columns: ReadingColumns | undefined;
  readonly #counts = new Float64Array(BINS);
  readonly #sums = new Float64Array(BINS);
  readonly #lows = new Float64Array(BINS).fill(Number.POSITIVE_INFINITY);
  readonly #highs = new Float64Array(BINS).fill(Number.NEGATIVE_INFINITY);

  addRows(rows: readonly Reading[]): void {
    for (const row of rows) {
      this.#rows.push(row);
      this.#count(row.time, row.flow);
    }
    this.length = this.#rows.length;
  }

  /** Takes all the rows so far. */
  setColumns(length: number, columns: ReadingColumns): void {
    const { time, flow } = columns;
    for (let at = this.length; at < length; at++) this.#count(time[at] as number, flow[at] as number);
    this.#columns = columns;
    this.length = length;
  }

  at(index: number): Reading {
    if (!this.#columns) return this.#rows[index] as Reading;
    const { time, gate, flow, level } = this.#columns;
    return {
      time: time[index] as number,
      gate: gate.values[gate.codes[index] as number] as string,
      flow: flow[index] as number,
      level: level[index] as number,
    };
  }

  /** The time in seconds, and the highest, mean and lowest flow, of each bin. An empty one is a gap. */
  series(): [times: number[], highs: Series, means: Series, lows: Series] {
    const series = (figure: (bin: number, count: number) => number): Series =>
      Array.from(this.#counts, (count, bin) => (count === 0 ? null : figure(bin, count)));
    return [
      Array.from(this.#counts, (_, bin) => (PERIOD.start + bin * BIN_MILLISECONDS) / 1000),
      series((bin) => this.#highs[bin] as number),
      series((bin, count) => (this.#sums[bin] as number) / count),
      series((bin) => this.#lows[bin] as number),
    ];
  }

  #count(time: number, flow: number): void {
    const bin = Math.floor((time - PERIOD.start) / BIN_MILLISECONDS);
    (this.#counts[bin] as number)++;
    (this.#sums[bin] as number) += flow;
    this.#lows[bin] = Math.min(this.#lows[bin] as number, flow);
    this.#highs[bin] = Math.max(this.#highs[bin] as number, flow);
  }
}
