// The test of a field's value, by how the term's value reads: as a level, a time, a number, a pattern or plain text.

import { type FieldTest, levelNumberOf } from "../../engine/log.js";
import { zoneOf } from "../time.js";
import { type Layout, LEVELS } from "../types.js";
import { all, any, type Condition } from "./condition.js";
import { rangeOf, readPeriod } from "./period.js";
import type { FieldTerm } from "./syntax.js";

/** How many characters of a term a note quotes. */
const MAX_QUOTED = 100;
/** Each needle takes a pass over the rows, and more of them would take longer than the test itself. */
const MAX_NEEDLES = 4;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
const DURATION = /^-?(\d+(\.\d+)?([nuµμm]?s|min|m|h))+$/;
const LEVEL_FIELD = /level|severity|lvl|^priority$|^@l$/i;

/** `.5`, `+5` and `1,000` as JSON writes them. */
export function asJsonNumber(text: string): string | undefined {
  const hasThousands = /^\d{1,3}(,\d{3})+$/.test(text);
  const plain = hasThousands ? text.replaceAll(",", "") : text.replace(/^\+/, "").replace(/^-?(?=\.)/, "$&0");
  return NUMBER.test(plain) ? plain : undefined;
}

/** A bit for each level that stands to those named, with commas between, as the operator says. */
export function levelsOf(operator: string, names: string): number | undefined {
  const named = names.split(",").map(levelNumberOf);
  if (named.includes(0)) return undefined;
  const passes = (level: number, other: number): boolean =>
    level === other ? operator.endsWith("=") : operator.startsWith(level > other ? ">" : "<");
  return LEVELS.reduce((bits, _, at) => (named.some((other) => passes(at + 1, other)) ? bits | (2 << at) : bits), 0);
}

/** A number can be written in many ways, so it is no needle. */
const needlesFor = (operands: string[]): string[] =>
  operands.length > MAX_NEEDLES || operands.some((operand) => NUMBER.test(operand)) ? [""] : operands;

/** The ends of `500..599` or `5xx`. */
function rangeIn(text: string): (string | undefined)[] {
  if (/^[1-5]xx$/i.test(text)) return [`${text[0]}00`, `${text[0]}99`];
  const ends = text.split("..");
  return ends.length === 2 ? ends.map(asJsonNumber) : [];
}

/** For any operator but `!=`. `isLiteral` is as in `FieldTest`. What is doubtful about the term is added to `notes`. */
export function testOfValue(
  term: FieldTerm,
  isLiteral: boolean,
  layout: Layout | undefined,
  notes: Set<string>,
): Condition {
  const { operator } = term;
  const typed = term.typed.length > MAX_QUOTED ? `${term.typed.slice(0, MAX_QUOTED)}…` : term.typed;
  const field = term.field.text;
  const { text, isQuoted } = term.value;
  /** `kind` is what the field must be for the check to work. */
  const test = (check: FieldTest["check"], kind: string, needles = [""]): Condition => ({
    kind: "field",
    test: { field, isLiteral, check },
    needles,
    ifUnreadable: `${field} is not ${kind}, so ${typed} does not keep them`,
    ifOtherCase: `${field} differs only in letter case, so ${typed} does not keep them`,
  });
  const equality = `${isQuoted ? "quoted " : ""}${operator === "===" ? "===" : "="}` as const;
  const equals = (operands: string[]): Condition =>
    test({ operator: equality, operands }, "a single value", needlesFor(operands));

  if (operator === "~") return test({ operator: "glob", parts: ["", text, ""] }, "text", [text]);
  if (operator === "===" || (operator === "=" && isQuoted)) return equals([text]);

  const number = asJsonNumber(text);
  const levels = !number && (LEVEL_FIELD.test(field) || field === layout?.level) && levelsOf(operator, text);
  if (typeof levels === "number") return test({ operator: "levels", levels }, "a level");

  const zone = zoneOf(layout?.timeZone);
  const period = readPeriod(text, zone);
  if (period) {
    const { from, to } = rangeOf(operator, period);
    const [localFrom, localTo] = [zone?.toLocal(from) ?? from, zone?.toLocal(to) ?? to];
    return test({ operator: "times", from, to, localFrom, localTo }, "a time");
  }

  if (operator !== "=" && operator !== "!=") {
    const isAmount = number !== undefined || DURATION.test(text);
    if (!isAmount) notes.add(`${text} is not a number or a time, so ${typed} compares text in alphabetical order.`);
    return test({ operator, operands: [number ?? text] }, isAmount ? "a number" : "text");
  }

  if (text === "*") return test({ operator: "exists" }, "there");
  if (text.includes("*")) return test({ operator: "glob", parts: text.split("*") }, "text");
  if (/^[[{]/.test(text)) notes.add(`${typed} is tested as it is typed. For a range, write ${field}:100..200.`);
  const [low, high] = rangeIn(text);
  if (low && high) {
    const atLeast = test({ operator: ">=", operands: [low] }, "a number");
    return any([equals([text]), all([atLeast, test({ operator: "<=", operands: [high] }, "a number")])]);
  }
  const choices = text.includes(",") ? text.split(",").filter(Boolean) : [number ?? text];
  return equals([...new Set([text, ...choices])]);
}
