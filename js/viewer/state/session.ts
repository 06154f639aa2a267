// One open log and what is asked of it. The components draw this, and are told when to.

import type { Layout } from "../../log/index.js";
import { Clock } from "../clock.js";
import { titleOf } from "../format.js";
import { Loader, type LoaderEvents, SMALL_FILE_BYTES } from "../sources/loader.js";
import { canReopen } from "../sources/source.js";
import type { Chip, Filter, OpenOptions, RowKey, ViewerSource, ViewState } from "../types.js";
import { checkVersion, versionOf } from "../versions.js";
import { Cursor } from "./cursor.js";
import { Search } from "./search.js";

const TYPING_MILLISECONDS = 250;
const NO_FILTER: Filter = { query: "", chips: [] };

export class Session {
  readonly sources: readonly ViewerSource[];
  readonly options: OpenOptions;
  readonly layout: Layout;
  readonly clock: Clock;
  readonly loader: Loader;
  readonly cursor: Cursor;
  readonly onChange: () => void;
  /** Notes on how the sources were chosen. */
  readonly remarks: string[] = [];
  /** Absent until there is a log. */
  search: Search | undefined;
  /** What `search` applies. Its query is the last one that could be used. */
  filter: Filter;
  /** What the query box holds. */
  typed: string;
  queryFailure: unknown;
  /** A filter that would download a large file, and waits for the user to agree. */
  offered: Filter | undefined;
  columns: readonly string[];
  /** What "In context" left, to go back to. Its search is kept, since that of a remote file is a download. */
  left: { filter: Filter; search: Search; row: RowKey } | undefined;
  #typingTimer: ReturnType<typeof setTimeout> | undefined;
  #ownsLoader = true;

  /** `previous` is the session of the same sources that this one replaces. A live log goes on from it. */
  constructor(sources: readonly ViewerSource[], options: OpenOptions, onChange: () => void, previous?: Session) {
    const { version = 1, query = "", range, chips = [], file, pattern, context } = options.view ?? {};
    const { columns = [], layout = {}, row } = options.view ?? {};
    checkVersion(version, "view");
    this.sources = sources;
    this.options = options;
    this.onChange = onChange;
    this.layout = layout;
    this.clock = new Clock(layout.timeZone);
    this.filter = { query: "", range, chips, file, pattern, context };
    this.typed = query;
    this.columns = columns;
    const events: LoaderEvents = {
      onChange,
      onLog: (log) => {
        log.subscribe(() => this.search?.update());
        this.#apply(this.filter);
        this.cursor.start();
      },
    };
    if (previous?.loader.mustCarryOn) {
      previous.#ownsLoader = false;
      this.loader = previous.loader;
      this.loader.carryOn(layout, events);
    } else {
      this.loader = new Loader(sources, options, events);
    }
    this.cursor = new Cursor(this, row);
  }

  get name(): string {
    return this.options.name ?? titleOf(this.loader.names);
  }

  get view(): ViewState {
    const { columns, layout } = this;
    const { range, chips } = this.filter;
    const query = this.search ? this.filter.query : this.typed;
    const view = { query, range, chips, columns, layout, row: this.cursor.key };
    const version = versionOf({ ...this.filter, layout });
    return version === 1 ? view : { version, ...this.filter, ...view };
  }

  get canReopen(): boolean {
    return this.sources.every(canReopen);
  }

  /** A search downloads all of a remote file, so that of a large one waits for Enter. */
  get needsEnter(): boolean {
    return this.#isLarge && this.typed.trim() !== "";
  }

