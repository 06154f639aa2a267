// What every user of workers needs: starting one, ending it when it is idle, and posting what it throws.

import { StreamError, type StreamErrorData } from "../errors.js";

const IDLE_MILLISECONDS = 5000;

/**
 * `onFailure` means that the worker's script did not load, or threw, or that a message was lost. What `create` throws
 * is thrown.
 */
export function startWorker<Message>(
  create: () => Worker,
  onMessage: (message: Message) => void,
  onFailure: (problem: string) => void,
): Worker {
  const worker = create();
  worker.onmessage = ({ data }: MessageEvent<Message>): void => onMessage(data);
  worker.onmessageerror = (): void => onFailure("a message from it could not be read");
  worker.onerror = (event: ErrorEvent): void => {
    // Or it would be reported again, as an uncaught error of the page's.
    event.preventDefault();
    onFailure(event.message || "its script did not load");
  };
  return worker;
}

export class IdleTimer {
  readonly #onIdle: () => void;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(onIdle: () => void) {
    this.#onIdle = onIdle;
  }

  /** Call when the last work is done. */
  start(): void {
    this.stop();
    this.#timer = setTimeout(this.#onIdle, IDLE_MILLISECONDS);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}

/** What was thrown, ready for `postMessage`, which would keep only the message of a StreamError. */
export type PostedError = { thrown: unknown } | { streamError: StreamErrorData };

export function postableError(thrown: unknown): PostedError {
  return thrown instanceof StreamError ? { streamError: thrown.toJSON() } : { thrown };
}

export function errorFrom(posted: PostedError): unknown {
  return "thrown" in posted ? posted.thrown : StreamError.from(posted.streamError);
}
