// A failure of the connection itself, or of the file behind a Blob, as an error.

import { StreamError } from "../errors.js";
import { withoutSecrets } from "./secrets.js";

/** What a runtime said, with the reason that Node.js keeps one level down: "fetch failed (connect ECONNREFUSED …)". */
function complaintOf(thrown: unknown): string {
  const { message = thrown, cause } = Object(thrown) as Error;
  const reason = (cause as Error | undefined)?.message;
  return String(message).replace(/\.$/, "") + (reason ? ` (${reason})` : "");
}

/**
 * Loggers print an error's `cause` too. So one that quotes a URL's secrets, in its words or in Bun's `path`, is
 * replaced by a copy of the words alone, without them.
 */
export function connectionError(what: string, thrown: unknown, advice: string): StreamError {
  const complaint = complaintOf(thrown);
  const words = withoutSecrets(complaint);
  const path = String(Object(thrown).path);
  const cause = words === complaint && withoutSecrets(path) === path ? thrown : new Error(words);
  return new StreamError("network", `${what}: ${words}. ${advice}.`, { cause });
}

/** An abort is the caller's own doing, and reaches them as it is. */
function needsNoWrapping(thrown: unknown): boolean {
  const { name } = Object(thrown) as Error;
  return name === "AbortError" || name === "TimeoutError" || thrown instanceof StreamError;
}

/** How Node.js, Chromium, Firefox and Safari refuse a header's value. Some quote it, and it is often a key. */
const BAD_HEADER =
  /ByteString|ISO-8859-1|invalid header value|'fetch' on .*: Invalid value|Header .* has invalid value/i;

/** For a `fetch` that rejected. A browser does not tell a script whether CORS was the reason. */
export function requestFailure(thrown: unknown, subject = "The connection"): unknown {
  if (needsNoWrapping(thrown)) return thrown;
  if (BAD_HEADER.test(complaintOf(thrown))) {
    const advice = 'Check any key in it for a line break, a curly quote or "…"';
    return new StreamError(
      "network",
      `The request was not sent: a header has a character that HTTP cannot carry. ${advice}.`,
    );
  }
  return connectionError(`${subject} failed`, thrown, "Check the URL, the network and, in a browser, CORS");
}

/** For a Blob that cannot be read. Chromium calls that a "network error", so its words are left to the cause. */
export function fileFailure(thrown: unknown): StreamError {
  const message =
    "The file can no longer be read: it has changed, moved or been locked since it was opened. Open it again.";
  return new StreamError("changed", message, { cause: thrown });
}

/** For a body that broke off. Its headers had come, so neither the URL nor CORS is at fault. */
export function bodyFailure(thrown: unknown, subject = "The connection"): unknown {
  if (needsNoWrapping(thrown)) return thrown;
  // A Response can be made of a Blob.
  if (/^Not(Readable|Found)Error$/.test(Object(thrown).name)) return fileFailure(thrown);
  return connectionError(
    `${subject} was lost midway`,
    thrown,
    "Try again, and check the server and any proxy's timeout",
  );
}
