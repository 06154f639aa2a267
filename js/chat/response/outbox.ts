import { toJsonText } from "../../write/text.js";
import type { WireObject } from "../wire.js";

/** Events that wait to be sent, as SSE. */
export class Outbox {
  #text = "";
  readonly #onError: ((error: unknown) => unknown) | undefined;

  constructor(onError: ((error: unknown) => unknown) | undefined) {
    this.#onError = onError;
  }

  /**
   * An event may hold what JSON cannot, such as the Infinity that `1e400` is read as. That is no reason to fail the
   * whole answer: the event is left out, `onError` is told, and this returns false.
   */
  send(event: WireObject): boolean {
    const json = this.jsonOf(event);
    if (json) this.#text += `data: ${json}\n\n`;
    return !!json;
  }

  /** `undefined` if JSON cannot hold the value, which `onError` is told. */
  jsonOf(value: unknown): string | undefined {
    try {
      return toJsonText(value);
    } catch (error) {
      this.#onError?.(error);
      return undefined;
    }
  }

  take(): string {
    const text = this.#text;
    this.#text = "";
    return text;
  }
}
