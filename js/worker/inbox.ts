import type { OpenSource, Receiver } from "../stream/pump.js";
import { type Credit, MAX_UNREAD_PARCELS, type Parcel } from "./protocol.js";
import { errorFrom } from "./thread.js";

/** Credit is given for several parcels in one message, while the sender still has some to go on with. */
const PARCELS_PER_CREDIT = MAX_UNREAD_PARCELS / 2;

/** The parcels of a `Sender` on another thread, as a source. A failure takes its turn after the items before it. */
export class Inbox<Item> implements OpenSource {
  readonly #receiver: Receiver<Item>;
  readonly #giveCredit: (credit: Credit) => void;
  #parcels: Parcel<Item>[] = [];
  #due: Credit = { credit: 0, returned: [] };
  #isRequested = false;

  constructor(receiver: Receiver<Item>, giveCredit: (credit: Credit) => void) {
    this.#receiver = receiver;
    this.#giveCredit = giveCredit;
  }

  add(parcel: Parcel<Item>): void {
    if (parcel.label) this.#receiver.label(parcel.label);
    this.#parcels.push(parcel);
    this.#answer();
  }

  request(): void {
    this.#isRequested = true;
    if (this.#parcels.length > 0) Promise.resolve().then(() => this.#answer());
  }

  cancel(): void {
    this.#parcels = [];
    this.#isRequested = false;
  }

  #answer(): void {
    while (this.#isRequested && this.#parcels.length > 0) {
      const { items, ending } = this.#parcels[0] as Parcel<Item>;
      if (items.length === 0 && !ending) {
        this.#dropParcel();
        continue;
      }
      this.#isRequested = false;
      if (items.length > 0) this.#receiver.give(items.shift() as Item);
      else if (ending === "done") this.#receiver.end();
      else if (ending) this.#receiver.fail(errorFrom(ending));
      return;
    }
  }

  #dropParcel(): void {
    const due = this.#due;
    due.returned.push(...(this.#parcels.shift()?.lent ?? []));
    if (++due.credit < PARCELS_PER_CREDIT) return;
    this.#due = { credit: 0, returned: [] };
    this.#giveCredit(due);
  }
}
