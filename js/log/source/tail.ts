// A live source across its connections: a stream of lines, Server-Sent Events or a WebSocket.

import type { StreamError } from "../../errors.js";
import { isTransient, retryDelay, sleep } from "../../fetch/backoff.js";
import type { Retry } from "../../fetch/options.js";
import { isResponse } from "../../stream/response.js";
import { messageOf } from "../notes.js";
import { withSignals } from "../signals.js";
import type { LogSource } from "../types.js";
import { isBlob } from "./bytes.js";
import type { Feeder } from "./feeder.js";
import { addressOf, isEventStream, type RequestOption, refuseWebPage, send } from "./http.js";
import { offersRanges } from "./probe.js";
import { extentOf, FIRST_BYTES } from "./remote-file.js";
import { readSocket } from "./socket.js";
import { isUrl, linesOfEvents, openSource } from "./source.js";

/** A server may hold back its headers until its first line, so a silent one is only reported, and not given up. */
const PATIENCE_MILLISECONDS = 5000;
const ACCEPT = "text/event-stream, */*;q=0.9";
const NO_CONTENT = 204;

const NO_RANGES = "The server sent the whole file and does not answer Range requests, so the file cannot be followed.";
const OVER = "The server ended its response, and plain lines give no place to go on from.";

export type TailState = "connecting" | "live" | "reconnecting" | "ended";

export interface TailOptions {
  signal: AbortSignal;
  request: RequestOption;
  onChange(): void;
}

export const isSocket = (source: unknown): boolean => isUrl(source) && source.protocol.startsWith("ws");

export class Tail {
  state: TailState = "connecting";
  /** Why there is no connection at the moment. */
  trouble: string | undefined;
  /** How many connections have opened. */
  connections = 0;
  /** How many of the breaks between them may have lost or repeated lines: all but those that the ids show did not. */
  gaps = 0;
  readonly feeder: Feeder;
  readonly #options: TailOptions;
  #failures = 0;
  #lastEventId = "";
  /** No event has come since the last break. */
  #isResuming = false;

  constructor(feeder: Feeder, options: TailOptions) {
    this.feeder = feeder;
    this.#options = options;
    options.signal.addEventListener("abort", () => feeder.setPaused(false));
  }

  /**
   * Resolves when the source has ended, or at once with "file" if it is a file that may be read by Range. `first` is
   * the answer to a request that has been made already. When it has ended it may be called again, to go on.
   */
  async read(source: LogSource, first?: Response): Promise<"file" | undefined> {
    this.#enter("connecting");
    const patience = setTimeout(() => {
      if (this.state !== "connecting") return;
      this.#enter("connecting", "The server has not answered yet. If it should have, check the address.");
    }, PATIENCE_MILLISECONDS);
    let reason: string | undefined;
    try {
      return await withSignals([this.#options.signal, this.feeder.failed], async (signal) => {
        if (!isUrl(source)) return this.#readOnce(source, signal);
        if (isSocket(source)) return this.#retry(() => this.#readSocket(source, signal), signal);
        const response = first ?? (await this.#retry(() => this.#connect(source, signal), signal));
        if (isEventStream(response)) return this.#readEvents(source, response, signal);
        if (response.status === NO_CONTENT) return undefined;
        if (response.status === 206 || extentOf(response, FIRST_BYTES.end) || offersRanges(response)) return "file";
        await this.#readOnce(response, signal);
        reason = response.headers.has("content-length") ? NO_RANGES : OVER;
        return undefined;
      });
    } finally {
      clearTimeout(patience);
      this.feeder.endLine();
      this.#enter("ended", reason);
    }
  }

  /** It asks for a range, to learn whether the address is a file. A stream ignores that. */
  async #connect(url: URL, signal: AbortSignal): Promise<Response> {
    const address = await addressOf(url, this.#options.request, {
      isSse: false,
      lastEventId: this.#lastEventId || undefined,
    });
    const { headers } = address.init;
    if (!headers.some(([name]) => name === "accept")) headers.push(["accept", ACCEPT]);
    return (await send(address, { signal, range: FIRST_BYTES, isPatient: true })).response;
  }

  async #readOnce(source: Exclude<LogSource, URL>, signal: AbortSignal): Promise<undefined> {
    const { bytes } = await openSource(isBlob(source) ? source.stream() : source, { signal });
    if (!isResponse(source) || source.ok) this.#onOpen();
    return this.#pour(bytes as AsyncIterable<Uint8Array>, signal, isResponse(source) ? source.url : undefined);
  }

  #readSocket(url: URL, signal: AbortSignal): Promise<undefined> {
    const messages = readSocket(url, signal, () => this.#onOpen());
    return this.#pour(messages, signal);
  }

  /** The reconnection is that of `fetchStream`. */
  #readEvents(url: URL, first: Response, signal: AbortSignal): Promise<undefined> {
    let unread: Response | undefined = first;
    const fetch = async (href: string, { headers, signal: stop, ...init }: RequestInit): Promise<Response> => {
      const address = { url: href, init: { ...init, headers: [...new Headers(headers)] } };
      const response = unread ?? (await send(address, { signal: stop ?? signal, isPatient: true })).response;
      unread = undefined;
      if (response.status !== NO_CONTENT) this.#onOpen();
      return response;
    };
    const onRetry = ({ error }: Retry): void => this.#enter("reconnecting", error.message);
    const { request } = this.#options;
    const lastEventId = this.#lastEventId || undefined;
    const options = { signal, request, fetch, lastEventId, reconnect: { maxRetries: Infinity, onRetry } };
    const events = linesOfEvents(url.href, options, (firstId, lastId) => this.#onIds(firstId, lastId));
    return this.#pour(events, signal);
  }

  /** `url` is given if the bytes are a response's own, and so might be a login page. */
  async #pour(chunks: AsyncIterable<Uint8Array>, signal: AbortSignal, url?: string): Promise<undefined> {
    let isFirst = true;
    await this.feeder.pour(chunks, signal, (chunk) => {
      if (isFirst && url !== undefined) refuseWebPage(url, chunk);
      isFirst = false;
      this.#failures = 0;
      this.#options.onChange();
    });
  }

  async #retry<T>(attempt: () => Promise<T>, signal: AbortSignal): Promise<T> {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (signal.aborted || !isTransient(error)) throw error;
        this.#enter("reconnecting", messageOf(error));
        await sleep(retryDelay(error as StreamError, ++this.#failures, undefined, {}), signal);
        signal.throwIfAborted();
      }
    }
  }

  #onOpen(): void {
    this.feeder.endLine();
    if (this.connections++ > 0) {
      if (this.#lastEventId) this.#isResuming = true;
      else this.gaps++;
    }
    this.#enter("live");
  }

  /** A server may send ids and still ignore `Last-Event-ID`. Only ids that count up by one show that it did not. */
  #onIds(first: string, last: string): void {
    const isNext = /^\d+$/.test(this.#lastEventId) && first === `${BigInt(this.#lastEventId) + 1n}`;
    if (this.#isResuming && !isNext) this.gaps++;
    this.#isResuming = false;
    this.#lastEventId = last;
  }

  #enter(state: TailState, trouble?: string): void {
    this.state = state;
    this.trouble = trouble;
    this.#options.onChange();
  }
}
