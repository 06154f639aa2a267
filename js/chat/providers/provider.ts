import type { Meta } from "../../options/types.js";
import type { Transcript } from "../transcript.js";
import type { Outcome } from "../types.js";
import { asObjects, asText, type WireObject } from "../wire.js";

/** These are called only if the turn has not ended. */
interface Endings {
  /** `[DONE]` has come. */
  endMarker?(): void;
  /** The stream is over. */
  end?(): void;
}

/** Writes one stream's events to its transcript, and names with `noteUnread` those that it does not know. */
export interface EventReader extends Endings {
  read(event: WireObject): void;
  /** True while an error event does not end the answer. */
  outlivesErrors?(): boolean;
}

/** Reads whatever comes, errors and values that are not objects too. `name` is the SSE event's. */
export interface ValueReader extends Endings {
  read(value: unknown, name: string | undefined): void;
  /** What to read of an item of `parse` with `meta`, if not just its value. */
  fromMeta?(item: Meta<unknown>): unknown;
  /** Every string is text, even `[DONE]`. */
  isPlainText?: boolean;
}

export interface Provider {
  /**
   * Truthy only for an event that nobody else would send. One member is not enough to tell: a backend's own format may
   * have a `done` or a `"type": "start"`, and would be read as an empty answer.
   */
  recognises(event: WireObject, isFirst: boolean): unknown;
  open(transcript: Transcript, choice: number): EventReader;
}

/** A provider's words for each outcome. Any other word is `"other"`. */
export type Outcomes = Record<string, Outcome>;

/** An ending that gives no reason is an ordinary one. */
export function outcomeOf(outcomes: Outcomes, reason: unknown): Outcome {
  const word = asText(reason);
  if (!word) return "stop";
  return Object.hasOwn(outcomes, word) ? (outcomes[word] as Outcome) : "other";
}

/** The alternative with the given index. An index of 0 may be left out. */
export function findChoice(choices: unknown, wanted: number): WireObject | undefined {
  return asObjects(choices).find(({ index }) => (index ?? 0) === wanted);
}

/** The entry for a key, made on first use. */
export function entry<Value>(map: Map<unknown, Value>, key: unknown, create: () => Value): Value {
  if (!map.has(key)) map.set(key, create());
  return map.get(key) as Value;
}
