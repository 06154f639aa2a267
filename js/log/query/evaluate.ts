// The tasks that test a segment's rows. Each test narrows a set of rows, and sees only those that are still in question.

import {
  fieldTimes,
  inherits,
  isBad,
  keepPassing,
  keepWithPattern,
  levelOf,
  type Rows,
  readValues,
  type SegmentText,
} from "../../engine/log.js";
import { goodRowsOf, type Part, readText, rowsOf, type Segment } from "../index/segment.js";
import type { Caveats } from "../notes.js";
import type { Read } from "../source/bytes.js";
import { BELOW_WARN, type Condition, readsBytes } from "./condition.js";
import { candidatesFor, keepMatching, keepWithText } from "./text.js";

export interface Found {
  rows: Rows;
  caveats: Caveats;
}

/** `removed` must be some of `rows`. */
function difference(rows: Rows, removed: Rows): Rows {
  if (removed.length === 0) return rows;
  const rest = new Uint32Array(rows.length - removed.length);
  for (let at = 0, skipped = 0; at < rows.length; at++) {
    if (skipped < removed.length && rows[at] === removed[skipped]) skipped++;
    else rest[at - skipped] = rows[at] as number;
  }
  return rest;
}

class Evaluation {
  readonly caveats: Caveats = {};
  /** Must be set before a condition that reads bytes is tested. */
  text!: SegmentText;
  readonly #segment: Segment;

  constructor(segment: Segment) {
    this.#segment = segment;
  }

  keep(rows: Rows, condition: Condition): Rows {
    if (rows.length === 0) return rows;
    switch (condition.kind) {
      case "all":
        return condition.operands.reduce((left, operand) => this.keep(left, operand), rows);
      case "any":
        return difference(
          rows,
          condition.operands.reduce((left, operand) => this.#drop(left, operand), rows),
        );
      case "not":
        return this.#drop(rows, condition.operand);
      case "source":
        return condition.origins.includes(this.#segment.origin ?? 0) ? rows : new Uint32Array();
      case "bad":
        return this.#segment.badCount > 0 ? rows.filter((row) => isBad(this.#segment, row)) : new Uint32Array();
      case "level":
        return this.#keepLevels(rows, condition);
      case "time":
        return this.#keepTimes(rows, condition);
      case "text":
        return keepWithText(this.text, rows, condition.text, condition.removesColours);
      case "regex":
        return keepMatching(this.text, rows, condition.regex, condition.removesColours);
      case "field":
        return this.#keepPassing(rows, condition);
      case "pattern":
        return this.#keepWithPattern(rows, condition.pattern);
      case "where":
        return this.#keepWhere(rows, condition);
      case "fieldTime": {
        const { field, from, to } = condition;
        const times = fieldTimes(this.text, rows, field);
        return rows.filter((_, at) => (times[at] as number) >= from && (times[at] as number) < to);
      }
    }
  }

  #drop(rows: Rows, condition: Condition): Rows {
    return difference(rows, this.keep(rows, condition));
  }

  #note(caveat: string | undefined, count: number): void {
    if (caveat) this.caveats[caveat] = (this.caveats[caveat] ?? 0) + count;
  }

  // These two loops run over millions of rows on the calling thread, so they call no function that is passed in.

  #keepLevels(rows: Rows, { levels, ifUnreadable, ifLent }: Condition & { kind: "level" }): Rows {
    const segment = this.#segment;
    const lentLevels = ifLent && segment.badCount > 0 ? BELOW_WARN : 0;
    const kept = new Uint32Array(rows.length);
    let count = 0;
    let unreadable = 0;
    let lent = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] as number;
      const level = levelOf(segment, row);
      if (level === 0) unreadable++;
      if (levels & (1 << level)) kept[count++] = row;
      else if (lentLevels & (1 << level) && inherits(segment, row)) lent++;
    }
    this.#note(ifLent, lent);
    this.#note(ifUnreadable, unreadable);
    return kept.subarray(0, count);
  }

  #keepTimes(rows: Rows, { from, to, ifUnreadable }: Condition & { kind: "time" }): Rows {
    const { times } = this.#segment;
    const kept = new Uint32Array(rows.length);
    let count = 0;
    let unreadable = 0;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] as number;
      const time = times[row] as number;
      if (Number.isNaN(time)) unreadable++;
      if (time >= from && time < to) kept[count++] = row;
    }
    this.#note(ifUnreadable, unreadable);
    return kept.subarray(0, count);
  }

  #keepPassing(rows: Rows, { test, needles, ifUnreadable, ifOtherCase }: Condition & { kind: "field" }): Rows {
    const passing = keepPassing(this.text, candidatesFor(this.text, rows, needles), test);
    this.#note(ifUnreadable, passing.unreadable);
    this.#note(ifOtherCase, passing.otherCase);
    return passing.rows;
  }

  #keepWithPattern(rows: Rows, pattern: string): Rows {
    const longestWord = pattern.split(/[ *…]/).reduce((best, word) => (word.length > best.length ? word : best));
    return keepWithPattern(this.text, candidatesFor(this.text, rows, [longestWord]), pattern);
  }

  #keepWhere(rows: Rows, { filter, needle }: Condition & { kind: "where" }): Rows {
    const candidates = goodRowsOf(this.#segment, candidatesFor(this.text, rows, [needle]));
    const kept: number[] = [];
    readValues(this.text, candidates, { filter, pick: [] }, (_, row) => kept.push(row));
    return new Uint32Array(kept);
  }
}

export async function search({ part, condition }: { part: Part; condition: Condition }, read: Read): Promise<Found> {
  const evaluation = new Evaluation(part.segment);
  let rows = rowsOf(part);
  // The tests of the index come first, and may leave little or nothing to read.
  for (const step of condition.kind === "all" ? condition.operands : [condition]) {
    if (rows.length > 0 && readsBytes(step)) evaluation.text ??= await readText(part.segment, rows, read);
    rows = evaluation.keep(rows, step);
  }
  return { rows: rows.slice(), caveats: evaluation.caveats };
}

/** Those of `fields` that some row has. */
export async function findFields({ part, fields }: { part: Part; fields: string[] }, read: Read): Promise<string[]> {
  const rows = rowsOf(part);
  const text = await readText(part.segment, rows, read);
  // The names of an access log's fields are not in its bytes.
  const badRows = part.segment.badCount > 0 ? rows.filter((row) => isBad(part.segment, row)) : new Uint32Array();
  return fields.filter((field) => {
    // Nor are those of a wrapper's members.
    const lastKey = field.startsWith("wrapper") ? "" : field.slice(field.lastIndexOf(".") + 1);
    const test = { field, isLiteral: true, check: { operator: "exists" } } as const;
    return [candidatesFor(text, rows, [lastKey]), badRows].some(
      (some) => keepPassing(text, some, test).rows.length > 0,
    );
  });
}
