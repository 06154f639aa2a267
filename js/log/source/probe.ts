// The first request, which shows whether a URL can be read by Range.

import { StreamError } from "../../errors.js";
import { checkStart, framingOf, HEAD_BYTES, isGzip, type Reading, readingOf } from "../index/reading.js";
import type { RemoteLogOptions } from "../types.js";
import { type Address, type Answer, addressOf, refuseWebPage, responseOf, send, withRetries } from "./http.js";
import { describeFile, extentOf, FIRST_BYTES, fetchRange, type RemoteFile } from "./remote-file.js";

const NO_RANGES = "the server does not answer Range requests";
const HIDDEN_RANGE =
  "the server does not give the file's size in Content-Range (across origins, Access-Control-Expose-Headers must name it)";
const ENCODED = "the server sends it with a Content-Encoding";
export const GZIP = "it is gzip";
const GARBLED = "requests for its ranges fail, as they do if it has a Content-Encoding";

/**
 * A range of an encoded body cannot be decoded alone, and CORS may hide the header that would say so. Chromium then
 * fails the request as if the network were down, and other browsers give the wrong number of bytes.
 */
function unlessGarbled(error: unknown): undefined {
  if (error instanceof StreamError && (error.code === "format" || error.code === "network")) return undefined;
  throw error;
}

/** A file that can be read by Range, or else why it has to be downloaded whole, and the response if that has begun. */
export type Probed = { file: RemoteFile; reading: Reading } | { reason: string; response?: Response };

/** Whether a 200 may come from a server that does answer Range requests. */
export const offersRanges = ({ headers }: Response): boolean =>
  headers.get("accept-ranges") === "bytes" && headers.has("content-length") && !headers.has("content-encoding");

/** Some servers answer 200 to a range that covers the whole file, and 206 to a smaller one. */
async function answersRanges(address: Address, signal: AbortSignal | undefined): Promise<boolean> {
  const answer = await send(address, { signal, range: FIRST_BYTES }).catch(() => undefined);
  answer?.close();
  return answer !== undefined && extentOf(answer.response, FIRST_BYTES.end) !== undefined;
}

export async function probe(url: URL, options: RemoteLogOptions): Promise<Probed> {
  const { request, signal } = options;
  const address = await addressOf(url, request);
  const askForHead = (): Promise<Answer | undefined> =>
    withRetries(() => send(address, { signal, range: { start: 0, end: HEAD_BYTES } }), signal).catch(unlessGarbled);
  let answer = await askForHead();
  if (answer?.response.status === 200 && offersRanges(answer.response) && !extentOf(answer.response, HEAD_BYTES)) {
    answer.close();
    answer = await askForHead();
  }
  if (!answer) return { reason: GARBLED, response: responseOf(address.url, await send(address, { signal })) };

  const { status, headers } = answer.response;
  const isWhole = status !== 206 && status !== 416;
  if (!extentOf(answer.response, HEAD_BYTES) || (isWhole && !(await answersRanges(address, signal)))) {
    const isEncoded = headers.has("content-encoding");
    if (isWhole) return { reason: isEncoded ? ENCODED : NO_RANGES, response: responseOf(address.url, answer) };
    answer.close();
    return { reason: isEncoded ? ENCODED : HIDDEN_RANGE };
  }

  const head = await fetchRange(address, 0, HEAD_BYTES, signal, answer).catch(unlessGarbled);
  if (!head) return { reason: GARBLED };
  if (isGzip(head.bytes)) return { reason: GZIP };
  refuseWebPage(address.url, head.bytes);
  checkStart(head.bytes);
  const reading = readingOf(options);
  const framing = framingOf(head.bytes, reading, head.bytes.length < HEAD_BYTES) ?? reading.framing;
  if (framing === "array") return { reason: "it is one JSON array" };
  return { file: await describeFile(address, head, signal), reading: { ...reading, framing } };
}
