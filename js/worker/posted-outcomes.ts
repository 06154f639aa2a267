import type { Format, Outcome, Records, RecordsPlan } from "../engine/index.js";

/** What a reader in the worker has read since it was last asked. */
export interface Delivery {
  bytes: number;
  format: Format;
  outcomes: Outcome[];
}

/** Stands for a reader in the worker whose outcomes are cheap to post as they are, as columns are. */
export class PostedOutcomes implements Records<Delivery> {
  readonly plan: RecordsPlan;
  bytes = 0;
  format: Format;
  isOver = false;
  // Only a stream that reconnects, or a chat, asks for these.
  lastEventId = "";
  retry = undefined;
  hasSeenEndMarker = false;
  #unread: Delivery | undefined;
  #outcomes: Outcome[] = [];

  constructor(plan: RecordsPlan) {
    this.plan = plan;
    this.format = plan.format;
  }

  get hasInput(): boolean {
    return this.#unread !== undefined;
  }

  get hasFault(): boolean {
    return !this.#outcomes.every(Array.isArray);
  }

  feed(delivery: Delivery): void {
    if (!this.isOver) this.#unread = delivery;
  }

  end(): void {
    this.isOver = true;
  }

  step(): boolean {
    if (!this.#unread) return false;
    ({ bytes: this.bytes, format: this.format, outcomes: this.#outcomes } = this.#unread);
    this.#unread = undefined;
    return true;
  }

  take(): Outcome[] {
    return this.#outcomes.splice(0);
  }

  close(): void {
    this.isOver = true;
    this.#unread = undefined;
  }
}
