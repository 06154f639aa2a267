// The rows on screen. Only those, and a few around them, are read.
//
// A view changes while it is looked at: rows are added, dropped or, in a remote file, put before the first. So the list
// is drawn from a snapshot, and the next snapshot, the scroll range and the scroll position all change at once, when
// its rows have been read. That is why rows do not blink or slide.

import type { LogView, Row } from "../../log/index.js";
import { indexIn, isSameRow } from "../rows.js";
import { coalesce, isAbort } from "../state/coalesce.js";
import type { Jump } from "../state/cursor.js";
import { readRows } from "../state/large-rows.js";
import type { Session } from "../state/session.js";
import { windowOf } from "../window.js";
import { ROW_HEIGHT, Scroller } from "./scroller.js";

const SPARE_ROWS = 20;
/** More of a remote file is fetched when the end of what is loaded is this near. */
const NEAR_EDGE_ROWS = 50;

interface Snapshot {
  view: LogView | undefined;
  count: number;
  /** The place in the view of the first of `rows`. */
  start: number;
  rows: Row[];
}

export class RowWindow {
  readonly scroller = new Scroller();
  snapshot: Snapshot = { view: undefined, count: 0, start: 0, rows: [] };
  readonly #session: Session;
  readonly #redraw: () => void;
  #element: HTMLElement | undefined;
  #watched: { view: LogView; stop: () => void } | undefined;
  #isStale = false;
  #isExtending = false;
  /** Rows were dropped to load more. Very long lines put both ends near, so the next load waits for the user to move. */
  #isFull = false;

  constructor(session: Session, redraw: () => void) {
    this.#session = session;
    this.#redraw = redraw;
  }

  /** The place of the first row on screen, and the rows. One that is still being read is `undefined`. */
  get visible(): { first: number; rows: (Row | undefined)[] } {
    const { count, start, rows } = this.snapshot;
    const [first, end] = this.#rangeAt(this.scroller.place, count);
    return { first, rows: Array.from({ length: end - first }, (_, at) => rows[first + at - start]) };
  }

