// Spaces out the states of a growing value.
//
// A state copies each open container that has changed. For an object of 2,500 keys in 16-byte pieces, a state for
// every piece would copy three million members. So a state is made when the input has paid for it, or else a frame
// after it was first held back.

const FRAME_MS = 16;
/** A state that copies no more members than this is always made. */
const FREE_COST = 100;

export class Throttle {
  /** Called when a state that was held back has become due, even if no more input comes. */
  wake: (() => void) | undefined;
  #bytes = 0;
  #heldSince = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isOverdue = false;

  /** Each byte of input pays for copying one member. */
  pay(bytes: number): void {
    this.#bytes += bytes;
  }

  /**
   * Whether to make a state now that would copy `cost` members. If not, ask again after more input or a `wake`, which
   * comes within `patience` milliseconds.
   */
  allows(cost: number, patience = FRAME_MS): boolean {
    // While input keeps coming in microtasks, the timer gets no turn.
    const isLate = this.#isOverdue || (this.#timer !== undefined && performance.now() - this.#heldSince >= patience);
    if (cost <= FREE_COST + this.#bytes || isLate) {
      this.reset();
      return true;
    }
    if (this.#timer === undefined) {
      this.#heldSince = performance.now();
      this.#timer = setTimeout(() => {
        this.#isOverdue = true;
        this.wake?.();
      }, patience);
    }
    return false;
  }

  /** Call when a state is made without asking, and when the stream is over. */
  reset(): void {
    if (this.#timer !== undefined) clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isOverdue = false;
    this.#bytes = 0;
  }
}
