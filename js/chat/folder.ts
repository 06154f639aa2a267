import { StreamError } from "../errors.js";
import { isObject } from "../options/check.js";
import type { Meta } from "../options/types.js";
import type { ChatReducerOptions } from "./options.js";
import { isErrorEvent, providerError } from "./provider-error.js";
import { openFunction } from "./providers/function.js";
import { type EventProviderName, PROVIDERS, providerNames } from "./providers/index.js";
import type { EventReader, ValueReader } from "./providers/provider.js";
import { openText } from "./providers/text.js";
import { Transcript } from "./transcript.js";
import { asText, END_MARKER, KEEP_ALIVE, type WireObject } from "./wire.js";

/** How many events are kept for a provider that only a later one reveals. Some open with a bare `{"type":"start"}`. */
const MAX_EARLY_EVENTS = 16;

/** An item of `parse` or `fetchStream` with `meta`. */
const isMeta = (item: unknown): item is Meta<unknown> =>
  isObject(item) && "value" in item && typeof item.line === "number" && typeof item.offset === "number";

/** Folds events into a transcript, through the provider that is named or that they reveal. */
export class EventFolder {
  readonly transcript: Transcript;
  eventCount = 0;
  readonly #named: EventProviderName | undefined;
  readonly #choice: number;
  readonly #valueReader: ValueReader | undefined;
  #eventReader: EventReader | undefined;
  readonly #early: WireObject[] = [];
  #isRecognised = false;

  constructor(options: ChatReducerOptions) {
    const { provider, choice = 0 } = options;
    this.transcript = new Transcript(options);
    this.#choice = choice;
    if (typeof provider === "function") this.#valueReader = openFunction(this.transcript, provider);
    else if (provider === "text") this.#valueReader = openText(this.transcript);
    else this.#named = provider;
  }

  /** Takes what a caller has parsed: one event, an array of them, or the end marker. */
  push(value: unknown): void {
    for (const event of Array.isArray(value) ? value : [value]) {
      if (event === END_MARKER && !this.#valueReader?.isPlainText) this.endMarker();
      else if (isMeta(event)) this.read(this.#valueReader?.fromMeta?.(event) ?? event.value, asText(event.event));
      else this.read(event);
    }
  }

  /** Takes one record of a body. */
  read(event: unknown, name?: string): void {
    this.eventCount++;
    if (this.#valueReader) this.#valueReader.read(event, name);
    else if (name === "error") throw providerError(event);
    else if (name && KEEP_ALIVE.test(name)) return;
    else if (isObject(event)) this.#readEvent(event);
    else if (Array.isArray(event) || event === END_MARKER) this.push(event);
  }

  /** Offers a user's function an event whose data is at most a word, and tells whether that was the ending. */
  endsWith(data: string, name: string | undefined): boolean {
    if (!this.#valueReader || !/^\w*$/.test(data)) return false;
    if (!this.transcript.hasFinished) this.read(data, name);
    return this.transcript.hasFinished;
  }

  endMarker(): void {
    if (!this.transcript.hasFinished) (this.#valueReader ?? this.#eventReader)?.endMarker?.();
  }

  /** Throws unless the chat has ended well. */
  end(): void {
    const { transcript } = this;
    if (transcript.hasNoContent) return;
    if (!transcript.hasFinished) (this.#valueReader ?? this.#eventReader)?.end?.();
    transcript.close();
    const isMisread = this.eventCount > 0 && !this.#valueReader && !this.#isRecognised && transcript.isEmpty;
    if (isMisread) {
      const whose = this.#named ? `the provider "${this.#named}"` : "a known chat provider";
      const advice = "For LangGraph, Bedrock or a format of your own, pass a function as provider.";
      throw new StreamError("truncated", `The stream ended with no event of ${whose}. Check the URL. ${advice}`);
    }
    if (transcript.shortfall) throw transcript.shortfall;
    if (transcript.hasFinished) return;
    throw new StreamError("truncated", `The stream ended before the answer did. ${this.#adviceOnEnding()}.`);
  }

  #adviceOnEnding(): string {
    if (this.eventCount === 0) return "It held no event: check the URL, and the server's log";
    const retry = "Try again, and check the server and any proxy's timeout";
    if (this.#valueReader && this.transcript.isEmpty)
      return "The provider wrote nothing: check that it fits the events";
    if (this.#valueReader) return `${retry}. A provider of your own must call chat.finish() or chat.endsWithBody()`;
    return this.#choice > 0 && this.transcript.isEmpty
      ? `Check that the request asks for choice ${this.#choice}`
      : retry;
  }

  #readEvent(event: WireObject): void {
    if (!this.#isRecognised) this.#detect(event);
    const reader = this.#eventReader;
    if (isErrorEvent(event) && !reader?.outlivesErrors?.()) throw providerError(event);
    if (reader) reader.read(event);
    else if (this.#early.length < MAX_EARLY_EVENTS) this.#early.push(event);
  }

  #detect(event: WireObject): void {
    const candidates = this.#named ? [this.#named] : providerNames();
    const found = candidates.find((name) => PROVIDERS[name].recognises(event, this.#early.length === 0));
    this.#isRecognised = !!found;
    const provider = found ?? this.#named;
    if (!provider || this.#eventReader) return;
    this.transcript.note({ provider });
    this.#eventReader = PROVIDERS[provider].open(this.transcript, this.#choice);
    for (const early of this.#early.splice(0)) this.#eventReader.read(early);
  }
}