  get #isLarge(): boolean {
    return (this.loader.remote?.size ?? 0) > Math.min(SMALL_FILE_BYTES, this.options.maxBytes ?? Infinity);
  }

  /** No more rows are on their way to the list, but for a live log's new ones. */
  get isSettled(): boolean {
    return !this.loader.loading && this.search?.searched === undefined;
  }

  type(text: string): void {
    this.typed = text;
    clearTimeout(this.#typingTimer);
    if (!this.needsEnter) this.#typingTimer = setTimeout(() => this.submit(), TYPING_MILLISECONDS);
    this.onChange();
  }

  /** Applies what has been typed, at once. A search that was cut short starts again. */
  submit(text = this.typed): void {
    this.typed = text;
    clearTimeout(this.#typingTimer);
    this.queryFailure = undefined;
    if (text !== this.filter.query || this.search?.isIncomplete) this.#apply(this.filter);
    this.onChange();
  }

  /** Narrows the query. `OR` binds loosest, so a query that has one goes in brackets. */
  addTerm(term: string): void {
    const query = this.typed.trim();
    this.type(`${/\sOR\s/.test(query) ? `(${query})` : query} ${term}`.trim());
    if (!this.needsEnter) this.submit();
  }

  /** Changes a part of the filter other than its query. What would download a large file is only offered. */
  refine(change: Partial<Filter>): void {
    const filter = { ...this.filter, ...change };
    this.offered = this.search?.downloadsFor(filter) ? filter : undefined;
    if (!this.offered) this.#use(filter);
    this.onChange();
  }

  answerOffer(isAgreed: boolean): void {
    if (isAgreed && this.offered) this.#use(this.offered);
    this.offered = undefined;
    this.onChange();
  }

  /** "Not JSON" overlaps the chips of the levels, so it goes with no other. */
  toggleChip(chip: Chip): void {
    const { chips } = this.offered ?? this.filter;
    const others = chips.filter((other) => other !== chip);
    const isTurnedOn = others.length === chips.length;
    this.refine({
      chips: isTurnedOn ? [...others.filter((other) => other !== "bad" && chip !== "bad"), chip] : others,
    });
  }

  toggleColumn(field: string): void {
    const { columns } = this;
    this.columns = columns.includes(field) ? columns.filter((other) => other !== field) : [...columns, field];
    this.onChange();
  }

  /** Shows the selected row among its neighbours, with no filter. */
  showInContext(): void {
    const { filter, search } = this;
    const row = this.cursor.selected;
    if (!search || !row) return;
    this.search = undefined;
    this.typed = "";
    this.#apply(NO_FILTER);
    this.left = { filter, search, row };
    this.cursor.goToRow(row);
  }

  goBack(): void {
    if (!this.left) return;
    const { filter, search, row } = this.left;
    this.search?.stop();
    Object.assign(this, { filter, search, typed: filter.query });
    Object.assign(this, { queryFailure: undefined, left: undefined, offered: undefined });
    search.update();
    this.cursor.goToRow(row);
  }

  close(): void {
    clearTimeout(this.#typingTimer);
    if (this.#ownsLoader) this.loader.close();
  }

  #use(filter: Filter): void {
    if (this.search?.isIncomplete) {
      this.#apply(filter);
    } else {
      this.filter = filter;
      this.search?.refine(filter);
      this.#run();
    }
  }

  /** Runs a search that is new or changed. */
  async #run(): Promise<void> {
    const { search } = this;
    const shown = search?.shown;
    this.cursor.notice = undefined;
    await search?.update();
    if (shown && shown === this.search?.shown && !search.isIncomplete) this.cursor.findSelection(shown);
  }

  /** Searches with the typed query or, if that cannot be used, with the last one that could. */
  #apply(wanted: Filter): void {
    const { log } = this.loader;
    if (!log) return;
    const start = (query: string): void => {
      const filter = { ...wanted, query };
      const search = new Search(log, this.#isLarge, filter, this.onChange);
      this.search?.stop();
      this.left?.search.stop();
      Object.assign(this, { filter, search, left: undefined, offered: undefined });
      this.#run();
    };
    try {
      start(this.typed);
      this.queryFailure = undefined;
    } catch (error) {
      this.queryFailure = error;
      if (wanted !== this.filter || !this.search) start(this.filter.query);
    }
    this.onChange();
  }
}
