import { toBytes } from "../chunk.js";
import { type Fault, type Format, type Located, RecordReader, type RecordsPlan } from "../engine/index.js";
import { standardEngine } from "../engine/standard.js";
import { faultError } from "../messages.js";
import { parsePath } from "../options/path.js";
import { planOf } from "../options/plan.js";
import type { Chunk, ParseOptions } from "../options/types.js";
import { formatOfContentType, isHtml } from "../records/content-type.js";
import { type Label, progress } from "../stream/stage.js";
import type { EventFolder } from "./folder.js";
import { chatRules } from "./options.js";
import { providerError } from "./provider-error.js";
import { KEEP_ALIVE } from "./wire.js";

/** Turns chunks into events, and gives them to a folder. */
export interface Body {
  label: Label;
  readonly isFinished: boolean;
  feed(chunk: Chunk): void;
  end(): void;
  /** Folds in a slice of the input, and tells whether there may be more. */
  step(): boolean;
  close(): void;
}

/** White space, and the bytes of a byte order mark. */
const BLANK_BYTES = [0x09, 0x0a, 0x0d, 0x20, 0xef, 0xbb, 0xbf];
/** A proxy may send white space for as long as it waits. Past this much, the Content-Type decides the format. */
const MAX_BLANK_BYTES = 4096;

function firstCharacter(chunk: string | Uint8Array): string | undefined {
  if (typeof chunk === "string") return /\S/.exec(chunk)?.[0];
  const byte = chunk.find((candidate) => !BLANK_BYTES.includes(candidate));
  return byte === undefined ? undefined : String.fromCharCode(byte);
}

/**
 * How to read a body. Its first character outranks its Content-Type: `[` opens an array of events, and `{` is JSON even
 * under the label of an event stream.
 */
function planFor(options: ParseOptions, label: Label, first: string | undefined): RecordsPlan {
  const { format = "auto", events, onError } = options;
  const isArray = first === "[" && (format === "auto" || format === "json");
  const contentType = isArray || first === "{" ? undefined : label.contentType;
  const plan = planOf({
    ...options,
    format: format === "auto" ? formatOfContentType(contentType) : format,
    // An agent may print anything before its first event.
    sniff: !(format === "ndjson" && onError),
    meta: true,
    // A failure must not be filtered out.
    events: events && [...events, "error"],
  });
  return {
    ...plan,
    path: isArray ? parsePath("$[*]") : undefined,
    errorField: true,
    labelledHtml: isHtml(contentType),
  };
}

/** A body of JSON events. It reads the engine's faults itself, since to a chat some of them are no error. */
export class JsonBody implements Body {
  label: Label = {};
  readonly #folder: EventFolder;
  readonly #options: ParseOptions;
  /** It is made once the first character has come. */
  #reader: RecordReader | undefined;
  /** What came before that character. It counts in the positions of errors. */
  readonly #blanks: Chunk[] = [];
  #blankBytes = 0;
  /** The name of the last SSE event that had a value. */
  #lastName: string | undefined;

  constructor(folder: EventFolder, options: ParseOptions) {
    this.#folder = folder;
    this.#options = { ...options };
  }

  get isFinished(): boolean {
    return this.#reader?.isOver ?? false;
  }

  feed(chunk: Chunk): void {
    if (!this.#reader) {
      const start = typeof chunk === "string" ? chunk : toBytes(chunk);
      const first = firstCharacter(start);
      this.#blankBytes += start.length;
      if (!first && this.#blankBytes <= MAX_BLANK_BYTES) {
        if (start.length > 0) this.#blanks.push(typeof start === "string" ? start : new Uint8Array(start));
        return;
      }
      this.#reader = this.#open(first);
    }
    this.#reader.feed(chunk);
  }

  end(): void {
    this.#reader ??= this.#open(undefined);
    this.#reader.end();
  }

  step(): boolean {
    const reader = this.#reader;
    const folder = this.#folder;
    if (!reader?.step()) return false;
    for (const outcome of reader.take()) {
      if (Array.isArray(outcome)) this.#readEvents(outcome as Located[]);
      else this.#readFault(outcome, reader.format);
    }
    if (reader.hasSeenEndMarker) folder.endMarker();
    // An event with empty data gives no value. If it is the last, it may be the ending.
    if (reader.isOver && reader.eventName !== this.#lastName) folder.endsWith("", reader.eventName);
    this.#options.onProgress?.(progress(reader.bytes, folder.eventCount, this.label.total));
    return reader.hasInput;
  }

  close(): void {
    this.#reader?.close();
  }

  #open(first: string | undefined): RecordReader {
    const reader = new RecordReader(standardEngine, planFor(this.#options, this.label, first));
    for (const blank of this.#blanks.splice(0)) {
      reader.feed(blank);
      while (reader.step());
    }
    return reader;
  }

  #readEvents(events: Located[]): void {
    for (const { value, event } of events) {
      this.#lastName = event;
      this.#folder.read(value, event);
    }
  }

  /** An SSE event's data need not be JSON if it is a keep-alive, a failure or the ending. */
  #readFault(fault: Fault, format: Format): void {
    const { raw, event, isFatal } = fault;
    const options = this.#options;
    if (event && (raw.startsWith(":") || KEEP_ALIVE.test(event) || KEEP_ALIVE.test(raw))) return;
    if (event === "error") throw providerError(raw);
    if (event && this.#folder.endsWith(raw, event)) return;
    const error = faultError(fault, {
      takes: Object.keys(chatRules()),
      options,
      format,
      isAddress: this.label.isAddress,
    });
    if (isFatal || !options.onError) throw error;
    options.onError(error);
  }
}
