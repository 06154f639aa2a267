// A Response as a source: its status, its headers and its failures.

import { toBytes } from "../chunk.js";
import type { StreamError } from "../errors.js";
import type { Chunk } from "../options/types.js";
import { type ChunkReceiver, ignore, openChunks, wrappingFailures } from "./chunks.js";
import { httpError } from "./http-error.js";
import { lending } from "./lending.js";
import { bodyFailure, requestFailure } from "./network-error.js";
import type { OpenSource, Receiver } from "./pump.js";

const MAX_ERROR_BODY_BYTES = 64 * 1024;

export function isResponse(source: unknown): source is Response {
  return typeof (source as Response | undefined)?.headers?.get === "function" && "status" in (source as Response);
}

/** Content-Length counts encoded bytes, and across origins a Content-Encoding is hidden. */
function decodedLength({ headers, type }: Response): number | undefined {
  const length = headers.get("content-length") ?? "";
  return /^\d+$/.test(length) && !headers.get("content-encoding") && type !== "cors" ? Number(length) : undefined;
}

/** Reads the start of a failed response's body. However that ends, the failure is the status. */
function openFailure(
  response: Response,
  receiver: ChunkReceiver,
  subject?: string,
  redact = (text: string) => text,
): OpenSource {
  const start = new Uint8Array(MAX_ERROR_BODY_BYTES);
  let length = 0;
  const knownFailure = (): StreamError =>
    httpError(response, redact(new TextDecoder().decode(start.subarray(0, length))), subject);
  const fail = (): void => receiver.fail(knownFailure());
  const chunk = (part: Chunk): void => {
    const bytes = typeof part === "string" ? new TextEncoder().encode(part) : toBytes(part);
    const kept = bytes.subarray(0, start.length - length);
    start.set(kept, length);
    length += kept.length;
    if (length < start.length) body.request();
    else fail();
  };
  const isReadable = response.body && !response.bodyUsed && !response.body.locked;
  const body = openChunks(isReadable ? response.body : [], { give: chunk, end: fail, fail });
  return { ...body, knownFailure };
}

/**
 * The `http` error of a failed response, once the start of its body has come. `subject` is as in `httpError`, and
 * `redact` takes secrets out of the body's text.
 */
export function readHttpError(
  response: Response,
  subject?: string,
  redact?: (text: string) => string,
): Promise<StreamError> {
  return new Promise((resolve) => {
    const fail = (error: unknown): void => {
      body.cancel(error);
      resolve(error as StreamError);
    };
    const body = openFailure(response, { give: ignore, end: ignore, fail }, subject, redact);
    body.request();
  });
}

function openBody(response: Response, receiver: Receiver<Chunk>): OpenSource {
  if (!isResponse(response))
    throw new TypeError("A promise as a source must give a Response. Await any other source first.");
  if (response.status < 200 || response.status > 299) return openFailure(response, receiver);
  if (response.bodyUsed || response.body?.locked) {
    throw new TypeError("The response's body has already been used. Pass response.clone() to read it twice.");
  }
  // `null` is an empty body. A polyfill of `fetch` has no `body` at all, and must not look like one.
  if (response.body === undefined) throw new TypeError("This fetch cannot stream. Pass await response.arrayBuffer().");
  receiver.label({
    contentType: response.headers.get("content-type"),
    total: decodedLength(response),
    hasNoContent: response.status === 204,
  });
  const { body, type } = response;
  // A Response that a script has made is of the type "default".
  const lends = body && receiver.borrowsChunks && (type === "basic" || type === "cors");
  return openChunks(lends ? lending(body) : (body ?? []), wrappingFailures(receiver, bodyFailure));
}

export function openResponse(response: Response | PromiseLike<Response>, receiver: Receiver<Chunk>): OpenSource {
  let body: OpenSource | undefined;
  // This is handled at once, so that a request that fails before anyone reads is not an unhandled rejection.
  const opened = Promise.resolve(response)
    .then(
      (arrived) => {
        body = openBody(arrived, receiver);
        return body;
      },
      (cause) => Promise.reject(requestFailure(cause)),
    )
    .catch((error) => receiver.fail(error));
  return {
    request() {
      if (body) body.request();
      else opened.then(() => body?.request()).catch(ignore);
    },
    cancel(reason) {
      if (body) body.cancel(reason);
      else opened.then(() => body?.cancel(reason));
    },
    knownFailure: () => body?.knownFailure?.(),
  };
}
