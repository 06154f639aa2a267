import { type ColumnsPlan, Misfit, type Piece, type Records } from "../engine/index.js";
import type { Failure } from "../errors.js";
import type { Progress } from "../options/types.js";
import { PlainDecoder } from "../records/plain-decoder.js";
import type { Label, Stage } from "../stream/stage.js";
import { absenceError, refusalError } from "./messages.js";
import { columnsRules } from "./options.js";
import { Tables } from "./tables.js";
import type { ColumnsOptions, Table } from "./types.js";

/** The stage behind `parseColumns`, in both entries. It holds no core: its reader may stand for one in a worker. */
export class ColumnStage<In> implements Stage<In, Table> {
  readonly #plan: ColumnsPlan;
  readonly #onError: ColumnsOptions["onError"];
  readonly #decoder: PlainDecoder<In>;
  readonly #tables: Tables;
  /** The indexes of the columns whose field some record has had. */
  readonly #seen = new Set<number>();
  /** Known once there has been a record. */
  #firstKeys: string | undefined;
  /** What ends the stream, once the rows before it have been taken. */
  #failure: Failure | undefined;
  #isClosed = false;

  /** `plan` is what `columnsPlanOf` made of the options, and `reader` reads by it. */
  constructor(reader: Records<In>, plan: ColumnsPlan, options: ColumnsOptions) {
    const { accumulate = false, onError, onProgress } = options;
    this.#plan = plan;
    this.#onError = onError;
    this.#tables = new Tables(plan.columns, accumulate);
    const countRows =
      onProgress && ((progress: Progress) => onProgress({ ...progress, values: this.#tables.rowCount }));
    const forPieces = { ...options, batch: true, onProgress: countRows };
    this.#decoder = new PlainDecoder(() => reader, forPieces, { takes: Object.keys(columnsRules()) });
  }

  get isFinished(): boolean {
    return this.#decoder.isFinished && !this.#tables.hasRows && !this.#failure;
  }

  onWake(wake: () => void): void {
    this.#tables.throttle.wake = wake;
  }

  label(label: Label): void {
    this.#decoder.label(label);
  }

  feed(input: In): void {
    this.#decoder.feed(input);
  }

  end(): void {
    this.#decoder.end();
  }

  close(): void {
    this.#isClosed = true;
    this.#decoder.close();
    this.#tables.close();
  }

  take(): Table[] | undefined {
    if (this.#failure) throw this.#failure.error;
    let hasWorked = true;
    try {
      hasWorked = this.#read();
    } catch (error) {
      this.#failure = { error };
      this.#decoder.close();
    }
    const table = this.#tables.take(this.#decoder.isFinished);
    if (table) return [table];
    return hasWorked ? [] : undefined;
  }

  takeHeld(): Table[] {
    const table = this.#tables.isSpoiled ? undefined : this.#tables.take(true);
    return table ? [table] : [];
  }

  /** Takes the decoder's next pieces, and tells whether it had input to work on. */
  #read(): boolean {
    const runs = this.#decoder.take() as Piece[][] | undefined;
    for (const piece of runs?.flat() ?? []) {
      // `onError` may have aborted.
      if (!this.#isClosed) this.#add(piece);
    }
    if (!runs && this.#decoder.isFinished) this.#checkAbsence();
    return runs !== undefined;
  }

  #add(piece: Piece): void {
    switch (piece.kind) {
      case "rows":
        this.#tables.add(piece);
        break;
      case "keys":
        this.#firstKeys = piece.keys;
        break;
      case "seen":
        this.#seen.add(piece.column);
        break;
      case "refusal": {
        const error = refusalError(piece, this.#plan);
        const onError = this.#onError;
        // Going on from a full category would drop every record with a new value.
        if (!onError || piece.misfit === Misfit.CategoryFull) throw error;
        onError(error);
      }
    }
  }

  #checkAbsence(): void {
    if (this.#firstKeys === undefined) return;
    const absent = this.#plan.columns.filter(({ optional }, index) => !optional && !this.#seen.has(index));
    if (absent.length > 0) throw absenceError(absent, this.#firstKeys);
  }
}
