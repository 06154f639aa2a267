// Where the user is in the log: the selected row, following, and the ways of going somewhere else.

import { sleep } from "../../fetch/backoff.js";
import type { LogView, RemoteLog, Row } from "../../log/index.js";
import type { Clock } from "../clock.js";
import { digits } from "../format.js";
import { indexIn, isIn, isSameRow } from "../rows.js";
import type { Loader } from "../sources/loader.js";
import type { OpenOptions, RowKey } from "../types.js";
import { isAbort } from "./coalesce.js";
import { rowAt } from "./large-rows.js";
import type { Search } from "./search.js";

const WAIT_MILLISECONDS = 50;
/** Digits are a line's number up to this many. More are a time since 1970. */
const LINE_NUMBER = /^\d{1,9}$/;

/** What a cursor needs of its session. */
interface Surroundings {
  readonly loader: Loader;
  readonly clock: Clock;
  readonly search: Search | undefined;
  readonly isSettled: boolean;
  readonly options: OpenOptions;
  onChange(): void;
}

type Alignment = "top" | "centre" | "nearest";

/** Where the list is asked to scroll: to its end, or to a row. */
export type Jump = "end" | { row: RowKey; alignment: Alignment };

export class Cursor {
  selected: Row | undefined;
  isFollowing = false;
  /** The list takes this, and clears it. */
  jump: Jump | undefined;
  /** The first row on screen, which the list keeps up to date. A new log opens there if it is set before. */
  top: Row | undefined;
  /** What the last action has to say, such as why a move ended elsewhere than asked. */
  notice: string | undefined;
  readonly #session: Surroundings;
  /** The row of a stored view, until it has been found. */
  #awaited: RowKey | undefined;
  /** The row that was selected until a filter hid it. The keys go on from where it was. */
  #hidden: Row | undefined;
  /** Where the keys have led, which can be ahead of the selection while its row is read. */
  #stepped: number | undefined;
  /** Of the move in hand. A later move ends it. */
  #move: AbortController | undefined;

  constructor(session: Surroundings, awaited: RowKey | undefined) {
    this.#session = session;
    this.#awaited = awaited;
  }

  /** The row to store in a view. */
  get key(): RowKey | undefined {
    const row = this.#session.loader.tail ? undefined : (this.#awaited ?? this.selected);
    return row && (row.source ? { offset: row.offset, source: row.source } : { offset: row.offset });
  }

  get isMoving(): boolean {
    return this.#move !== undefined;
  }

