// This side of the cache of short strings in `src/tape/repeats.rs`.

import { MAX_REPEATS } from "../../generated/shared.js";
import type { RepeatTable } from "./tape.js";

export class Repeats {
  #table: RepeatTable;
  readonly #texts: (string | undefined)[] = new Array(MAX_REPEATS).fill(undefined);

  constructor(table: RepeatTable) {
    this.#table = table;
  }

  /** Forgets every id if this is another table. */
  sync(table: RepeatTable): void {
    if (table !== this.#table) this.#texts.fill(undefined);
    this.#table = table;
  }

  text(id: number): string {
    return this.#texts[id] ?? this.#fetch(id);
  }

  #fetch(id: number): string {
    const text = this.#table.repeat(id);
    this.#texts[id] = text;
    return text;
  }
}
