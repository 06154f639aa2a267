// What the terms of a query mean for one log. Where a term may not do what was meant, it gets a note.

import type { Reading } from "../index/reading.js";
import { listNames } from "../notes.js";
import { distinctNames } from "../shared.js";
import { type Zone, zoneOf } from "../time.js";
import { LEVELS } from "../types.js";
import { all, any, BELOW_WARN, type Condition, not } from "./condition.js";
import { asJsonNumber, levelsOf, testOfValue } from "./field-value.js";
import { rangeOf, readEpoch, readPeriod } from "./period.js";
import type { Expression, FieldTerm, Word } from "./syntax.js";

/** What is known of the log. */
export interface Known {
  reading: Reading;
  /** The file name of each source. */
  names: readonly string[];
  /** The fields that some row is known to have. */
  seen: ReadonlySet<string>;
  /** The log's first time, which gives its date to a clock that has none. */
  firstTime: number | undefined;
}

const ANY_LEVEL = 2 ** (LEVELS.length + 1) - 2;

/** A crash of an unknown form looks like any other text, and takes the level of the ordinary record before it. */
function caveatOnLent(levels: number, typed: string): string | undefined {
  const seeksTrouble = (levels & BELOW_WARN) === 0;
  const caveat = `text with no level of its own takes that of the row before, so ${typed} does not keep them`;
  return seeksTrouble ? caveat : undefined;
}

/** The term that `!=` is the opposite of. Notes quote it, since what they say is not true of the one that was typed. */
const asEquality = (term: FieldTerm): FieldTerm => ({ ...term, operator: "=", typed: term.typed.replace("!=", ":") });

/** The sources that a value names: with or without their folders, or with the number that tells two of a name apart. */
function sourcesNamed({ text, isQuoted }: Word, isFragment: boolean, names: readonly string[]): number[] {
  const originsOf = (candidates: readonly string[], isNamed: (name: string) => boolean): number[] =>
    candidates.flatMap((name, origin) => (isNamed(name) ? origin : []));
  if (isFragment) return originsOf(names, (name) => name.includes(text));
  const exact = originsOf(distinctNames(names), (name) => name === text);
  if (exact.length > 0) return exact;
  const choices = isQuoted ? [[text]] : text.split(",").map((choice) => choice.split("*"));
  const fits = (name: string): boolean => choices.some((parts) => fitsPattern(name, parts));
  return originsOf(names, (name) => fits(name) || fits(name.replace(/.*[/\\]/, "")));
}

/** Whether `text` is `parts` with anything between them. */
function fitsPattern(text: string, [first = "", ...rest]: readonly string[]): boolean {
  const last = rest.pop();
  if (last === undefined || !text.startsWith(first)) return text === first;
  let at = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.slice(at).endsWith(last);
}

export class Meaning {
  readonly condition: Condition;
  readonly notes = new Set<string>();
  /** The fields that the query names and no row is known to have. Their terms are searched as text. */
  readonly unseenFields = new Set<string>();
  readonly #known: Known;
  readonly #zone: Zone | undefined;

  constructor(expression: Expression, known: Known) {
    this.#known = known;
    this.#zone = zoneOf(known.reading.layout?.timeZone);
    this.condition = this.#of(expression);
  }

