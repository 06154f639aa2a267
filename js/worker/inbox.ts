import type { OpenSource, Receiver } from "../stream/pump.js";
import { MAX_UNREAD_PARCELS, type Parcel } from "./protocol.js";
import { errorFrom } from "./thread.js";

/** Credit is given for several parcels in one message, while the sender still has some to go on with. */
const PARCELS_PER_CREDIT = MAX_UNREAD_PARCELS / 2;

/** The parcels of a `Sender` on another thread, as a source. A failure takes its turn after the items before it. */
export class Inbox<Item> implements OpenSource {
  readonly #receiver: Receiver<Item>;
  readonly #giveCredit: (parcels: number) => void;
  #parcels: Parcel<Item>[] = [];
  #emptied = 0;
  #isRequested = false;

  constructor(receiver: Receiver<Item>, giveCredit: (parcels: number) => void) {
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
    this.#parcels.shift();
    if (++this.#emptied % PARCELS_PER_CREDIT === 0) this.#giveCredit(PARCELS_PER_CREDIT);
  }
}
