// Words for what the core reports: what is wrong, where, and what to do about it.

import {
  copyOf,
  type Fault,
  type Format,
  MAX_BIG_INT_DIGITS,
  MAX_RECORD_BYTES,
  type Position,
  Reason,
} from "./engine/index.js";
import { StreamError, type StreamErrorCode } from "./errors.js";
import { grammarOf } from "./options/grammar.js";
import type { ParseOptions, SchemaIssue } from "./options/types.js";

const RAW_CHARACTERS = 4096;
const EXCERPT_CHARACTERS = 80;

/** The call that met a fault. Advice names only the options that it takes, and that are not on already. */
export interface Call {
  /** The names of the options that the called function takes. */
  takes: readonly string[];
  options: ParseOptions;
  /** The format being read, if records are. */
  format?: Format;
  /** The source is a string that reads as a URL or as the name of a file. */
  isAddress?: boolean | undefined;
}

/** A sentence of advice, or nothing where it does not apply. */
type Advice = string | false | undefined;

const sentences = (...parts: Advice[]): string => parts.filter(Boolean).join(". ");

export function excerpt(text: string): string {
  return JSON.stringify(text.slice(0, EXCERPT_CHARACTERS)) + (text.length > EXCERPT_CHARACTERS ? "…" : "");
}

function turnOn(option: keyof ParseOptions, { takes, options }: Call, advice: string): Advice {
  const isOn = options[option] || (option === "path" && options.paths);
  return takes.includes(option) && !isOn && advice;
}

function useFormat(format: Format, call: Call): Advice {
  return call.takes.includes("format") && call.format !== format && `Use format: "${format}"`;
}

/** A path makes `"auto"` choose `"json"`, in which `onError` can skip nothing. */
function linesAdvice({ format, options }: Call): Advice {
  const isChosenByPath = format === "json" && (options.format ?? "auto") === "auto" && (options.path ?? options.paths);
  const advice = 'If each line is a record, use format: "ndjson", so that onError can skip it';
  return !!isChosenByPath && !!options.onError && advice;
}

