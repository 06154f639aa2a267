import { isChunk } from "../chunk.js";
import { StreamError } from "../errors.js";
import { Latch } from "../latch.js";
import type { Chunk } from "../options/types.js";
import type { Label, Stage } from "../stream/stage.js";
import { Throttle } from "../stream/throttle.js";
import { type Body, JsonBody } from "./body.js";
import { EventFolder } from "./folder.js";
import type { ChatOptions } from "./options.js";
import { asProviderError } from "./provider-error.js";
import { TextBody } from "./text-body.js";
import type { StreamedState } from "./types.js";

/** What one event pays towards a state, in the throttle's bytes. Most of its own bytes are its envelope. */
const EVENT_BYTES = 16;

/** Chunks, or events that are already parsed, in; states out. Its options must have been checked. */
export class ChatStage implements Stage<unknown, StreamedState> {
  isFinished = false;
  readonly #body: Body;
  readonly #folder: EventFolder;
  readonly #latch = new Latch(() => this.close());
  readonly #throttle = new Throttle();
  readonly #isDetecting: boolean;
  /** The first item decides whether a source holds chunks or events. */
  #isParsed: boolean | undefined;
  #shown: StreamedState;
  /** The folder's count of events when the throttle was last paid. */
  #paidEvents = 0;

  constructor(options: ChatOptions) {
    const { provider } = options;
    this.#folder = new EventFolder(options);
    this.#body = provider === "text" ? new TextBody(this.#folder, options) : new JsonBody(this.#folder, options);
    this.#isDetecting = !provider;
    this.#shown = this.#folder.transcript.state;
  }

  onWake(wake: () => void): void {
    this.#throttle.wake = wake;
  }

  label(label: Label): void {
    this.#body.label = label;
    if (label.hasNoContent) this.noContent();
  }

  /** The server has answered 204. After some events, as on reconnecting, that leaves the answer cut off. */
  noContent(): void {
    this.#folder.transcript.hasNoContent = this.#folder.eventCount === 0;
  }

  feed(item: unknown): void {
    this.#isParsed ??= !isChunk(item);
    this.#latch.attempt(() => (this.#isParsed ? this.#folder.push(item) : this.#body.feed(item as Chunk)));
  }

  /** The source has met `[DONE]`, and kept it to itself. */
  endMarker(): void {
    this.#latch.attempt(() => this.#folder.endMarker());
  }

  /** The source has failed. Like any failure, this waits until the state before it has been taken. */
  fail(error: unknown): void {
    this.#latch.attempt(() => {
      throw error;
    });
  }

  end(): void {
    this.#latch.attempt(() => this.#body.end());
  }

  close(): void {
    this.#body.close();
    this.#folder.transcript.close();
    this.#throttle.reset();
  }

  take(): StreamedState[] | undefined {
    let hasMore = false;
    this.#latch.attempt(() => {
      hasMore = this.#body.step();
      if (hasMore || this.isFinished || !this.#body.isFinished) return;
      this.#folder.end();
      this.isFinished = true;
    });
    if (hasMore) return [];
    const state = this.#isStateDue() ? this.#makeState() : this.#shown;
    if (state !== this.#shown) {
      this.#shown = state;
      return [state];
    }
    try {
      this.#latch.throwIfFailed();
    } catch (error) {
      throw this.#explain(asProviderError(error));
    }
    return undefined;
  }

  /** A state's cost is not known beforehand, so each waits until the events since have paid for the last. */
  #isStateDue(): boolean {
    const { eventCount, transcript } = this.#folder;
    if (transcript.hasNoContent) return false;
    if (this.#latch.hasFailed || transcript.hasFinished) return true;
    this.#throttle.pay((eventCount - this.#paidEvents) * EVENT_BYTES);
    this.#paidEvents = eventCount;
    return this.#throttle.allows(transcript.list.draft.cost);
  }

  #makeState(): StreamedState {
    const { transcript } = this.#folder;
    this.#throttle.reset();
    transcript.list.draft.cost = 0;
    return transcript.state;
  }

  /** A body that is neither JSON nor SSE from its very start may be an answer in plain text. */
  #explain(error: unknown): unknown {
    if (!(error instanceof StreamError) || !this.#isDetecting || this.#folder.eventCount > 0) return error;
    const { code, event, raw, body } = error;
    const isText = (code === "syntax" || code === "format") && !event && /^[\p{L}\d]/u.test(`${raw ?? body}`);
    if (isText) error.message += '. If the answer is plain text, pass provider: "text".';
    return error;
  }
}
