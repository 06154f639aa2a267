/** @jsxImportSource preact */

// The custom element: its attributes, methods and events, and the life of its session.

import { render } from "preact";
import type { Layout } from "../log/index.js";
import { ChangeReporter, type Emit } from "./changes.js";
import { readDrop } from "./drop.js";
import { leftOutText } from "./folder.js";
import { messageOf } from "./format.js";
import { Session } from "./state/session.js";
import { styleSheetFor } from "./styles/index.js";
import type { CellRenderer, OpenOptions, ViewerEventMap, ViewerSource, ViewState } from "./types.js";
import { Renderer } from "./ui/cell.js";
import { DropZone } from "./ui/drop-zone.js";
import { Viewer } from "./ui/viewer.js";
import { hideRegistries, windowOf } from "./window.js";

/** A server has no HTMLElement, and must still be able to import this module. */
const BaseElement = (globalThis.HTMLElement ?? Object) as typeof HTMLElement;
const PROPERTIES = ["src", "live", "query", "theme", "renderCell"] as const;

interface Opened {
  session: Session;
  reporter: ChangeReporter;
  /** The `src` attribute, a call of `open`, or the user's own files. */
  origin: "src" | "call" | "user";
  /** Tells Preact that one log's components are not another's. */
  key: object;
}

type Listener<Name extends keyof ViewerEventMap> = (event: ViewerEventMap[Name]) => void;

export interface JsonLogViewer {
  addEventListener<Name extends keyof ViewerEventMap>(
    name: Name,
    listener: Listener<Name>,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener<Name extends keyof HTMLElementEventMap>(
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...args: Parameters<HTMLElement["addEventListener"]>): void;
}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface only types the events of an inherited method.
export class JsonLogViewer extends BaseElement {
  static readonly observedAttributes = ["src", "live", "query"];
  readonly #root = this.attachShadow({ mode: "open" });
  #opened: Opened | undefined;
  /** What was open when the element left the page, to open again if it comes back. */
  #resume: (() => void) | undefined;
  #isSrcDue = false;
  #renderCell: CellRenderer | undefined;
  /** Why the last drop opened nothing. */
  #dropProblem: string | undefined;
  #connections = 0;
  #isDrawDue = false;

