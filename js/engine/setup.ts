// Writes a plan as a list of doubles, in the order that `src/bindings/setup.rs` reads it.

import {
  BigInts,
  EQUAL,
  FilterKind,
  Format as FormatCode,
  GREATER,
  LESS,
  OperandKind,
  StepKind,
} from "../generated/shared.js";
import type { Filter, Format, Grammar, Operand, Order, Query, RecordsPlan, Step } from "./plan.js";
import type { Core } from "./wasm/core.js";

/**
 * Nested numbers, which are flattened on their way into the core. A plan among them is written only then, so a page
 * whose core is in a worker does not carry the code for it.
 */
export type Setup = number | boolean | undefined | RecordsPlan | readonly Setup[];

export const FORMAT_CODES: Record<Format, FormatCode> = {
  auto: FormatCode.Auto,
  ndjson: FormatCode.Ndjson,
  sse: FormatCode.Sse,
  "json-seq": FormatCode.JsonSeq,
  json: FormatCode.Json,
};

const BIG_INT_CODES = { number: BigInts.Number, bigint: BigInts.BigInt, string: BigInts.String };

const ORDER_BITS: Record<Order, number> = { less: LESS, equal: EQUAL, greater: GREATER };

export const list = (items: readonly Setup[]): Setup => [items.length, items];

export const units = (text: string): Setup => list(text.split("").map((unit) => unit.charCodeAt(0)));

export const bytes = (text: string): Setup => list(Array.from(new TextEncoder().encode(text)));

export function optional<T>(value: T | undefined, write: (value: T) => Setup): Setup {
  return value === undefined ? false : [true, write(value)];
}

function writeStep(step: Step): Setup {
  if (step === null) return StepKind.Any;
  return typeof step === "number" ? [StepKind.Index, step] : [StepKind.Name, units(step)];
}

/** Which way a BigInt went when it was rounded to a double: -1 for down, 1 for up, or 0 if it is exact. */
function roundingOf(operand: number | bigint, double: number): number {
  if (double < operand) return -1;
  return double > operand ? 1 : 0;
}

function writeOperand(operand: Operand): Setup {
  if (operand === null) return OperandKind.Null;
  if (typeof operand === "boolean") return [OperandKind.Boolean, operand];
  if (typeof operand === "string") return [OperandKind.String, units(operand)];
  const double = Number(operand);
  const isWhole = typeof operand === "bigint" || Number.isInteger(operand);
  const digits = isWhole ? `${BigInt(operand)}` : "";
  return [OperandKind.Number, double, roundingOf(operand, double), bytes(digits), bytes(`${operand}`)];
}

function writeFilter(filter: Filter): Setup {
  switch (filter.kind) {
    case "all":
      return [FilterKind.All, list(filter.filters.map(writeFilter))];
    case "not":
      return [FilterKind.Not, writeFilter(filter.filter)];
    case "exists":
      return [FilterKind.Exists, units(filter.field)];
    case "contains":
      return [FilterKind.Contains, units(filter.field), units(filter.text)];
    case "compare": {
      const orders = filter.orders.reduce((bits, order) => bits | ORDER_BITS[order], 0);
      return [FilterKind.Compare, units(filter.field), orders, list(filter.operands.map(writeOperand))];
    }
  }
}

function writeQuery({ path, filter, pick, required, indexingNames = [] }: Query): Setup {
  return [
    optional(path, (steps) => list(steps.map(writeStep))),
    optional(filter, writeFilter),
    optional(pick, (fields) => list(fields.map(units))),
    required,
    list(indexingNames),
  ];
}

/** The core takes every option that is not written as off. */
export function writeGrammar({ bigInts, lenient, maxRecordBytes, maxDepth }: Grammar, skipProse = false): Setup {
  return [BIG_INT_CODES[bigInts], lenient, maxRecordBytes, maxDepth, skipProse];
}

export function writeRecordsPlan(plan: RecordsPlan): Setup {
  return [
    writeGrammar(plan),
    [plan.sniff, plan.errorField],
    [FORMAT_CODES[plan.format], plan.labelledHtml, plan.positions, plan.quoteValues],
    [plan.eventFields, plan.textPayload, plan.requireEnd],
    optional(plan.events, (names) => list(names.map(bytes))),
    optional(plan.endMarker, bytes),
    writeQuery(plan),
    list((plan.namedPaths ?? []).map(writeQuery)),
  ];
}

function flatten(setup: Setup, numbers: number[]): number[] {
  if (typeof setup !== "object") numbers.push(Number(setup ?? false));
  else if ("format" in setup) flatten(writeRecordsPlan(setup), numbers);
  else for (const item of setup) flatten(item, numbers);
  return numbers;
}

/** Leaves a setup in the core, for the next call that reads one. */
export function prepare(core: Core, setup: Setup): void {
  const numbers = flatten(setup, []);
  const address = core.call((exports) => exports.prepare(numbers.length));
  core.doubles.set(numbers, address >>> 3);
}
