import type { Chunk } from "../chunk.js";
import { indexBytesOf } from "../engine/log.js";
import { checkOptions } from "../options/check.js";
import { logRules } from "./check.js";
import { Store } from "./index/store.js";
import { isByTime } from "./shared.js";
import { copyOf, isBlob, joinPieces, type Piece } from "./source/bytes.js";
import { isSource } from "./source/source.js";
import type { LogOptions, LogSource } from "./types.js";
import { LogView } from "./view.js";

/** An index of a log's rows, which can be read while it grows. */
export class Log extends LogView {
  readonly #store: Store;
  /** The first half of a surrogate pair that ended a string. */
  #heldText = "";

  constructor(options: LogOptions = {}) {
    checkOptions(options, logRules());
    const store = new Store(options);
    super(store.shared);
    this.#store = store;
  }

  /** @internal */
  static storeOf(log: Log): Store {
    return log.#store;
  }

  /** How many of the rows are not JSON. */
  get badCount(): number {
    return this.#store.badCount;
  }

  /** How many rows `maxBytes` has dropped. */
  get dropped(): number {
    return this.#store.dropped;
  }

  /** The memory that the rows' places, times and levels take, and their order if sources are merged by time. */
  get indexBytes(): number {
    const { shared } = this.#store;
    const orderBytes = isByTime(shared) ? this.count * Uint32Array.BYTES_PER_ELEMENT : 0;
    return shared.all.parts.reduce((sum, { segment }) => sum + indexBytesOf(segment), orderBytes);
  }

  /** Adds bytes or text, cut anywhere. Resolves when the lines that it ends are rows. After a failure, it rethrows. */
  async append(data: Blob | Chunk): Promise<void> {
    this.#checkOpen();
    return this.#store.add(this.#toPiece(data, false), false);
  }

  /**
   * Adds the last data, if any, and makes a row of a last line that has no line end. A log that has had no other data
   * takes all that `openLog` does. It rejects as soon as a source fails. The rows stay, and other sources are read on.
   */
  async end(data: LogSource | readonly LogSource[] | Chunk = ""): Promise<void> {
    this.#checkOpen();
    const isWhole = !this.#store.hasData && !this.#heldText && (Array.isArray(data) || isSource(data));
    if (!isWhole) return this.#store.add(this.#toPiece(data, true), true);
    // Another source may be live, and never end.
    return new Promise((resolve, reject) => this.#store.read(data, { onFailure: reject }).then(resolve, reject));
  }

  /** Stops all work on the log and its matches, and ends its workers, which otherwise end when idle. */
  close(): void {
    this.#store.shared.close();
  }

  #checkOpen(): void {
    if (this.#store.hasEnded) throw new TypeError("The log has been ended. Add more data to a new Log.");
  }

  #toPiece(data: unknown, isLast: boolean): Piece {
    const held = this.#heldText;
    if (typeof data !== "string") {
      const piece = isBlob(data) ? data : copyOf(data);
      this.#heldText = "";
      return joinPieces(held ? [copyOf(held), piece] : [piece]);
    }
    const text = held + data;
    this.#heldText = !isLast && /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
    return joinPieces([copyOf(text.slice(0, text.length - this.#heldText.length))]);
  }
}
