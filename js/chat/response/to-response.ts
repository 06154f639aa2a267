import { StreamError } from "../../errors.js";
import { BOOLEAN, checkOptions, FUNCTION, isString, sourceRules } from "../../options/check.js";
import { withHeartbeat } from "../../write/heartbeat.js";
import type { ChatState } from "../types.js";
import { asObject, END_MARKER, type WireObject } from "../wire.js";
import { Outbox } from "./outbox.js";
import { UiEvents } from "./ui-events.js";

export interface ResponseOptions {
  /** Milliseconds of silence before a comment is sent, so that a proxy keeps the connection open. */
  heartbeat?: number | undefined;
  /** Told of a failure. A string that it returns is sent to the client, in place of general words. */
  onError?: ((error: unknown) => unknown) | undefined;
  /**
   * Take parts back with `reset-step`, which `ai` 7 obeys and `ai` 6 refuses. Otherwise they are only marked. Default:
   * whether the states were read from an `ai` backend.
   */
  resetSteps?: boolean | undefined;
}

const GENERAL_WORDS = "The answer failed. Try again.";

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-vercel-ai-ui-message-stream": "v1",
  // Otherwise nginx holds the events back.
  "x-accel-buffering": "no",
};

/** A vendor's other statuses, such as 401, would mislead a client about its own request. */
const BUSY_STATUSES: unknown[] = [429, 503, 529];

/** What a client can back off on, from an error of ours or of a vendor's SDK. */
function backoffOf(error: unknown): { status?: unknown; retryAfter?: number } {
  const { status, headers } = asObject(error);
  if (!BUSY_STATUSES.includes(status)) return {};
  // It is a number of seconds, or a date.
  const header = (headers as Headers | undefined)?.get?.("retry-after") || "";
  const seconds = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return seconds >= 0 ? { status, retryAfter: Math.ceil(seconds) } : { status };
}

/** `useChat` shows only `errorText`, so the words tell of a wait too. */
async function errorEvent(error: unknown, onError: ResponseOptions["onError"]): Promise<WireObject> {
  const said = await onError?.(error);
  const backoff = backoffOf(error);
  const when = backoff.retryAfter === undefined ? "later" : `in ${backoff.retryAfter} s`;
  const words = backoff.status ? `The model is busy (${backoff.status}). Try again ${when}.` : GENERAL_WORDS;
  return { type: "error", errorText: isString(said) && said ? said : words, ...backoff };
}

/**
 * Sends what `readChat` yields on to a browser, in the AI SDK's UI message stream, which `readChat` and Vercel's
 * `useChat` both read. If the client leaves, the states' source is cancelled.
 *
 * @example
 * return toResponse(readChat(fetch(vendorUrl, request)), { onError: console.error });
 */
export function toResponse(states: AsyncIterable<ChatState>, options: ResponseOptions = {}): Response {
  checkOptions(options, { heartbeat: sourceRules().idleTimeout, onError: FUNCTION, resetSteps: BOOLEAN });
  if (!states?.[Symbol.asyncIterator]) throw new TypeError("toResponse takes what readChat returns.");
  const { heartbeat, onError, resetSteps } = options;
  const iterator = states[Symbol.asyncIterator]();
  const outbox = new Outbox(onError);
  const events = new UiEvents(outbox, resetSteps);
  const encoder = new TextEncoder();
  let isCancelled = false;

  /** The next events that there are, and whether they are the last. */
  async function next(): Promise<{ text: string; isLast: boolean }> {
    for (let step = await iterator.next(); !step.done; step = await iterator.next()) {
      events.follow(step.value);
      const text = outbox.take();
      if (text) return { text, isLast: false };
    }
    if (events.finish()) return { text: outbox.take(), isLast: true };
    throw new StreamError("truncated", "The states ended before one was done. Pass on all that readChat yields.");
  }

  async function fail(error: unknown): Promise<{ text: string; isLast: boolean }> {
    if (isCancelled) return { text: "", isLast: true };
    await iterator.return?.();
    outbox.send(await errorEvent(error, onError));
    return { text: outbox.take(), isLast: true };
  }

  const body = new ReadableStream<Uint8Array<ArrayBuffer>>({
    async pull(output) {
      const { text, isLast } = await next().catch(fail);
      if (isCancelled) return;
      output.enqueue(encoder.encode(isLast ? `${text}data: ${END_MARKER}\n\n` : text));
      if (isLast) output.close();
    },
    async cancel() {
      isCancelled = true;
      await iterator.return?.();
    },
  });
  return new Response(heartbeat ? withHeartbeat(body, heartbeat, ":\n\n") : body, { headers: HEADERS });
}