  /** Returns the function that detaches it. */
  attach(element: HTMLElement): () => void {
    this.#element = element;
    this.#isStale = true;
    // A browser forgets how far an element was scrolled when it is moved in the page.
    this.scroller.moveTo(this.scroller.place);
    const observer = new (windowOf(element).ResizeObserver)(() => {
      this.#fitHeight(element);
      this.#redraw();
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      this.#watched?.stop();
      this.#watched = undefined;
    };
  }

  onScroll(): void {
    if (!this.scroller.onScroll()) return;
    const { loader, cursor } = this.#session;
    this.#isFull = false;
    cursor.setFollowing(!!loader.liveState && this.scroller.isAtEnd && !loader.remote?.hasLater);
    this.#redraw();
  }

  /** Brings the snapshot in line with the view, the cursor and the scroll position. */
  readonly refresh = coalesce(
    async () => {
      const view = this.#session.search?.shown;
      if (!view || !this.#element) return;
      this.#watch(view);
      if (this.#isCurrent(view)) this.#extend(view);
      else await this.#read(view, this.#element);
    },
    (error) => this.#fail(error),
  );

  /** A notice or the details can take room from the list, and must not hide its last row or the chosen one. */
  #fitHeight(element: HTMLElement): void {
    const { scroller } = this;
    if (element.clientHeight === scroller.height) return;
    const { first, rows } = this.visible;
    const at = rows.findIndex((row) => isSameRow(row, this.#session.cursor.selected));
    const wasAtEnd = scroller.place > 0 && scroller.isAtEnd;
    scroller.fit(element, this.snapshot.count);
    if (wasAtEnd) scroller.moveTo(Infinity);
    if (at >= 0) scroller.moveTo(scroller.placeThatShows(first + at));
  }

  #rangeAt(place: number, count: number): [first: number, end: number] {
    const { height } = this.scroller;
    const top = Math.max(0, Math.min(place, count * ROW_HEIGHT - height));
    return [Math.floor(top / ROW_HEIGHT), Math.min(count, Math.ceil((top + height) / ROW_HEIGHT))];
  }

  #watch(view: LogView): void {
    if (this.#watched?.view === view) return;
    this.#watched?.stop();
    const stop = view.subscribe(() => {
      this.#isStale = true;
      this.#session.onChange();
    });
    this.#watched = { view, stop };
  }

  #isCurrent(view: LogView): boolean {
    const { jump, isFollowing } = this.#session.cursor;
    if (this.#isStale || jump || view !== this.snapshot.view) return false;
    if (isFollowing && !this.scroller.isAtEnd) return false;
    return this.visible.rows.every((row) => row !== undefined);
  }

  async #read(view: LogView, element: HTMLElement): Promise<void> {
    const { cursor } = this.#session;
    const { scroller } = this;
    const { count } = view;
    this.#fitHeight(element);
    const jump = cursor.isFollowing ? "end" : cursor.jump;
    const isNewView = view !== this.snapshot.view;
    const shift = isNewView ? 0 : this.#shiftIn(view);
    const jumpPlace = jump ? this.#placeOf(jump, view, shift) : isNewView ? 0 : undefined;
    const jumpIndex = typeof jump === "object" ? indexIn(view, jump.row) : undefined;
    if (cursor.jump) this.#isFull = false;
    cursor.jump = undefined;
    this.#isStale = false;

    const [first, end] = this.#rangeAt(jumpPlace ?? scroller.place + shift, count);
    const start = Math.max(0, first - SPARE_ROWS);
    const wasFollowing = cursor.isFollowing;
    const rows = await readRows(view, start, end + SPARE_ROWS);

    this.#fitHeight(element);
    // The user may have scrolled meanwhile, and so have stopped following.
    const place = jumpPlace === undefined || (wasFollowing && !cursor.isFollowing) ? scroller.place + shift : jumpPlace;
    this.snapshot = { view, count, start, rows };
    scroller.fit(element, count);
    if (place !== scroller.place) scroller.moveTo(place);
    // The list may have become shorter meanwhile, as when a notice appears.
    if (jumpIndex !== undefined) scroller.moveTo(scroller.placeThatShows(jumpIndex));
    this.#redraw();
  }

  /** By how many pixels the rows of the snapshot have moved in the view. */
  #shiftIn(view: LogView): number {
    const { start, rows } = this.snapshot;
    // Several sources are merged as they are read, and someone at the top wants to stay there.
    if (rows.length === 0 || (this.scroller.place === 0 && view !== this.#session.loader.remote)) return 0;
    const at = Math.max(0, Math.min(this.visible.first - start, rows.length - 1));
    return (indexIn(view, rows[at] as Row) - (start + at)) * ROW_HEIGHT;
  }

  #placeOf(jump: Jump, view: LogView, shift: number): number {
    if (jump === "end") return Infinity;
    const index = indexIn(view, jump.row);
    const { scroller } = this;
    if (jump.alignment === "nearest") return scroller.placeThatShows(index, scroller.place + shift);
    return jump.alignment === "top" ? index * ROW_HEIGHT : scroller.placeThatCentres(index);
  }

  /** Loads more of a remote file, on the side that the user has come near. */
  #extend(view: LogView): void {
    const { loader, cursor } = this.#session;
    const { remote } = loader;
    if (view !== remote || this.#isExtending || this.#isFull || cursor.isMoving || loader.failure !== undefined) return;
    const [first, end] = this.#rangeAt(this.scroller.place, view.count);
    const above = remote.hasEarlier ? first : Infinity;
    const below = remote.hasLater ? view.count - end : Infinity;
    if (Math.min(above, below) >= NEAR_EDGE_ROWS) return;
    this.#isExtending = true;
    (above <= below ? remote.loadEarlier() : remote.loadLater())
      .then(({ dropped }) => {
        this.#isFull = dropped > 0;
      })
      .catch((error: unknown) => this.#fail(error))
      .finally(() => {
        this.#isExtending = false;
        this.#session.onChange();
      });
  }

  #fail(error: unknown): void {
    if (!isAbort(error)) this.#session.loader.fail(error);
  }
}
