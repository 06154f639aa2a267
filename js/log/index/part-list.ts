import { Order } from "./order.js";
import { countOf, type Part, rowsIn } from "./segment.js";

/** A view's rows. No part is empty. Whoever changes it calls `publish()` afterwards. */
export class PartList {
  #parts: Part[] = [];
  #count = 0;
  #order: Order | undefined;
  #hasNews = false;
  /** As with any event, a listener that throws is reported and stops nothing. */
  readonly #events = new EventTarget();

  get parts(): readonly Part[] {
    return this.#parts;
  }

  get count(): number {
    return this.#count;
  }

  /** It is kept until the rows change. */
  order(isByTime: boolean): Order {
    this.#order ??= new Order(this.#parts, isByTime);
    return this.#order;
  }

  /** Removes `count` parts from `at` on, and returns them. `added` take their place. */
  splice(at: number, count: number, ...added: Part[]): Part[] {
    const filled = added.filter((part) => countOf(part) > 0);
    const removed = this.#parts.splice(at, count, ...filled);
    this.#count += rowsIn(filled) - rowsIn(removed);
    if (filled.length + removed.length > 0) {
      this.#order = undefined;
      this.#hasNews = true;
    }
    return removed;
  }

  add(part: Part): void {
    this.splice(this.#parts.length, 0, part);
  }

  replace(parts: readonly Part[]): void {
    if (parts.length === this.#parts.length && parts.every((part, at) => part === this.#parts[at])) return;
    this.splice(0, Infinity);
    for (const part of parts) this.add(part);
  }

  /** Tells the subscribers, if the rows have changed since they were last told, or if there is other news. */
  publish(hasOtherNews = false): void {
    if (!this.#hasNews && !hasOtherNews) return;
    this.#hasNews = false;
    this.#events.dispatchEvent(new Event("change"));
  }

  subscribe(listener: () => void): () => void {
    const call = (): void => listener();
    this.#events.addEventListener("change", call);
    return () => this.#events.removeEventListener("change", call);
  }
}
