import { isChunk } from "../chunk.js";
import type { Chunk, Source } from "../options/types.js";
import { isChunks, openChunks } from "./chunks.js";
import type { OpenSource, Receiver } from "./pump.js";
import { isRequest, isUrl, openRequest } from "./request.js";
import { isResponse, openResponse } from "./response.js";

/** Sources are known by what they have, so that those of other realms and of polyfills work too. */
export function openSource(source: Source, receiver: Receiver<Chunk>): OpenSource {
  if (source === null) return openChunks([], receiver);
  if (isChunk(source)) {
    if (typeof source !== "string") receiver.label({ total: source.byteLength });
    return openChunks([source], receiver);
  }
  if (typeof source === "object") {
    if (isResponse(source) || "then" in source) return openResponse(source, receiver);
    if (isUrl(source) || isRequest(source)) return openRequest(source, receiver);
    if ("stream" in source && "size" in source) {
      receiver.label({ contentType: source.type, total: source.size });
      return openChunks(source.stream(), receiver);
    }
    if (isChunks(source)) return openChunks(source, receiver);
  }
  throw new TypeError(
    "The source must be a Response, a promise of one, a URL, a Request, a Blob, a ReadableStream, an iterable of chunks, or one chunk.",
  );
}