  #of(expression: Expression): Condition {
    switch (expression.kind) {
      case "all":
        return all(expression.operands.map((operand) => this.#of(operand)));
      case "any":
        return any(expression.operands.map((operand) => this.#of(operand)));
      case "not":
        return not(this.#of(expression.operand));
      case "regex":
        return { ...expression, removesColours: true };
      case "text":
        return this.#ofText(expression.word);
      case "field":
        return (
          this.#ofSource(expression) ??
          this.#ofPattern(expression) ??
          this.#ofRowField(expression) ??
          this.#ofRecordField(expression)
        );
    }
  }

  #ofText({ text, isQuoted }: Word): Condition {
    if (!isQuoted && /^(or|and|not)$/i.test(text)) {
      this.notes.add(`"${text}" is searched as text. To join terms, write ${text.toUpperCase()} before the next one.`);
    } else if (!isQuoted && /\w\*|\*\w|^\*$/.test(text)) {
      this.notes.add(`The * in ${text} is searched as it is. For a pattern, write a /regular expression/.`);
    }
    return { kind: "text", text, removesColours: true };
  }

  /** If no source has the name, `@source` may still be a field, as it was in Logstash's first format. */
  #ofSource({ field, operator, value }: FieldTerm): Condition | undefined {
    if (field.text !== "@source" || field.isQuoted) return undefined;
    const origins = sourcesNamed(value, operator === "~", this.#known.names);
    if (origins.length === 0 && this.#known.seen.has(field.text)) return undefined;
    if (origins.length === 0) {
      this.unseenFields.add(field.text);
      this.notes.add(`No source is named ${value.text}. The log has ${listNames(distinctNames(this.#known.names))}.`);
    }
    return operator === "!=" ? not({ kind: "source", origins }) : { kind: "source", origins };
  }

  #ofPattern({ field, operator, value }: FieldTerm): Condition | undefined {
    if (field.text !== "@pattern" || field.isQuoted) return undefined;
    if (!this.#known.reading.layout)
      this.notes.add("@pattern keeps no row, since the log was opened without a layout.");
    const condition = { kind: "pattern", pattern: value.text } as const;
    return operator === "!=" ? not(condition) : condition;
  }

  /** Under a layout, `level`, `time` and `message` are the row's, whichever field each came from. */
  #ofRowField(term: FieldTerm): Condition | undefined {
    const { field, operator, value, typed } = term;
    if (!this.#known.reading.layout || field.isQuoted || !["level", "time", "message"].includes(field.text)) return;
    if (operator === "!=") return not(this.#of(asEquality(term)));
    // This operator finds what `countBy` has counted, and that takes `time` for a field.
    if (operator === "===") {
      return field.text === "level" ? this.#of({ ...term, operator: "=" }) : this.#ofValue(term, false);
    }
    if (field.text === "message") return any([this.#ofValue(term, false), this.#ofValue(term, true)]);
    const isAny = value.text === "*" && operator === "=";
    const ifUnreadable = `no ${field.text} could be read, so ${typed} does not keep them`;
    if (field.text === "level") {
      if (isAny) return { kind: "level", levels: ANY_LEVEL };
      const levels = levelsOf(operator === "~" ? "=" : operator, value.text);
      if (levels !== undefined) return { kind: "level", levels, ifUnreadable, ifLent: caveatOnLent(levels, typed) };
      this.notes.add(
        `"${value.text}" is not a level, so only a field named level is tested. Use ${LEVELS.join(", ")}.`,
      );
    } else {
      if (isAny) return { kind: "time", from: -Infinity, to: Infinity };
      const period = readPeriod(value.text, this.#zone, this.#known.firstTime) ?? readEpoch(value.text);
      if (period && !readPeriod(value.text, this.#zone) && !readEpoch(value.text)) {
        this.notes.add(`${typed} has no date, so it is taken to be on the day of the log's first row.`);
      }
      if (period) return { kind: "time", ...rangeOf(operator, period), ifUnreadable };
      this.notes.add(`"${value.text}" could not be read as a time. Write it as 2026-05-01 22:03:00.`);
      // Compared as text, every time would be before "yesterday".
      if (/[<>]/.test(operator) && !asJsonNumber(value.text)) return any([]);
    }
    return this.#ofValue(term, true);
  }

  #ofRecordField(term: FieldTerm): Condition {
    const { field, operator, typed } = term;
    const asText: Condition = { kind: "text", text: typed, removesColours: true };
    if (!this.#known.seen.has(field.text)) {
      this.unseenFields.add(field.text);
      const advice = field.text === "source" ? ` For the rows of one file, write @${typed}.` : "";
      this.notes.add(`No row has a field named ${field.text}, so ${typed} is searched as text.${advice}`);
      return asText;
    }
    if (operator === "!=") {
      const hasField = this.#ofValue({ ...term, operator: "=", value: { text: "*", isQuoted: false } }, true);
      return all([any([not({ kind: "bad" }), hasField]), not(this.#ofValue(asEquality(term), true))]);
    }
    // `error: disk full` may be a field and its value, or the start of a sentence.
    return /^\S+:\s/.test(typed) ? any([this.#ofValue(term, true), asText]) : this.#ofValue(term, true);
  }

  #ofValue(term: FieldTerm, isLiteral: boolean): Condition {
    return testOfValue(term, isLiteral, this.#known.reading.layout, this.notes);
  }
}
