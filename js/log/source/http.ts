// A log's requests. They are made and judged by the same functions as those of `fetchStream`, and add what a reader of
// rows needs: a limit on silence, a few quick retries, and errors that name the file but never a secret.

import { StreamError } from "../../errors.js";
import { isTransient, retryDelay, sleep } from "../../fetch/backoff.js";
import { prepareRequest, type Resumption, throwIfInvalid } from "../../fetch/request.js";
import { formatOfContentType } from "../../records/content-type.js";
import { bodyFailure, requestFailure } from "../../stream/network-error.js";
import { readHttpError } from "../../stream/response.js";
import { printableUrl } from "../../stream/secrets.js";
import type { RemoteLogOptions } from "../types.js";

/** A URL, and the settings of each request for it. It is plain data, which a worker can send requests with too. */
export interface Address {
  url: string;
  init: Omit<RequestInit, "headers" | "signal"> & { headers: [string, string][] };
}

export type RequestOption = RemoteLogOptions["request"];

const SILENCE_MILLISECONDS = 30_000;
const MAX_RETRIES = 4;
const FIRST_DELAY_MILLISECONDS = 200;
/** Someone is waiting for rows, so a longer Retry-After is better reported than obeyed. */
const MAX_DELAY_MILLISECONDS = 10_000;
/** A shorter value in a query is no secret, and hiding it would garble other words. */
const MIN_SECRET_CHARACTERS = 8;
/** What object stores and nginx's `secure_link` answer once a signature has expired. */
const EXPIRY_STATUSES = [400, 401, 403, 410];

const SNIFFED_BYTES = 256;

/** A response whose body is still to be read. It must be closed. */
export interface Answer {
  response: Response;
  /** The next bytes of the body, or `undefined` at its end. */
  next(): Promise<Uint8Array | undefined>;
  close(): void;
}

export interface Asking {
  signal: AbortSignal | undefined;
  /** From `start` up to `end`. Without one, the whole file is asked for. */
  range?: { start: number; end: number };
  /** Silence is no failure, as from a live stream, or when a browser makes the request wait for many others. */
  isPatient?: boolean | undefined;
}

export const isEventStream = ({ headers }: Response): boolean =>
  formatOfContentType(headers.get("content-type")) === "sse";

/** `btoa` takes one character for each byte, which is what each escape in a URL stands for. */
function basicCredentials({ username, password }: URL): string {
  const toByte = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return `Basic ${btoa(`${username}:${password}`.replace(/%([\da-f]{2})/gi, toByte))}`;
}

export async function addressOf(
  given: URL,
  request: RequestOption,
  resumption: Resumption = { isSse: false, lastEventId: undefined },
): Promise<Address> {
  const url = new URL(given);
  if (!/^(https?|blob|data):$/.test(url.protocol)) {
    const advice = "Start it with https:// or http://, or pass a file as a Blob";
    throw new TypeError(`A log cannot be fetched from a URL that starts "${url.protocol}". ${advice}.`);
  }
  // It also keeps requests from the cache, which would hide growth. Chromium's makes those for one URL wait in line.
  const { headers, ...init } = await prepareRequest({ request, reconnect: true }, resumption);
  // `fetch` refuses a URL with a password, so it goes where curl would put it.
  if ((url.username || url.password) && !headers.has("authorization")) {
    headers.set("authorization", basicCredentials(url));
  }
  url.username = "";
  url.password = "";
  throwIfInvalid(url.href, { ...init, headers });
  return { url: url.href, init: { ...init, headers: [...headers] } };
}

/** A server may quote the request that it refuses, as S3 quotes a wrong signature. */
function withoutQueryValues(text: string, { search, searchParams }: URL): string {
  const asSent = search.split("&").map((pair) => pair.slice(pair.indexOf("=") + 1));
  const secrets = [...asSent, ...searchParams.values()].filter((value) => value.length >= MIN_SECRET_CHARACTERS);
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "…"), text);
}

