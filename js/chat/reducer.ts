import { Latch } from "../latch.js";
import { checkOptions } from "../options/check.js";
import { EventFolder } from "./folder.js";
import { type ChatReducerOptions, reducerRules } from "./options.js";
import type { StreamedState } from "./types.js";

/**
 * Folds a provider's parsed events into a chat state. After a throw, `push` and `end` rethrow, and `state` keeps what
 * came before.
 */
export class ChatReducer {
  readonly #folder: EventFolder;
  readonly #latch = new Latch(() => this.close());
  #isClosed = false;

  constructor(options: ChatReducerOptions = {}) {
    checkOptions(options, reducerRules());
    this.#folder = new EventFolder(options);
  }

  /** The same object until something changes. Its `delta` counts from the last state that was read. */
  get state(): StreamedState {
    return this.#folder.transcript.state;
  }

  /** Takes one event, an array of events, or the string `"[DONE]"`. Throws `provider` if the event is an error. */
  push(value: unknown): void {
    if (this.#isClosed && !this.#latch.hasFailed) throw new TypeError("The reducer has been ended or closed.");
    this.#latch.run(() => this.#folder.push(value));
  }

  /** The final state. Throws `truncated` if the provider's ending has not come. */
  end(): StreamedState {
    this.#latch.run(() => this.#folder.end());
    this.#folder.transcript.dropTransients();
    this.close();
    return this.state;
  }

  /** Frees the parsers of unfinished tool calls, without checking that the chat has ended. */
  close(): void {
    this.#isClosed = true;
    this.#folder.transcript.close();
  }
}
