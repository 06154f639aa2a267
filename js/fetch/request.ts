import { badOption } from "../options/check.js";
import { withoutPasswords, withoutSecrets } from "../stream/secrets.js";
import { type FetchOptions, isStreamBody } from "./options.js";

export type Prepared = RequestInit & { method: string; headers: Headers };

/** What earlier attempts have learned. */
export interface Resumption {
  isSse: boolean;
  /** `undefined` until there has been one, which leaves alone a header that the caller set. */
  lastEventId: string | undefined;
}

/** The id goes as UTF-8, and `Headers` takes one character for each byte. */
function toByteString(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");
}

/** Cloudflare's workerd throws on any `cache` setting, unless its compatibility date is 2024-11-11 or later. */
function acceptsNoStore(): boolean {
  try {
    new Request("http://localhost", { cache: "no-store" });
    return true;
  } catch {
    return false;
  }
}

export async function prepareRequest(options: FetchOptions, { isSse, lastEventId }: Resumption): Promise<Prepared> {
  const { request, reconnect } = options;
  const settings: RequestInit = (typeof request === "function" ? await request() : request) ?? {};
  if (settings.signal) badOption("request", "cannot hold a signal. Pass it as the signal option");

  const headers = new Headers(options.headers);
  for (const [name, value] of new Headers(settings.headers)) headers.set(name, value);
  if (isSse && !headers.has("accept")) headers.set("accept", "text/event-stream");
  if (lastEventId) headers.set("last-event-id", toByteString(lastEventId));
  else if (lastEventId === "") headers.delete("last-event-id");

  const body = settings.body ?? options.body;
  return {
    // A cached answer would replay old events.
    ...((isSse || reconnect) && acceptsNoStore() && { cache: "no-store" }),
    ...(isStreamBody(body) && { duplex: "half" }),
    ...settings,
    method: settings.method ?? options.method ?? "GET",
    headers,
    body,
  };
}

/** `fetch` rejects alike for a bad URL or setting and for a network failure. This throws only for the first kind. */
export function throwIfInvalid(url: string, init: Prepared): void {
  try {
    new Request(url, { ...init, body: isStreamBody(init.body) ? "" : init.body });
  } catch (refusal) {
    // It is not passed on as the cause, since it may quote the whole URL.
    const complaint = withoutSecrets((refusal as Error).message).replace(/\.$/, "");
    const hasCredentials = withoutPasswords(url) !== url;
    const advice = hasCredentials ? "Send the user and password in an Authorization header" : "Correct the request";
    throw new TypeError(`${complaint}. ${advice}.`);
  }
}
