// What passes between the pool and its workers, after the first message, which is the compiled core.

import { StreamError } from "../errors.js";
import type { Batch } from "./tasks.js";

export type Request = Batch | { cancel: number };

/** Posting an Error keeps only its message, and Headers cannot be posted at all. */
type PostedStreamError = Omit<StreamError, "headers" | "name" | "toJSON"> & { headers: [string, string][] | undefined };

export type PostedError = { thrown: unknown } | { streamError: PostedStreamError };

export type Reply = { id: number } & ({ outputs: unknown[] } | PostedError);

export function postableError(thrown: unknown): PostedError {
  if (!(thrown instanceof StreamError)) return { thrown };
  // The cause may be anything, such as a trap, which not every browser can post.
  const cause = thrown.cause === undefined ? {} : { cause: String(thrown.cause) };
  return {
    streamError: { ...thrown, ...cause, message: thrown.message, headers: thrown.headers && [...thrown.headers] },
  };
}

export function errorFrom(posted: PostedError): unknown {
  if ("thrown" in posted) return posted.thrown;
  const { code, message, headers, ...details } = posted.streamError;
  return new StreamError(code, message, { ...details, ...(headers && { headers: new Headers(headers) }) });
}
