import type { StreamError } from "../errors.js";
import {
  badOption,
  checkOptions,
  FUNCTION,
  isObject,
  isString,
  parseRules,
  type Rule,
  type Rules,
  STRING,
} from "../options/check.js";
import { planOf } from "../options/plan.js";
import { queriesOf } from "../options/queries.js";
import type { ParseOptions } from "../options/types.js";
import { isUrl } from "../stream/request.js";

type Awaitable<T> = T | PromiseLike<T>;

/** A function is called for each attempt with the last value delivered, if any. It is a cursor to resume from. */
export type StreamUrl<Last = unknown> = string | URL | ((last: Last | undefined) => Awaitable<string | URL>);

/** The `signal` is an option of the stream, since it outlives each request. */
export type RequestSettings = Omit<RequestInit, "signal"> & { duplex?: "half" };

export interface Retry {
  /** Why the last connection ended. */
  error: StreamError;
  /** The failures in a row, from 1. */
  attempt: number;
  /** The milliseconds about to be waited. */
  delay: number;
}

export interface ReconnectOptions {
  /** Retries in a row before the error is thrown. A delivered value resets the count. Default 10. */
  maxRetries?: number | undefined;
  /** The first wait, which doubles with each failure. Default 1,000 ms. An SSE `retry:` replaces it. */
  delay?: number | undefined;
  /** The longest wait, unless the server asks for more. Default 30,000 ms. */
  maxDelay?: number | undefined;
  /** Called before each wait. Throw to give up. */
  onRetry?: ((retry: Retry) => void) | undefined;
}

export interface FetchOptions<T = unknown> extends ParseOptions<T> {
  method?: string | undefined;
  headers?: HeadersInit | undefined;
  body?: BodyInit | null | undefined;
  /** Used instead of the global `fetch`. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
  /** Any other `RequestInit`, or a function that gives one for each attempt. It wins over the options above. */
  request?: RequestSettings | (() => Awaitable<RequestSettings>) | undefined;
  /** SSE: the id to resume from, such as one saved by an earlier visit. */
  lastEventId?: string | undefined;
  /** Off by default: a request is never repeated unasked. */
  reconnect?: boolean | ReconnectOptions | undefined;
}

const DELAY: Rule = [(value) => typeof value === "number" && value >= 0, "a number of milliseconds"];

const reconnectRules = (): Rules<ReconnectOptions> => ({
  maxRetries: [(value) => typeof value === "number" && value >= 0 && !(value % 1), "a whole number or Infinity"],
  delay: DELAY,
  maxDelay: DELAY,
  onRetry: FUNCTION,
});

/** `fetch` would send a plain object as "[object Object]". */
const isBody = (value: unknown): boolean =>
  isString(value) || value === null || (isObject(value) && Object.getPrototypeOf(value) !== Object.prototype);

const fetchRules = (): Rules<FetchOptions> => ({
  ...parseRules(),
  method: STRING,
  headers: [(value) => typeof value === "object" && value !== null, "an object, an array of pairs or a Headers"],
  body: [isBody, "a body that fetch takes, such as JSON.stringify(value)"],
  fetch: FUNCTION,
  request: [(value) => isObject(value) || typeof value === "function", "a RequestInit, or a function that gives one"],
  lastEventId: STRING,
  reconnect: [(value) => typeof value === "boolean" || isObject(value), "true, false or an object"],
});

export function isStreamBody(body: unknown): boolean {
  return isObject(body) && ("getReader" in body || Symbol.asyncIterator in body);
}

export function checkFetchOptions(url: unknown, options: FetchOptions): void {
  if (!isString(url) && typeof url !== "function" && !isUrl(url)) {
    throw new TypeError("The url must be a string, a URL or a function. For a Request, use parse(request).");
  }
  checkOptions(options, fetchRules());
  // This finds a bad `path`, `where` or `pick` now, as `parse` does.
  queriesOf(options);
  planOf(options);
  const { reconnect, request, body } = options;
  if (isObject(reconnect)) checkOptions(reconnect, reconnectRules());
  if (reconnect && (isStreamBody(body) || (typeof request === "object" && isStreamBody(request.body)))) {
    badOption("body", "is a stream, which cannot be sent again. With reconnect, make it in a request function");
  }
}
