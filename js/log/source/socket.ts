// One WebSocket connection of a live log.

import { StreamError } from "../../errors.js";
import { isJson, linesOfMessages } from "./source.js";

const NORMAL_CLOSURE = 1000;
const POLICY_VIOLATION = 1008;
const FIRST_APPLICATION_CODE = 3000;
/** A socket cannot be told to wait. If this much piles up, as in a long pause, it is closed until there is room. */
const MAX_PILED_BYTES = 32 * 2 ** 20;

/** Binary messages are a stream of bytes, cut anywhere, unless one is a JSON object by itself. */
function bytesOf(message: string | ArrayBuffer): Uint8Array {
  if (typeof message === "string") return linesOfMessages([message]);
  const text = new TextDecoder().decode(message);
  return text.startsWith("{") && isJson(text) ? linesOfMessages([text]) : new Uint8Array(message);
}

function closeError({ code, reason }: CloseEvent, { host }: URL): Error {
  const said = reason ? `${code}: ${reason}` : code;
  if (code === POLICY_VIOLATION || code >= FIRST_APPLICATION_CODE) {
    return new Error(`${host} refused the WebSocket (${said}). Check that you are signed in and may read this log.`);
  }
  return new StreamError("network", `The WebSocket to ${host} closed (${said}). Check the address and its server.`);
}

/** Ends if the server closes the socket for good, and throws if it closes in any other way. */
export async function* readSocket(url: URL, signal: AbortSignal, onOpen: () => void): AsyncGenerator<Uint8Array> {
  const socket = new WebSocket(url);
  const listening = new AbortController();
  const options = { signal: listening.signal };
  const pile: Uint8Array[] = [];
  let piledBytes = 0;
  let failure: unknown;
  let wake = (): void => {};
  const close = (error?: unknown): void => {
    failure = error;
    listening.abort();
    socket.close();
    wake();
  };
  const onMessage = ({ data }: MessageEvent): void => {
    const bytes = bytesOf(data);
    pile.push(bytes);
    piledBytes += bytes.length;
    wake();
    if (piledBytes <= MAX_PILED_BYTES) return;
    close(new StreamError("network", "Too many lines were waiting, so the WebSocket was closed."));
  };

  socket.binaryType = "arraybuffer";
  socket.addEventListener("open", onOpen, options);
  socket.addEventListener("message", onMessage, options);
  socket.addEventListener(
    "close",
    (event) => close(event.code === NORMAL_CLOSURE ? undefined : closeError(event, url)),
    options,
  );
  signal.addEventListener("abort", () => close(signal.reason), options);
  try {
    while (pile.length > 0 || !listening.signal.aborted) {
      if (pile.length === 0) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      for (const bytes of pile.splice(0)) {
        yield bytes;
        piledBytes -= bytes.length;
      }
    }
    if (failure) throw failure;
  } finally {
    close();
  }
}
