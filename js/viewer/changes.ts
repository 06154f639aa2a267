// Turns the changes of a session into the element's events.

import type { Row } from "../log/index.js";
import { isSameRow } from "./rows.js";
import type { Session } from "./state/session.js";
import type { ViewerEventMap } from "./types.js";

export type Emit = <Name extends keyof ViewerEventMap>(name: Name, detail: ViewerEventMap[Name]["detail"]) => void;

export class ChangeReporter {
  /** The query that the page knows of: the last that it set, or was told. */
  query: string;
  readonly #session: Session;
  readonly #emit: Emit;
  #view: string;
  #row: Row | undefined;
  #failure: unknown;

  constructor(session: Session, emit: Emit) {
    this.#session = session;
    this.#emit = emit;
    this.query = session.view.query;
    this.#view = JSON.stringify(session.view);
  }

  report(): void {
    const { view, cursor, loader, queryFailure } = this.#session;
    // An unusable query is not applied, and a page that set it should not have it replaced by the last good one.
    if (view.query !== this.query && queryFailure === undefined) {
      this.query = view.query;
      this.#emit("querychange", { query: view.query });
    }
    if (cursor.selected !== this.#row && !isSameRow(cursor.selected, this.#row)) {
      this.#row = cursor.selected;
      this.#emit("rowselect", { row: cursor.selected });
    }
    if (JSON.stringify(view) !== this.#view) {
      this.#view = JSON.stringify(view);
      this.#emit("viewchange", { view });
    }
    if (loader.failure !== this.#failure) {
      this.#failure = loader.failure;
      if (loader.failure !== undefined) this.#emit("logerror", { error: loader.failure });
    }
  }
}
