// Every kind of source as the one kind that a log reads: a Blob, or chunks of bytes that come in turn.

import { logEngine } from "../../engine/log.js";
import { fetchWith } from "../../fetch/fetch-with.js";
import type { FetchOptions } from "../../fetch/options.js";
import type { Meta } from "../../options/types.js";
import { type Chunks, openChunks } from "../../stream/chunks.js";
import { bodyFailure, fileFailure } from "../../stream/network-error.js";
import { isResponse, readHttpError } from "../../stream/response.js";
import { GZIP_MARK_BYTES, isGzip } from "../index/reading.js";
import type { LogSource } from "../types.js";
import { isBlob, readBytes } from "./bytes.js";
import { download, isEventStream, type RequestOption } from "./http.js";

export interface Source {
  bytes: Blob | AsyncIterable<Uint8Array>;
  /** How many bytes there will be, or 0 while that is not known. */
  size: number;
}

// Sources are known by their members, since they may come from another realm.
const hasMethod = (data: unknown, name: PropertyKey): boolean => typeof Object(data)[name] === "function";
const isStream = (data: unknown): data is ReadableStream => hasMethod(data, "getReader");
export const isUrl = (data: unknown): data is URL => Object.prototype.toString.call(data) === "[object URL]";
export const isSource = (data: unknown): data is LogSource =>
  isBlob(data) || isStream(data) || isResponse(data) || isUrl(data) || hasMethod(data, Symbol.asyncIterator);

/** A file's name, or the last part of an address. The query is left out, since it may hold a signature. */
export function nameOf(source: LogSource, index: number): string {
  const { name, path } = source as { name?: unknown; path?: unknown };
  // A Node.js stream of a file has its path.
  for (const given of [name, path]) if (typeof given === "string" && given) return given;
  const url = isResponse(source) && source.url ? new URL(source.url) : source;
  if (!isUrl(url) || !url.host) return index === 0 ? "log" : `log ${index + 1}`;
  const last = url.pathname.split("/").findLast(Boolean) ?? url.host;
  try {
    return decodeURIComponent(last);
  } catch {
    return last;
  }
}

/** An abort cancels the source, even while a read waits. `failure` words what the source throws. */
async function* chunksOf(
  chunks: Chunks<Uint8Array>,
  signal: AbortSignal,
  failure = (thrown: unknown): unknown => thrown,
): AsyncGenerator<Uint8Array> {
  let read: { resolve(result: { chunk: Uint8Array } | undefined): void; reject(error: unknown): void } | undefined;
  const source = openChunks(chunks, {
    give: (chunk) => read?.resolve({ chunk }),
    end: () => read?.resolve(undefined),
    fail: (thrown) => read?.reject(failure(thrown)),
  });
  const abort = (): void => read?.reject(signal.reason);
  signal.addEventListener("abort", abort);
  try {
    for (;;) {
      signal.throwIfAborted();
      const result = await new Promise<{ chunk: Uint8Array } | undefined>((resolve, reject) => {
        read = { resolve, reject };
        source.request();
      });
      if (!result) return;
      yield result.chunk;
    }
  } finally {
    signal.removeEventListener("abort", abort);
    source.cancel(signal.reason);
  }
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Each event or message is whole lines. One that is an indented JSON value becomes one line, and so one row. */
export function linesOfMessages(messages: readonly string[]): Uint8Array {
  const lines = messages.map((message) => {
    const text = message.replace(/\r?\n$/, "");
    return `${text.includes("\n") && isJson(text) ? text.replace(/[\r\n]+/g, " ") : text}\n`;
  });
  return new TextEncoder().encode(lines.join(""));
}

/** The data of each Server-Sent Event as a line, whatever the event's name. `onIds` is told of each batch of them. */
export async function* linesOfEvents(
  url: string,
  options: FetchOptions,
  onIds?: (first: string, last: string) => void,
): AsyncGenerator<Uint8Array> {
  const batches = fetchWith(logEngine, url, { ...options, format: "sse", payload: "text", meta: true, batch: true });
  for await (const events of batches as AsyncIterable<Meta<string>[]>) {
    onIds?.(events[0]?.id ?? "", events.at(-1)?.id ?? "");
    yield linesOfMessages(events.map(({ value }) => value));
  }
}

/** Plain lines are often labelled as events too, since proxies do not hold back a response of that type. */
async function startsAsEvents(body: ReadableStream<Uint8Array>, signal: AbortSignal): Promise<boolean> {
  const decoder = new TextDecoder();
  let head = "";
  for await (const chunk of chunksOf(body, signal)) {
    head = (head + decoder.decode(chunk, { stream: true })).trimStart();
    if (head.length >= "retry:".length || head.includes("\n")) break;
  }
  return /^(data|id|event|retry)?([:\r\n]|$)/.test(head);
}

async function* bodyOf(response: Response, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  if (!response.ok) throw await readHttpError(response);
  if (response.bodyUsed) throw new TypeError("The Response's body has been read already. Give the log a fresh one.");
  if (!response.body || !isEventStream(response)) return yield* chunksOf(response.body ?? [], signal, bodyFailure);
  const [copy, body] = response.body.tee();
  // A failure is met again in `body`.
  const hasEvents = await startsAsEvents(copy, signal).catch(() => false);
  const fetch = async (): Promise<Response> => new Response(body, { headers: response.headers });
  yield* hasEvents ? linesOfEvents(response.url, { signal, fetch }) : chunksOf(body, signal, bodyFailure);
}

/** The length of an encoded body is not that of the bytes which come out of it. */
const sizeOfBody = ({ headers }: Response): number =>
  headers.has("content-encoding") ? 0 : Number(headers.get("content-length")) || 0;

export interface Opening {
  /** Aborting stops the reading. */
  signal: AbortSignal;
  request?: RequestOption;
  /** As in `send`. */
  isPatient?: boolean;
}

export async function openSource(given: LogSource, { signal, request, isPatient }: Opening): Promise<Source> {
  if (isUrl(given)) return openSource(await download(given, request, { signal, isPatient }), { signal });
  if (isResponse(given)) return { bytes: bodyOf(given, signal), size: sizeOfBody(given) };
  if (isStream(given)) return { bytes: chunksOf(given, signal, bodyFailure), size: 0 };
  if (!isBlob(given)) return { bytes: chunksOf(given, signal), size: 0 };
  // Any other Blob is read where it lies, and by many workers at once.
  const isPacked = isGzip(await readBytes(given, 0, GZIP_MARK_BYTES));
  return { bytes: isPacked ? chunksOf(given.stream(), signal, fileFailure) : given, size: given.size };
}
