// The grammar of the query language: `level:error (status>=500 OR "timed out") -healthz /user \d+/i`.
//
// A query is often half typed, so an unclosed quote or bracket ends with the text, and an operator with nothing after it
// is ignored. What a term means is in `meaning.ts`.

import type { Operand } from "../../options/types.js";

export type Operator = "=" | "===" | "!=" | "~" | "<" | "<=" | ">" | ">=";

/** A piece of a term, which quotes make literal. */
export interface Word {
  text: string;
  isQuoted: boolean;
}

export interface FieldTerm {
  kind: "field";
  field: Word;
  operator: Operator;
  value: Word;
  /** The whole term, as it was typed. */
  typed: string;
}

export type Expression =
  | { kind: "all" | "any"; operands: Expression[] }
  | { kind: "not"; operand: Expression }
  | { kind: "text"; word: Word }
  | { kind: "regex"; regex: RegExp }
  | FieldTerm;

const MAX_DEPTH = 64;
const FIELD = String.raw`[\p{L}_@][\p{L}\p{N}_.@$-]*`;
const DOUBLE_QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const END = String.raw`(?=[\s)]|$)`;
const sticky = (source: string): RegExp => new RegExp(source, "uy");

const SPACE = /\s*/y;
const OPEN = /\(/y;
const CLOSE = /\)/y;
const OR = /(OR|\|\|)(?=[\s()]|$)/y;
const AND = /(AND|&&)(?=[\s()]|$)/y;
const NOT = /NOT(?=[\s(]\s*[^\s)])|[-!](?=[^\s)=])/y;
const REGEX = sticky(String.raw`/((?:[^/\\]|\\.)+)/([imsu]*)${END}`);
/** `status:>=500` is how some other log tools write `status>=500`. A colon before `//` is that of a URL. */
const FIELD_AND_OPERATOR = sticky(
  String.raw`(${FIELD}|${DOUBLE_QUOTED})(?::?\s*(!=|[<>]=?|===)|\s*(~)|\s*==?|:(?!//))\s*(?=[^\s)])(?!(?:OR|AND)\s)`,
);
/** Phones type curly quotes. */
const QUOTED = sticky(`(?:${DOUBLE_QUOTED}|"[^"]*"|'[^']*'|[“„][^“”]*[“”])${END}|"[^"]*$`);
/** A time as lists show it, with spaces in it. */
const SPACED_TIME = sticky(
  String.raw`\d{4}[-/]\d\d[-/]\d\d +\d\d?:\d\d[\d:.,]*(?: ?(?:Z|UTC|[+-]\d\d:?\d\d)|[+-]\d\d)?${END}`,
);

/** Text that is not a JSON string, such as "C:\Users", stays as typed. */
function unquote(quoted: string): string {
  try {
    return JSON.parse(quoted);
  } catch {
    return /^"[^"]*$/.test(quoted) ? quoted.slice(1) : quoted.slice(1, -1);
  }
}

/** What comes before a bracket in `status:(500 OR 503)`. */
type Subject = Omit<FieldTerm, "value">;

class QueryReader {
  readonly #text: string;
  #at = 0;
  #depth = 0;
  #brackets = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** Reads up to the bracket that closes the current one, or to the end. */
  readAlternatives(subject?: Subject): Expression {
    const alternatives: Expression[][] = [[]];
    for (this.#take(SPACE); this.#at < this.#text.length; this.#take(SPACE)) {
      if (this.#brackets > 0 && this.#take(CLOSE)) break;
      if (this.#take(OR)) alternatives.push([]);
      else if (!this.#take(AND)) alternatives.at(-1)?.push(this.#readOperand(subject));
    }
    const operands = alternatives
      .filter((terms) => terms.length > 0)
      .map((terms): Expression => ({ kind: "all", operands: terms }));
    // `status!=(200 OR 304)` means neither.
    return { kind: operands.length > 1 && subject?.operator !== "!=" ? "any" : "all", operands };
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #readOperand(subject: Subject | undefined): Expression {
    if (++this.#depth > MAX_DEPTH) {
      throw new SyntaxError(
        `The query nests more than ${MAX_DEPTH} deep. Put text with many brackets or dashes in quotes.`,
      );
    }
    const operand = this.#readNested(subject);
    this.#depth--;
    return operand;
  }

  #readNested(subject: Subject | undefined): Expression {
    if (this.#take(NOT)) {
      this.#take(SPACE);
      return { kind: "not", operand: this.#readOperand(subject) };
    }
    if (this.#take(OPEN)) return this.#readBracket(subject);
    if (!subject) return this.#readTerm();
    const start = this.#at;
    const value = this.#readWord();
    return { ...subject, value, typed: subject.typed + this.#text.slice(start, this.#at) };
  }

  #readBracket(subject: Subject | undefined): Expression {
    this.#brackets++;
    const inner = this.readAlternatives(subject);
    this.#brackets--;
    return inner;
  }

  #readTerm(): Expression {
    const start = this.#at;
    const [, pattern, flags] = this.#take(REGEX) ?? [];
    if (pattern) return { kind: "regex", regex: new RegExp(pattern, flags) };
    const [typed = "", name, comparison, tilde] = this.#take(FIELD_AND_OPERATOR) ?? [];
    if (!name) return { kind: "text", word: this.#readWord() };
    const isQuoted = name.startsWith('"');
    const field = { text: isQuoted ? unquote(name) : name, isQuoted };
    const subject: Subject = { kind: "field", field, operator: (comparison ?? tilde ?? "=") as Operator, typed };
    if (this.#take(OPEN)) return this.#readBracket(subject);
    const value = this.#readWord();
    return { ...subject, value, typed: this.#text.slice(start, this.#at) };
  }

  /** A bracket belongs to the word if the word opens it, as in `handle(req)`, or if it has nothing else to close. */
  #readWord(): Word {
    const [quoted] = this.#take(QUOTED) ?? [];
    if (quoted) return { text: unquote(quoted), isQuoted: true };
    const start = this.#at;
    this.#take(SPACED_TIME);
    for (let opened = 0; /\S/.test(this.#text.charAt(this.#at)); this.#at++) {
      if (this.#text[this.#at] === "(") opened++;
      if (this.#text[this.#at] === ")" && --opened < 0 && this.#brackets > 0) break;
    }
    return { text: this.#text.slice(start, this.#at), isQuoted: false };
  }
}

/** Throws a SyntaxError for a regular expression that is not one. */
export const parseQuery = (text: string): Expression => new QueryReader(text).readAlternatives();

/** These name no field unless they are in quotes. */
const RESERVED = ["@source", "@pattern"];

/**
 * The term of a `query` that keeps the rows in which `field` is `value`. If it is `exact`, it tells 200 from "200" and
 * from [200], as `countBy` does.
 */
export function termFor(
  field: string,
  value: Operand,
  { exact = false }: { exact?: boolean | undefined } = {},
): string {
  const isPlain = new RegExp(`^${FIELD}$`, "u").test(field) && !(exact && RESERVED.includes(field));
  const written = typeof value === "string" ? JSON.stringify(value) : value;
  return `${isPlain ? field : JSON.stringify(field)}${exact ? "===" : ":"}${written}`;
}