/** The likeliest cause of a syntax error, and its cure. */
function syntaxAdvice({ raw, found, isFatal }: Fault, call: Call): string {
  const character = found === undefined ? "" : String.fromCharCode(found);
  const skip = !isFatal && turnOn("onError", call, "onError skips bad records");
  const asJson = useFormat("json", call);
  if (found === 0) return "NUL bytes suggest UTF-16 or binary data: save it as UTF-8";
  if (found === 0xef) return "A byte order mark is allowed only at the start of the input or of an NDJSON line";
  if (!call.options.lenient && /[NI]/.test(character) && /NaN|Infinity|[:,[]\s*-?$/.test(raw)) {
    return sentences("NaN and Infinity are not JSON", turnOn("lenient", call, "lenient: true accepts them"));
  }
  if (character === "'") return "JSON needs double quotes: Python writes it with json.dumps, not print or str";
  // In a document, `raw` stops before the character.
  const isRemark = isFatal && /[/#`]/.test(character) && /(^|[\s,[{])$/.test(raw);
  if (isRemark || /^\s*(\/\/|\/\*|#|```)/.test(raw)) return "JSON has no comments or Markdown fences: remove them";
  if (isFatal) {
    return sentences(
      !linesAdvice(call) && turnOn("lenient", call, "lenient: true accepts trailing commas and stray escapes"),
    );
  }
  if (call.format === "sse") {
    const asText = call.takes.includes("payload") && 'For data that is not JSON, use payload: "text"';
    return sentences(asText, turnOn("events", call, "events keeps only the events that you name"), skip);
  }
  if (found === undefined && /^\s*[[{]/.test(raw)) return sentences("It may be pretty-printed", asJson, skip);
  if (/^\s*([\]}]+,?\s*$|"[^"]*"\s*:)/.test(raw)) return sentences("It looks like pretty-printed JSON", asJson);
  if (character === "," && /[\]}],\s*$/.test(raw)) {
    const items = asJson && turnOn("path", call, `${asJson} and path: "$[*]"`);
    return sentences("It looks like an item of one array", items);
  }
  if (/[[{]/.test(character) && /^\s*[[{].*[\]}]\s*[[{]/.test(raw)) {
    return sentences("It has values with no line between them", asJson);
  }
  return sentences(skip, turnOn("lenient", call, "lenient: true accepts log prefixes and trailing commas"));
}

function describeSyntax(fault: Fault, call: Call): string {
  const { found, foundAt, index } = fault;
  if (found === undefined) return sentences("is not JSON", syntaxAdvice(fault, call));
  const what = found > 0x7e ? "character" : JSON.stringify(String.fromCharCode(found));
  const where = foundAt ? `line ${foundAt.line}, byte ${foundAt.offset}` : `its byte ${index}`;
  return sentences(`is not JSON: unexpected ${what} at ${where}`, syntaxAdvice(fault, call));
}

function describeLack({ lack }: Fault, { options }: Call): string {
  return `lacks the required path "${lack?.name ?? options.path}"`;
}

/** What is wrong with one record, or `undefined` if the fault is the whole stream's. */
function describeRecord(fault: Fault, call: Call): [StreamErrorCode, string] | undefined {
  const { maxRecordBytes, maxDepth } = grammarOf(call.options);
  const takes = (option: keyof ParseOptions): boolean => call.takes.includes(option);
  if (fault.lack) {
    const { keys } = fault.lack;
    const keyless = fault.raw.startsWith("[") ? "It is an array, with no keys" : "It has no keys";
    return ["format", sentences(describeLack(fault, call), keys ? `Its keys are ${keys}` : keyless)];
  }
  switch (fault.reason) {
    case Reason.Syntax:
      return ["syntax", describeSyntax(fault, call)];
    case Reason.OutsideElement:
      return ["syntax", "is outside any json-seq element. Each value needs an RS byte (0x1E) before it"];
    case Reason.Truncated:
      return ["truncated", "is cut off. Check the connection, or whatever wrote it"];
    case Reason.InvalidUtf8:
      return ["encoding", "is not valid UTF-8. Save it as UTF-8, or decode it first with TextDecoderStream"];
    case Reason.TooLong: {
      const raise = takes("maxRecordBytes") && maxRecordBytes < MAX_RECORD_BYTES && "Raise maxRecordBytes";
      const stream = turnOn("path", call, "path can stream its items");
      return ["limit", sentences(`is over ${maxRecordBytes} bytes`, raise, stream)];
    }
    case Reason.TooDeep:
      return ["limit", sentences(`is nested more than ${maxDepth} deep`, takes("maxDepth") && "Raise maxDepth")];
    case Reason.TooManyDigits: {
      const asString = takes("bigInts") && 'Use bigInts: "string"';
      return ["limit", sentences(`has an integer of over ${MAX_BIG_INT_DIGITS} digits`, asString)];
    }
    default:
      return undefined;
  }
}

/** What a body is, when it is not what was asked for. */
function describeBody({ reason }: Fault, call: Call): string {
  switch (reason) {
    case Reason.Html:
      return "is an HTML page. Check the URL, and whether it needs a login";
    case Reason.UnexpectedSse:
      return sentences("is Server-Sent Events", useFormat("sse", call));
    case Reason.UnexpectedJsonSeq:
      return sentences("is a JSON text sequence", useFormat("json-seq", call));
    case Reason.JsonInSse: {
      const asLines = useFormat("ndjson", call);
      return sentences(
        "has bare JSON where SSE was expected: an error from the server",
        asLines && `If not: ${asLines}`,
      );
    }
    default:
      return `is not SSE. Check the URL, and ${call.options.payload === "text" ? "payload" : "the format"}`;
  }
}

const quoteStart = (raw: string): string => raw && ` It starts ${excerpt(raw)}`;

function streamError(fault: Fault, call: Call): StreamError {
  const { reason, found, start, raw } = fault;
  if (reason === Reason.MissingEndMarker) {
    const message = "The stream ended before its end marker. Check the connection, and endMarker.";
    return new StreamError("truncated", message, { ...start, raw });
  }
  if (reason === Reason.Utf16) {
    const label = found === 0xfe ? "utf-16be" : "utf-16le";
    const message = `The stream is UTF-16. Save it as UTF-8, or pipe it through new TextDecoderStream("${label}").`;
    return new StreamError("encoding", message, { ...start, raw });
  }
  const problem =
    reason === Reason.Gzip
      ? 'is gzip. Pipe it through new DecompressionStream("gzip") first.'
      : `${describeBody(fault, call)}.${quoteStart(raw)}`;
  return new StreamError("format", `The stream ${problem}`, { body: raw });
}

/** A line that has not been counted, as in the middle of a remote log, is `NaN`. */
export function recordError(
  code: StreamErrorCode,
  problem: string,
  { line, offset }: Position,
  raw: string,
  more?: object,
): StreamError {
  const isCounted = !Number.isNaN(line);
  const place = isCounted ? `line ${line} (byte ${offset})` : `byte ${offset}`;
  const details = {
    ...(isCounted && { line }),
    offset,
    raw: copyOf(raw, 0, Math.min(raw.length, RAW_CHARACTERS)),
    ...more,
  };
  return new StreamError(code, `The record at ${place} ${problem}.${quoteStart(raw)}`, details);
}

/** Whether this is the error that `required` gives for a body with no document in it. */
export function isEmptyBody(error: unknown): boolean {
  return error instanceof StreamError && error.code === "format" && error.raw === "";
}

function describeFault(fault: Fault, call: Call): StreamError {
  const { start, raw, event, lack } = fault;
  if (lack && raw === "") {
    const message = `The stream is empty: it has no document and no keys, so it ${describeLack(fault, call)}.`;
    return new StreamError("format", `${message} Check the request, and the server.`, { ...start, raw });
  }
  const described = describeRecord(fault, call);
  if (!described) return streamError(fault, call);
  const [code, problem] = described;
  return recordError(code, sentences(problem, linesAdvice(call)), start, raw, event ? { event } : {});
}

export function faultError(fault: Fault, call: Call): StreamError {
  const error = describeFault(fault, call);
  if (!call.isAddress) return error;
  // It is not quoted, since it may hold a password or a signature.
  const message =
    "The source looks like an address, but a string is read as text. To fetch it, pass fetch(url) or a URL.";
  return new StreamError(error.code, message, { ...error });
}

export function describeIssues([issue]: readonly SchemaIssue[]): string {
  const path = issue?.path?.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
  return `does not fit the schema${path ? ` at ${path}` : ""}: ${issue?.message}`;
}
