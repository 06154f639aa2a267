import { Draft, ITEM_COST } from "./draft.js";
import type { Part, StreamedState, TextPart } from "./types.js";

const isAnswer = (part: Part | undefined): part is TextPart<"text"> => part?.type === "text" && !part.subagent;

/** Results and data come between a model's calls, and do not tell that there has been one. */
export const isFromModel = (part: Part | undefined): boolean =>
  !!part && !part.subagent && ("text" in part || part.type === "tool-call");

/** Data that a backend sends to be seen, and not to be kept. */
export const isTransient = (part: Part): boolean => part.type === "data" && part.providerData?.transient === true;

/** Told what the text gained at its end, or `null` if it changed anywhere else. */
export type TextListener = (piece: string | null) => void;

/** The parts of a chat, and its text. An event costs only its own size: the list is copied when a state is read. */
export class PartList {
  readonly draft = new Draft();
  /** What has work to do before a state is read. */
  readonly stale = new Set<{ refresh(): void }>();
  /** Whose parts are being added. */
  subagent: string | undefined;
  onText: TextListener | undefined;
  /** The number of the model call that parts are being added to. */
  step = 1;
  /** The provider says where each step starts. Otherwise a tool's result tells: what the model says next is a new one. */
  namesSteps = false;
  #isStepDue = false;
  #stepStart = 0;
  /** A removed part leaves a gap, so that indexes hold. */
  readonly #parts: (Part | undefined)[] = [];
  #hasChanged = false;
  #lastAnswer = -1;
  /** `null` when the text must be joined afresh. */
  #gained: string | null = "";
  #shown: Pick<StreamedState, "text" | "parts"> = { text: "", parts: [] };

  /** The index that the next part will have. */
  get length(): number {
    return this.#parts.length;
  }

  /** The parts of the latest step, each with its index. */
  get ofStep(): [number, Part][] {
    return this.#parts.slice(this.#stepStart).flatMap((part, at) => (part ? [[this.#stepStart + at, part]] : []));
  }

  /** A step in which the model has said nothing is not counted. */
  startStep(): void {
    if (this.#parts.slice(this.#stepStart).some(isFromModel)) this.step++;
    this.#stepStart = this.length;
    this.#isStepDue = false;
  }

  expectStep(): void {
    this.#isStepDue = !this.namesSteps;
  }

  /** A new part, with the number of its step. */
  numbered<P extends Part>(part: P): P {
    if (this.#isStepDue && isFromModel(part)) this.startStep();
    return this.step === (part.step ?? 1) ? part : { ...part, step: this.step };
  }

  /** Puts a part at its index. `appended` is the end of its text, if the rest is as it was. */
  place(part: Part, index: number, appended?: string): void {
    if (index < this.length && !this.#parts[index]) return;
    this.#parts[index] = part;
    this.#hasChanged = true;
    if (!isAnswer(part) || appended === "") return;
    this.#gain(appended && index >= this.#lastAnswer ? appended : null);
    this.#lastAnswer = Math.max(index, this.#lastAnswer);
  }

  has(index: number | undefined): boolean {
    return index !== undefined && !!this.#parts[index];
  }

  remove(index: number): void {
    const part = this.#parts[index];
    if (!part) return;
    this.#parts[index] = undefined;
    this.#hasChanged = true;
    if (isAnswer(part) && part.text) this.#gain(null);
  }

  clear(): void {
    for (const index of this.#parts.keys()) this.remove(index);
    this.step = 1;
  }

  /** The text of the main agent's parts of one type, from an index on. */
  join(type: TextPart["type"], from: number): string {
    let text = "";
    for (const part of this.#parts.slice(from)) if (part?.type === type && !part.subagent) text += part.text;
    return text;
  }

  /** `parts` keeps its identity unless a part has changed. `delta` counts from the last call. */
  publish(): Pick<StreamedState, "text" | "delta" | "parts"> {
    for (const item of this.stale) item.refresh();
    this.stale.clear();
    this.draft.publish();
    let { text, parts } = this.#shown;
    let delta = this.#gained;
    if (this.#hasChanged) {
      parts = this.#parts.filter((part) => part !== undefined);
      this.draft.cost += this.length * ITEM_COST;
    }
    if (delta === null) {
      const joined = this.join("text", 0);
      if (joined.startsWith(text)) delta = joined.slice(text.length);
      text = joined;
    } else {
      text += delta;
    }
    this.#shown = { text, parts };
    this.#gained = "";
    this.#hasChanged = false;
    return { text, delta, parts };
  }

  #gain(piece: string | null): void {
    this.#gained = piece === null || this.#gained === null ? null : this.#gained + piece;
    this.onText?.(piece);
  }
}
