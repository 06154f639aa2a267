// Stands between a turn's requests and `readChat`, to show their bytes and to cut them.

import { type ChatState, readChat } from "json-sluice/chat";
import type { Backend } from "../../docs/examples/use-conversation.js";
import { ChunkLog } from "../shared/chunks.js";
import { relayBody } from "../shared/relay.js";
import type { ChatRequest } from "./servers.js";

export class Wire {
  readonly log = new ChunkLog();
  /** When the last request left, or the last byte came. */
  activeAt = performance.now();
  readonly #onChunk: () => void;
  #cut = (): void => {};
  readonly #whenCut = new Promise<undefined>((resolve) => {
    this.#cut = () => resolve(undefined);
  });

  constructor(onChunk: () => void) {
    this.#onChunk = onChunk;
  }

  /** Ends the body early and cleanly, as a proxy that gives up does. Only the missing ending shows that it was cut. */
  cut(): void {
    this.#cut();
  }

  read({ send, options }: ChatRequest, { signal, from }: Parameters<Backend["ask"]>[1]): AsyncIterable<ChatState> {
    this.activeAt = performance.now();
    const response = Promise.race([this.#whenCut, send(signal)]).then((answer) => {
      // With no body to end yet, a cut is what `fetch` reports as a network failure.
      if (!answer) throw new TypeError("it was cut before the headers");
      return relayBody(answer, (chunks) => this.#watch(chunks[Symbol.asyncIterator]()));
    });
    return readChat(response, { ...options, signal, from });
  }

  async *#watch(chunks: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
    for (;;) {
      const read = await Promise.race([this.#whenCut, chunks.next()]);
      if (!read || read.done) return;
      this.activeAt = performance.now();
      this.log.add(read.value);
      this.#onChunk();
      yield read.value;
    }
  }
}