  constructor() {
    super();
    for (const name of ["dragover", "dragleave", "drop"] as const) {
      this.addEventListener(name, (event) => this.#onDrag(event));
    }
  }

  /** The address of the log. */
  get src(): string {
    return this.getAttribute("src") ?? "";
  }
  set src(address: string | null | undefined) {
    this.#reflect("src", address);
  }

  /** Whether `src` keeps growing. */
  get live(): boolean {
    return this.hasAttribute("live");
  }
  set live(isLive: boolean | "" | null | undefined) {
    // A template's bare attribute may arrive here as an empty string.
    this.toggleAttribute("live", isLive === "" || !!isLive);
  }

  /** The query that the list applies. As with an input's `value`, the attribute does not follow what is typed. */
  get query(): string {
    return this.#opened?.session.view.query ?? this.getAttribute("query") ?? "";
  }
  set query(text: string | null | undefined) {
    this.#reflect("query", text ?? "");
  }

  /** Without one, the viewer follows the page's `color-scheme`. */
  get theme(): string {
    return this.getAttribute("theme") ?? "";
  }
  set theme(theme: string | null | undefined) {
    this.#reflect("theme", theme);
  }

  /** Turns a value into a link or a node, wherever a row shows it. */
  get renderCell(): CellRenderer | undefined {
    return this.#renderCell;
  }
  set renderCell(renderer: CellRenderer | null | undefined) {
    this.#renderCell = renderer ?? undefined;
    this.#drawSoon();
  }

  /** What the user is looking at, to give to `open` later. */
  get view(): ViewState | undefined {
    return this.#opened?.session.view;
  }

  /** Shows a log in place of the one that is open. A failure is shown, and is a `logerror` event. */
  open(source: ViewerSource | Iterable<ViewerSource>, options: OpenOptions = {}): void {
    const isList = typeof source === "object" && source !== null && Symbol.iterator in source;
    this.#isSrcDue = false;
    this.#open(isList ? [...source] : [source as ViewerSource], options, "call");
  }

  /** Ends the log's connections and workers, and shows the place to drop files. */
  close(): void {
    this.#isSrcDue = false;
    this.#end();
    this.#draw();
  }

  /** Goes to the rows, where the keys work. */
  override focus(options?: FocusOptions): void {
    this.#root.querySelector<HTMLElement>(".rows, input[type=file]")?.focus(options);
  }

  connectedCallback(): void {
    this.#root.adoptedStyleSheets = [styleSheetFor(this)];
    this.#connections++;
    // A frame that was asked of another window may never come.
    this.#isDrawDue = false;
    // A property that was set before the element was defined hides the accessor of its name.
    for (const name of PROPERTIES) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#resume?.();
    if (this.#isSrcDue) queueMicrotask(() => this.#openSrc());
    else this.#draw();
  }

  adoptedCallback(): void {
    hideRegistries(this.#root);
  }

  disconnectedCallback(): void {
    // An element that is only moved is back before this runs.
    queueMicrotask(() => {
      const opened = this.#opened;
      if (this.isConnected || !opened) return;
      const { sources, options, view, canReopen, cursor } = opened.session;
      this.#end();
      this.#draw();
      if (!canReopen) return;
      this.#resume = () => {
        this.#open(sources, { ...options, view }, opened.origin);
        if (this.#opened && !cursor.isFollowing) this.#opened.session.cursor.top = cursor.top;
      };
    });
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (name === "query") {
      this.#setQuery(value ?? "");
    } else if (value !== old && (name === "src" || this.#opened?.origin === "src")) {
      // A framework sets attributes one by one, and the log should open once, with all of them.
      this.#isSrcDue = true;
      this.#resume = undefined;
      queueMicrotask(() => this.#openSrc());
    }
  }

  #reflect(name: string, value: string | null | undefined): void {
    if (value === null || value === undefined) this.removeAttribute(name);
    else this.setAttribute(name, value);
  }

  /** A page that hands back the query it was told of must not undo what has been typed since. */
  #setQuery(text: string): void {
    if (!this.#opened || text === this.#opened.reporter.query) return;
    this.#opened.reporter.query = text;
    this.#opened.session.submit(text);
  }

  #openSrc(): void {
    if (!this.#isSrcDue || !this.isConnected) return;
    this.#isSrcDue = false;
    if (this.src) this.#open([this.src], { live: this.live }, "src");
    else this.close();
  }

  #open(sources: readonly ViewerSource[], options: OpenOptions, origin: Opened["origin"], previous?: Session): void {
    const hadFocus = this.#root.activeElement !== null;
    const view = { query: this.getAttribute("query") ?? "", ...options.view };
    const session = new Session(sources, { ...options, view }, () => this.#drawSoon(), previous);
    this.#end();
    this.#opened = { session, reporter: new ChangeReporter(session, this.#emit), origin, key: {} };
    this.#draw();
    if (hadFocus) this.focus();
  }

  #end(): void {
    this.#opened?.session.close();
    this.#opened = undefined;
    this.#resume = undefined;
    this.#dropProblem = undefined;
  }

  readonly #reopen = (layout: Layout): void => {
    if (!this.#opened) return;
    const { session, origin } = this.#opened;
    this.#open(session.sources, { ...session.options, view: { ...session.view, layout } }, origin, session);
    this.#emit("viewchange", { view: this.#opened.session.view });
  };

  readonly #openFiles = (files: File[]): void => {
    if (files.length === 0) return;
    this.#open(files, {}, "user");
    this.#emit("filesopen", { files });
    this.focus();
  };

  /** A log that the page chose is not the user's to replace. */
  #onDrag(event: DragEvent): void {
    const takesFiles = !this.#opened || this.#opened.origin === "user";
    if (!takesFiles || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    this.#root.firstElementChild?.toggleAttribute("data-dragging", event.type === "dragover");
    if (event.type === "drop") this.#onDrop(event.dataTransfer);
  }

  async #onDrop(transfer: DataTransfer): Promise<void> {
    try {
      const { files, leftOut } = await readDrop(transfer);
      this.#openFiles(files);
      if (leftOut.length > 0) this.#opened?.session.remarks.push(leftOutText(leftOut));
    } catch (error) {
      this.#dropProblem = messageOf(error);
      this.#opened?.session.cursor.say(this.#dropProblem);
      this.#draw();
    }
  }

  readonly #emit: Emit = (name, detail) => {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true }));
  };

  #drawSoon(): void {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    windowOf(this).requestAnimationFrame(() => {
      this.#isDrawDue = false;
      this.#draw();
      this.#opened?.reporter.report();
    });
  }

  #draw(): void {
    const opened = this.#opened;
    const content = opened ? (
      <Renderer.Provider value={this.#renderCell}>
        <Viewer key={opened.key} session={opened.session} connections={this.#connections} onReopen={this.#reopen} />
      </Renderer.Provider>
    ) : (
      <DropZone problem={this.#dropProblem} onFiles={this.#openFiles} />
    );
    render(content, this.#root);
  }
}
