// Runs the files of tests/cases. It needs no test framework, so that every engine can run it.

import { JsonParseStream, Parser, PartialParser, parse, StreamError } from "json-sluice";
import { encode, settle, split, streamOf } from "./streams.js";

function revive(_key, value) {
  if (value?.$json !== undefined) return JSON.parse(value.$json);
  if (value?.$bigint !== undefined) return BigInt(value.$bigint);
  return value?.$number === undefined ? value : Number(value.$number);
}

export function readCases(text) {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line, revive));
}

/** Text that two values share only if they are the same in every way that a program can see, key order included. */
export function fingerprint(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (Array.isArray(value)) return `[${Array.from(value, fingerprint)}]`;
  const prototype = Object.getPrototypeOf(value) === Object.prototype ? "" : "(not plain)";
  return `${prototype}{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${fingerprint(item)}`)}}`;
}

export function assertSame(actual, expected, context = "") {
  const [got, wanted] = [fingerprint(actual), fingerprint(expected)];
  if (got !== wanted) throw new Error(`${context}: expected ${wanted.slice(0, 400)}, got ${got.slice(0, 400)}`);
}

const fieldsOf = (object, like) => Object.fromEntries(Object.keys(like).map((key) => [key, object?.[key]]));

function assertError(error, { says = "", ...fields }, context) {
  if (!(error instanceof StreamError)) throw new Error(`${context}: expected a StreamError, got ${error}`);
  assertSame(fieldsOf(error, fields), fields, context);
  if (!error.message.toLowerCase().includes(says.toLowerCase())) {
    throw new Error(`${context}: "${says}" is not in: ${error.message}`);
  }
}

export function readWithParser(chunks, options) {
  const values = [];
  try {
    const parser = new Parser((value) => values.push(value), options);
    for (const chunk of chunks) parser.push(chunk);
    parser.end();
    return { values };
  } catch (error) {
    return { values, error };
  }
}

export const READERS = {
  Parser: readWithParser,
  parse: (chunks, options) => settle(parse(chunks, options)),
  JsonParseStream: (chunks, options) => settle(streamOf(chunks).pipeThrough(new JsonParseStream(options))),
  "JsonParseStream's iterator": (chunks, options) =>
    settle(streamOf(chunks).pipeThrough(new JsonParseStream(options)).values()),
};

function splitsOf(input) {
  const halves = Array.from({ length: input.length }, (_, at) => [input.slice(0, at), input.slice(at)]);
  return [[input], split(input, 1), ...halves];
}

export async function runParseCase({ name, input, options, values, reported, throws }, read) {
  const bytes = input.hex ? Uint8Array.from(split(input.hex, 2), (pair) => Number.parseInt(pair, 16)) : encode(input);
  for (const chunks of [...splitsOf(bytes), ...(input.hex ? [] : [split(input, 1)])]) {
    const context = `${name}, in chunks of ${chunks.map((chunk) => chunk.length).slice(0, 3)}`;
    const errors = [];
    const outcome = await read(chunks, reported ? { ...options, onError: (error) => errors.push(error) } : options);
    const got = options?.meta
      ? outcome.values.map((item, index) => fieldsOf(item, values[index] ?? {}))
      : outcome.values;
    assertSame(got, values, context);
    assertSame(errors.length, reported?.length ?? 0, `${context}, errors reported`);
    for (const [index, error] of errors.entries()) assertError(error, reported[index], context);
    if (throws) assertError(outcome.error, throws, context);
    else if ("error" in outcome) throw outcome.error;
  }
}

export function runPartialCase({ name, options, steps, throws }) {
  const parser = new PartialParser(options);
  try {
    for (const step of steps) {
      parser.push(step.push);
      assertSame(parser.value, step.value, name);
      if ("openPath" in step) assertSame(parser.openPath, step.openPath, name);
    }
    assertSame(parser.end(), steps.at(-1).value, name);
  } catch (error) {
    if (!throws || !(error instanceof StreamError)) throw error;
    return assertError(error, { code: throws }, name);
  }
  if (throws) throw new Error(`${name}: expected ${throws}`);
}