  /** Takes up the place at which a new log opens. */
  start(): void {
    const { loader, options, search } = this.#session;
    // A stream starts anew with each visit, so a stored row means nothing in it. A live file has no `tail`.
    this.isFollowing = !!loader.tail || (!!options.live && !this.#awaited);
    if (this.isFollowing) return;
    if (this.#awaited || this.top) {
      this.#showRows(this.#awaited, this.top);
    } else if (loader.remote && options.from !== "start" && !search?.isFiltered) {
      this.jump = "end";
    }
  }

  select(row: Row | undefined): void {
    this.#cancel();
    this.selected = row;
    this.#hidden = undefined;
    if (row) this.isFollowing = false;
    this.#session.onChange();
  }

  /** After a change of filter, shows the selected row in `view` or, if it is not there, lets go of it. */
  findSelection(view: LogView): void {
    const row = this.selected;
    if (!row || this.isMoving) return;
    if (isIn(view, row)) {
      this.jump = { row, alignment: "nearest" };
    } else if (this.#session.search?.isFiltered) {
      this.selected = undefined;
      this.#hidden = row;
    }
    this.#session.onChange();
  }

  /** Ends the move in hand, where it is. */
  stop(): void {
    this.#cancel();
    this.#session.onChange();
  }

  setFollowing(isFollowing: boolean): void {
    if (isFollowing === this.isFollowing) return;
    this.isFollowing = isFollowing;
    this.#session.onChange();
    if (!isFollowing) return;
    this.#session.loader.poll();
    this.#run(async (view, signal) => {
      const remote = this.#asRemote(view);
      if (remote?.hasLater) await remote.seekOffset(Infinity, { signal });
    });
  }

  /** Moves the selection by some rows, or selects the first on screen if there is none. */
  step(rows: number): void {
    const view = this.#session.search?.shown;
    const wanted = view && this.#placeAfterStep(view, rows);
    if (!view || wanted === undefined) return;
    const index = Math.max(0, Math.min(wanted, view.count - 1));
    this.#run((_, signal) => this.#land(view, index, signal, "nearest"));
    this.#stepped = index;
  }

  goToEdge(edge: "start" | "end"): void {
    this.#run(async (view, signal) => {
      await this.#asRemote(view)?.seekOffset(edge === "start" ? 0 : Infinity, { signal });
      await this.#land(view, edge === "start" ? 0 : Infinity, signal);
    });
  }

  goToRow(key: RowKey): void {
    this.#showRows(key, undefined);
  }

  /** Goes to what the user has typed: a line's number or a time. Returns whether it was either. */
  goTo(text: string): boolean {
    const number = text.replaceAll(",", "");
    const time = this.#session.clock.parse(text, (this.selected ?? this.top)?.time ?? Date.now());
    if (LINE_NUMBER.test(number)) this.#goToLine(Number(number));
    else if (!Number.isNaN(time)) this.goToTime(time);
    else this.say(`"${text}" is not a line or a time. Write 1200, 22:03 or 2026-05-01 22:03:00.`);
    return this.isMoving;
  }

  goToTime(time: number): void {
    this.#run(async (view, signal) => {
      const remote = this.#asRemote(view);
      // In a log that is newest first, a row that has not been read yet may be nearer to the time.
      if (!remote) await this.#waitFor(() => (view.isNewestFirst ? Infinity : view.indexOfTime(time)), view, signal);
      const index = remote ? await remote.seekTime(time, { signal }) : view.indexOfTime(time);
      const [earliest, latest] = view.isNewestFirst ? [view.count - 1, 0] : [0, view.count - 1];
      const isPastAll = index >= view.count;
      const row = await this.#land(view, isPastAll ? latest : index, signal);
      const asked = this.#session.clock.formatShort(time);
      const hasOlder = view.isNewestFirst ? remote?.hasLater : remote?.hasEarlier;
      if (isPastAll) {
        this.notice = `No row in the list is at or after ${asked}, so this is the ${view.isNewestFirst ? "newest" : "last"}.`;
      } else if (index === earliest && !hasOlder && row?.time !== time) {
        this.notice = view.isNewestFirst ? `The oldest row is after ${asked}.` : `The list starts after ${asked}.`;
      }
    });
  }

  say(notice: string | undefined): void {
    this.notice = notice;
    this.#session.onChange();
  }

  #placeAfterStep(view: LogView, rows: number): number | undefined {
    if (this.#stepped !== undefined) return this.#stepped + rows;
    const from = this.selected ?? this.#hidden;
    if (!from) return this.top && indexIn(view, this.top);
    if (isIn(view, from)) return indexIn(view, from) + rows;
    // The row is between two of the view's, so the later of those is already one step down.
    const isMerged = this.#session.loader.names.length > 1;
    const next = isMerged && from.time !== undefined ? view.indexOfTime(from.time) : indexIn(view, from);
    return rows > 0 ? next + rows - 1 : next + rows;
  }

  /** Selects `key`, and scrolls so that `top` is the first row on screen. */
  #showRows(key: RowKey | undefined, top: RowKey | undefined): void {
    this.#run(async (view, signal) => {
      if (key) {
        const row = await this.#land(view, await this.#reach(view, key, signal), signal);
        if (!isSameRow(row, key)) this.notice = "That row is not in the list, so this is the nearest.";
      }
      if (top) {
        await this.#reach(view, top, signal);
        if (!signal.aborted) this.jump = { row: top, alignment: "top" };
      }
    });
    this.#awaited = key;
  }

  /** Loads a row, or waits for it, and gives its place. */
  async #reach(view: LogView, key: RowKey, signal: AbortSignal): Promise<number> {
    const remote = this.#asRemote(view);
    if (remote) await remote.seekOffset(key.offset, { signal });
    else await this.#waitFor(() => indexIn(view, key), view, signal);
    return indexIn(view, key);
  }

  /** Among several sources, the line is one of the selected row's own. */
  #goToLine(line: number): void {
    const source = (this.selected ?? this.top)?.source ?? 0;
    const { names } = this.#session.loader;
    const name = `Line ${digits(line)}${names.length > 1 ? ` of ${names[source]}` : ""}`;
    this.#run(async (view, signal) => {
      const remote = this.#asRemote(view);
      if (remote) await this.#readUpToLine(remote, line, signal);
      else await this.#waitFor(() => view.indexOfLine(line, source), view, signal);
      const index = view.indexOfLine(line, source);
      const row = await this.#land(view, index, signal);
      if (row?.line === line && (row.source ?? 0) === source) {
        this.notice = names.length > 1 ? `${name}.` : undefined;
        return;
      }
      const isPastEnd = index >= view.count;
      const otherwise = isPastEnd ? "is past the end" : "starts no row";
      const reason = this.#session.search?.isFiltered ? "is not among the matches" : otherwise;
      const landing = row?.line ? ` This is the ${isPastEnd ? "last" : "next"}, line ${digits(row.line)}.` : "";
      this.notice = `${name} ${reason}.${landing}`;
    });
  }

  /** A remote file's lines have numbers only once it has been read from its start. */
  async #readUpToLine(remote: RemoteLog, line: number, signal: AbortSignal): Promise<void> {
    this.say("Counting lines from the start of the file…");
    const first = await rowAt(remote, 0);
    if (first?.line === undefined || first.line > line) await remote.seekOffset(0, { signal });
    while (remote.hasLater && remote.indexOfLine(line) >= remote.count) await remote.loadLater({ signal });
  }

  /** The view, if it is a window on a remote file, and not matches. */
  #asRemote(view: LogView): RemoteLog | undefined {
    const { remote } = this.#session.loader;
    return view === remote ? remote : undefined;
  }

  /** Waits until the row that `find` looks for has been read, or no more will be. */
  async #waitFor(find: () => number, view: LogView, signal: AbortSignal): Promise<void> {
    const session = this.#session;
    // Until all of several sources have been read, a row's place among the others may change.
    const isFound = (): boolean => session.loader.names.length === 1 && find() < view.count;
    while (!isFound() && !session.isSettled && session.search?.shown === view && !signal.aborted) {
      await sleep(WAIT_MILLISECONDS, signal);
    }
  }

  async #land(
    view: LogView,
    index: number,
    signal: AbortSignal,
    alignment: Alignment = "centre",
  ): Promise<Row | undefined> {
    const row = await rowAt(view, Math.min(index, view.count - 1));
    if (view !== this.#session.search?.shown && !signal.aborted) this.#cancel();
    signal.throwIfAborted();
    this.selected = row;
    this.#hidden = undefined;
    this.isFollowing = false;
    this.jump = row && { row, alignment };
    return row;
  }

  #run(work: (view: LogView, signal: AbortSignal) => Promise<unknown>): void {
    const { search, loader } = this.#session;
    if (!search) return;
    this.#cancel();
    const move = new AbortController();
    this.#move = move;
    this.#session.onChange();
    work(search.shown, move.signal)
      .catch((error: unknown) => isAbort(error) || loader.fail(error))
      .finally(() => {
        if (this.#move === move) this.#forgetMove();
        this.#session.onChange();
      });
  }

  #cancel(): void {
    this.#move?.abort();
    this.#forgetMove();
    this.notice = undefined;
  }

  #forgetMove(): void {
    this.#move = undefined;
    this.#awaited = undefined;
    this.#stepped = undefined;
  }
}
