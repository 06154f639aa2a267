// A request as a source. It is ours to send, and so ours to abort.

import { abortReason } from "../abort.js";
import type { Chunk } from "../options/types.js";
import type { OpenSource, Receiver } from "./pump.js";
import { openResponse } from "./response.js";

export function isUrl(source: unknown): source is URL {
  return typeof (source as URL | undefined)?.href === "string";
}

export function isRequest(source: unknown): source is Request {
  const { headers, method, url } = Object(source) as Request;
  return typeof headers?.get === "function" && typeof method === "string" && typeof url === "string";
}

/** Sends a request at once. `send` must pass the signal on to `fetch`. */
export function openFetch(send: (signal: AbortSignal) => Promise<Response>, receiver: Receiver<Chunk>): OpenSource {
  const request = new AbortController();
  const respond = async (): Promise<Response> => send(request.signal);
  const source = openResponse(respond(), receiver);
  return {
    ...source,
    cancel(reason) {
      source.cancel(reason);
      // There may be no body to cancel yet. And Firefox closes a cancelled body's connection only when more comes.
      request.abort();
    },
  };
}

/** Fetches when the first value is asked for, so that a stream that is never read holds no connection. */
export function openRequest(target: URL | Request, receiver: Receiver<Chunk>): OpenSource {
  const own: Partial<Request> = isRequest(target) ? target : {};
  if (own.bodyUsed)
    throw new TypeError("The request's body has already been used. Pass request.clone() to send it twice.");
  // Any setting given to `fetch` resets a Request's referrer, and a signal replaces its own.
  const { referrer, referrerPolicy, signal: ownSignal } = own;
  const send = (signal: AbortSignal): Promise<Response> => fetch(target, { referrer, referrerPolicy, signal });
  const onAbort = (): void => receiver.fail(abortReason(ownSignal as AbortSignal));
  let source: OpenSource | undefined;
  return {
    request() {
      if (ownSignal?.aborted) return onAbort();
      if (!source) ownSignal?.addEventListener("abort", onAbort);
      source ??= openFetch(send, receiver);
      source.request();
    },
    cancel(reason) {
      // This also keeps the Request alive. In Node.js, the signal of one that has been collected never fires.
      own.signal?.removeEventListener("abort", onAbort);
      source?.cancel(reason);
    },
    knownFailure: () => source?.knownFailure?.(),
  };
}