async function refusalOf(url: string, response: Response): Promise<StreamError> {
  const parsed = new URL(url);
  const error = await readHttpError(response, printableUrl(url), (text) => withoutQueryValues(text, parsed));
  if (parsed.search && EXPIRY_STATUSES.includes(response.status)) {
    error.message += " If the URL is signed, it may have expired: get a new one.";
  }
  return error;
}

/** A login page, or a site's page for every path, comes with a 200. The Content-Type is too often wrong to go by. */
export function refuseWebPage(url: string, head: Uint8Array): void {
  if (!/^\s*<(!doctype html|html|head)/i.test(new TextDecoder().decode(head.subarray(0, SNIFFED_BYTES)))) return;
  const advice = "Check the URL, and whether it needs a login";
  throw new StreamError("format", `${printableUrl(url)} is an HTML page, not a log. ${advice}.`);
}

/** A range always names its start, and no request is conditional: `bytes=-100` or `If-Range` would cost a CORS preflight. */
export async function send({ url, init }: Address, { signal, range, isPatient }: Asking): Promise<Answer> {
  signal?.throwIfAborted();
  const headers = new Headers(init.headers);
  if (range) headers.set("range", `bytes=${range.start}-${range.end - 1}`);
  const controller = new AbortController();
  const close = (): void => {
    signal?.removeEventListener("abort", close);
    controller.abort();
  };
  signal?.addEventListener("abort", close);

  async function watch<T>(step: Promise<T>, failure: typeof requestFailure): Promise<T> {
    let isSilent = false;
    const giveUp = (): void => {
      isSilent = true;
      close();
    };
    const timer = isPatient ? undefined : setTimeout(giveUp, SILENCE_MILLISECONDS);
    try {
      return await step;
    } catch (thrown) {
      close();
      signal?.throwIfAborted();
      if (!isSilent) throw failure(thrown, `The connection to ${printableUrl(url)}`);
      const problem = `${printableUrl(url)} sent nothing for ${SILENCE_MILLISECONDS / 1000} s`;
      throw new StreamError("timeout", `${problem}. Check the server, and try again.`);
    } finally {
      clearTimeout(timer);
    }
  }

  const response = await watch(fetch(url, { ...init, headers, signal: controller.signal }), requestFailure);
  if (!response.ok && !(range && response.status === 416)) {
    const refusal = await watch(refusalOf(url, response), bodyFailure).finally(close);
    signal?.throwIfAborted();
    throw refusal;
  }
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  const next = async (): Promise<Uint8Array | undefined> => {
    reader ??= response.body?.getReader();
    return reader && (await watch(reader.read(), bodyFailure)).value;
  };
  return { response, next, close };
}

/** Waits before the next attempt, or throws `error` if there is to be none. `failures` is how many came in a row. */
export async function backOff(error: unknown, failures: number, signal: AbortSignal | undefined): Promise<void> {
  if (!isTransient(error) || failures > MAX_RETRIES) throw error;
  const delay = retryDelay(error as StreamError, failures, undefined, { delay: FIRST_DELAY_MILLISECONDS });
  if (delay > MAX_DELAY_MILLISECONDS) throw error;
  await sleep(delay, signal ?? new AbortController().signal);
}

export async function withRetries<T>(attempt: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      await backOff(error, failures, signal);
    }
  }
}

/** The answer as a Response whose body fails with a reason and a next step. */
export function responseOf(url: string, { response, next, close }: Answer): Response {
  // Events may be hours apart.
  if (isEventStream(response)) return response;
  let isFirst = true;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        const chunk = await next();
        if (chunk && isFirst) refuseWebPage(url, chunk);
        isFirst = false;
        if (chunk) return controller.enqueue(chunk);
        controller.close();
        close();
      } catch (error) {
        close();
        throw error;
      }
    },
    cancel: close,
  });
  // Content-Length counts encoded bytes, and across origins a Content-Encoding may be hidden.
  return new Response(body, { headers: response.type === "cors" ? {} : response.headers });
}

/** The whole file, in one request. */
export async function download(url: URL, request: RequestOption, asking: Asking): Promise<Response> {
  const answer = await withRetries(async () => send(await addressOf(url, request), asking), asking.signal);
  return responseOf(url.href, answer);
}
