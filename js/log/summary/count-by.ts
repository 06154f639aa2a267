// Counts values in bounded memory. When too many are held, the rarer half is forgotten ("lossy counting", by Manku and
// Motwani). A value that comes back starts from zero, so its count may be short, but a common value is never lost.

import type { Tally } from "../../engine/log.js";
import type { ValueCounts } from "../types.js";
import { eachCell, keyOf } from "./tally.js";

const MAX_VALUES = 100_000;
const MAX_CHARACTERS = 32 * 2 ** 20;

const lengthOf = (key: unknown): number => (typeof key === "string" ? key.length : 0);

/** Entries by their keys, of which only the commonest are kept. */
export class Commonest<Entry extends { count: number }> {
  /** Each has the most rows that may have had its key before that was last forgotten. */
  #held = new Map<unknown, { entry: Entry; missed: number }>();
  #characters = 0;
  /** The most rows that any forgotten key can have had. */
  #missed = 0;
  readonly #maxEntries: number;

  constructor(maxEntries: number) {
    this.#maxEntries = maxEntries;
  }

  get hasForgotten(): boolean {
    return this.#missed > 0;
  }

  get entries(): Entry[] {
    return Array.from(this.#held.values(), ({ entry }) => entry);
  }

  get(key: unknown): Entry | undefined {
    return this.#held.get(key)?.entry;
  }

  /** For a key that it does not hold. */
  add(key: unknown, entry: Entry): void {
    if (this.#held.size >= this.#maxEntries || this.#characters > MAX_CHARACTERS) this.#forgetRarerHalf();
    this.#held.set(key, { entry, missed: this.#missed });
    this.#characters += lengthOf(key);
  }

  #forgetRarerHalf(): void {
    const bounds = Float64Array.from(this.#held.values(), ({ entry, missed }) => entry.count + missed).sort();
    this.#missed = Math.max(this.#missed, bounds[Math.floor(bounds.length / 2)] as number);
    const before = this.#held;
    this.#held = new Map();
    this.#characters = 0;
    before.forEach((held, key) => {
      if (held.entry.count + held.missed <= this.#missed) return;
      this.#held.set(key, held);
      this.#characters += lengthOf(key);
    });
  }
}

export class ValueCounter {
  readonly #values = new Commonest<{ value: unknown; count: number }>(MAX_VALUES);
  #present = 0;
  #missing = 0;

  add(tally: Tally): void {
    eachCell(tally, (value, count) => {
      if (value === undefined) this.#missing += count;
      else this.#count(value, count);
    });
  }

  result(limit: number): ValueCounts {
    const values = this.#values.entries.sort((a, b) => b.count - a.count).slice(0, limit);
    return {
      values,
      other: values.reduce((rest, { count }) => rest - count, this.#present),
      missing: this.#missing,
      ...(this.#values.hasForgotten && { approximate: true }),
    };
  }

  #count(value: unknown, count: number): void {
    this.#present += count;
    const key = keyOf(value);
    const entry = this.#values.get(key);
    if (entry) entry.count += count;
    else this.#values.add(key, { value, count });
  }
}
