import type { Chunk } from "../chunk.js";
import { type OpenSource, Pump, type Receiver } from "../stream/pump.js";
import type { Label, Stage } from "../stream/stage.js";
import { type Credit, MAX_UNREAD_PARCELS, PARCEL_BYTES, type Parcel, type Timing } from "./protocol.js";
import type { PostedError } from "./thread.js";

/** Turns chunks into items that can be posted, and holds those until they are taken. */
export interface Packer<Item> {
  /** About how much `take` would give. */
  readonly heldBytes: number;
  readonly isOver: boolean;
  feed(chunk: Chunk): void;
  end(): void;
  /** Does a short piece of work. Returns false if the chunk is used up. */
  step(): boolean;
  /** Adds the items' buffers to `transfer`. It may be called after `close`. */
  take(transfer: ArrayBuffer[]): Item[];
  /** For a packer that only lends its buffers. */
  reuse?(buffer: ArrayBuffer): void;
  close(): void;
}

export interface Route<Item> {
  post(parcel: Parcel<Item>, transfer: ArrayBuffer[]): void;
  /** Resolves when another parcel may follow the last, even if it is not full. */
  gap(): Promise<void>;
  describe(error: unknown): PostedError;
  onLabel?(label: Label): void;
}

/**
 * Reads a source through a packer, and posts parcels while it has credit.
 *
 * Each message costs the page tens of microseconds. So what comes after a silence goes at once, and what follows within
 * the route's gap is gathered.
 */
export class Sender<Item> {
  readonly #packer: Packer<Item>;
  readonly #route: Route<Item>;
  readonly #steps: Pump<Chunk, undefined>;
  #label: Label | undefined;
  #credit = MAX_UNREAD_PARCELS;
  #onCredit: (() => void) | undefined;
  #isInGap = false;
  #hasNews = false;
  #isOver = false;

  /** Opens the source, and reads nothing yet. */
  constructor(
    open: (receiver: Receiver<Chunk>) => OpenSource,
    packer: Packer<Item>,
    timing: Timing,
    route: Route<Item>,
  ) {
    this.#packer = packer;
    this.#route = route;
    const stage: Stage<Chunk, undefined> = {
      borrowsChunks: true,
      get isFinished(): boolean {
        return packer.isOver;
      },
      label: (label) => {
        this.#label = label;
        route.onLabel?.(label);
      },
      feed: (chunk) => packer.feed(chunk),
      end: () => packer.end(),
      take: () => (packer.step() ? [undefined] : undefined),
      close: () => packer.close(),
    };
    this.#steps = new Pump(stage, open, timing);
  }

  /** Reads the source until it ends, fails or is cancelled. */
  async run(): Promise<void> {
    let ending: Parcel<Item>["ending"] = "done";
    try {
      while (!(await this.#steps.next()).done) {
        this.#hasNews = true;
        if (this.#packer.heldBytes >= PARCEL_BYTES) this.#post();
        else if (!this.#isInGap) this.#postAndWait();
        while (this.#credit <= 0 && !this.#isOver) await new Promise<void>((resolve) => (this.#onCredit = resolve));
      }
    } catch (error) {
      ending = this.#route.describe(error);
    }
    this.#post(ending);
    this.#isOver = true;
  }

  addCredit({ credit, returned }: Credit): void {
    for (const buffer of returned) this.#packer.reuse?.(buffer);
    this.#credit += credit;
    this.#onCredit?.();
  }

  cancel(reason?: unknown): void {
    this.#isOver = true;
    this.#steps.return(reason);
    this.#onCredit?.();
  }

  #postAndWait(): void {
    this.#post();
    this.#isInGap = true;
    this.#route.gap().then(() => {
      this.#isInGap = false;
      if (this.#hasNews) this.#postAndWait();
    });
  }

  #post(ending?: Parcel<Item>["ending"]): void {
    this.#hasNews = false;
    if (this.#isOver) return;
    const transfer: ArrayBuffer[] = [];
    const parcel = {
      label: this.#label,
      items: this.#packer.take(transfer),
      lent: this.#packer.reuse && transfer,
      ending,
    };
    this.#label = undefined;
    this.#credit--;
    this.#route.post(parcel, transfer);
  }
}
