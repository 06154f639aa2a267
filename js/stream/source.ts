import { isChunk } from "../chunk.js";
import type { Chunk, Source } from "../options/types.js";
import { isChunks, openChunks, wrappingFailures } from "./chunks.js";
import { fileFailure } from "./network-error.js";
import type { OpenSource, Receiver } from "./pump.js";
import { isRequest, isUrl, openRequest } from "./request.js";
import { isResponse, openResponse } from "./response.js";

const MAX_ADDRESS_LENGTH = 8192;
/** Starts as a URL or a path does, or is a relative one: a word, and then a slash or an extension. No JSON matches. */
const ADDRESS = /^(https?:\/|blob:|file:|\.{0,2}\/(?![/*])|\/\/\w+\.|[\w.-]+(\/|\.[a-df-z]))\S*$/i;

const looksLikeAddress = (text: string): boolean => text.length <= MAX_ADDRESS_LENGTH && ADDRESS.test(text);

/** Sources are known by what they have, so that those of other realms and of polyfills work too. */
export function openSource(source: Source, receiver: Receiver<Chunk>): OpenSource {
  if (source === null) return openChunks([], receiver);
  if (isChunk(source)) {
    if (typeof source !== "string") receiver.label({ total: source.byteLength });
    else if (looksLikeAddress(source)) receiver.label({ isAddress: true });
    return openChunks([source], receiver);
  }
  if (typeof source === "object") {
    if (isResponse(source) || "then" in source) return openResponse(source, receiver);
    if (isUrl(source) || isRequest(source)) return openRequest(source, receiver);
    if ("stream" in source && "size" in source) {
      receiver.label({ contentType: source.type, total: source.size });
      return openChunks(source.stream(), wrappingFailures(receiver, fileFailure));
    }
    if (isChunks(source)) return openChunks(source, receiver);
  }
  throw new TypeError(
    "The source must be a Response, a promise of one, a URL, a Request, a Blob, a ReadableStream, an iterable of chunks, or one chunk.",
  );
}
