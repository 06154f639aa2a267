// From what a page gives to `open` to what the log library takes.

import type { PlainSource, ViewerSource } from "../types.js";

export type Source = Exclude<PlainSource, string>;

const PROTOCOLS = ["http:", "https:", "ws:", "wss:", "blob:", "data:"];

/** A stream can be read only once. */
export const canReopen = (source: ViewerSource): boolean =>
  !(source instanceof Response || source instanceof ReadableStream);

function toUrl(address: string | URL): URL {
  const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : undefined;
  // "localhost:3000/app.log" is a valid URL, whose protocol is "localhost:".
  if (!url || !PROTOCOLS.includes(url.protocol)) {
    throw new TypeError("The log's address cannot be read. Start it with http://, https://, ws://, wss:// or a slash.");
  }
  if (url.username || url.password) {
    throw new TypeError("Browsers refuse an address with a password in it. Use a signed address, or a cookie.");
  }
  return url;
}

export async function resolveSource(given: ViewerSource, signal: AbortSignal): Promise<Source> {
  const source = typeof given === "function" ? await given(signal) : given;
  return typeof source === "string" || source instanceof URL ? toUrl(source) : source;
}
