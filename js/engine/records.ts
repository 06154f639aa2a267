import type { Chunk } from "../chunk.js";
import { Note, PathNote, Reason, Tag } from "../generated/shared.js";
import type { Fault, Format, Position, RecordsPlan } from "./plan.js";
import { FORMAT_CODES, type Setup } from "./setup.js";
import { CoreStream, type TapeMaker } from "./stream.js";
import { readFault, readPosition } from "./tape/fault.js";
import type { TapeReader } from "./tape/reader.js";

/** A value as a plan with `positions` gives it. */
export interface Located extends Position {
  value: unknown;
  /** SSE, with `eventFields`. */
  event?: string;
  id?: string;
  /** With `quoteValues`: the start of its text. */
  raw?: Uint8Array;
}

/** A value as a plan with `namedPaths` gives it. With `positions` it is a `Located` as well. */
export interface Match {
  name: string;
  path: (string | number)[];
  value: unknown;
}

/** A run of values, never empty, or a fault. */
export type Outcome = unknown[] | Fault;

/** What a decoder needs of a `RecordReader`, or of what stands for one in a worker. */
export type Records<In> = Pick<
  RecordReader<In>,
  "plan" | "format" | "bytes" | "hasInput" | "hasFault" | "isOver" | "feed" | "end" | "step" | "take" | "close"
> &
  Pick<RecordReader<In>, "lastEventId" | "retry" | "hasSeenEndMarker">;

/** Reads records: feed it a chunk, `step` through it, and `take` what that gave. */
export class RecordReader<In = Chunk> extends CoreStream<In> {
  /** SSE, with `eventFields`: the id of the last finished event, and the last `retry` time. */
  lastEventId = "";
  retry: number | undefined;
  /** SSE, with `eventFields`: the name of the last event, even if its data was blank and gave no value. */
  eventName: string | undefined;
  hasSeenEndMarker = false;
  /** It may be changed until the first input. */
  readonly plan: RecordsPlan;
  #formatCode: number | undefined;
  /** Where the last match was. */
  readonly #steps: Match["path"] = [];
  #lack: Fault["lack"];
  #outcomes: Outcome[] = [];
  #values: unknown[] = [];

  constructor(engine: TapeMaker<In>, plan: RecordsPlan) {
    super(engine, false);
    this.plan = plan;
  }

  /** The plan's, until the first bytes have decided. */
  get format(): Format {
    const formats = Object.keys(FORMAT_CODES) as Format[];
    return formats.find((format) => FORMAT_CODES[format] === this.#formatCode) ?? this.plan.format;
  }

  /** Whether `take` would give a fault. */
  get hasFault(): boolean {
    return this.#outcomes.length > 0;
  }

  /** What the steps since the last call have read, in order. */
  take(): Outcome[] {
    this.#endRun();
    const outcomes = this.#outcomes;
    this.#outcomes = [];
    return outcomes;
  }

  protected setup(): Setup {
    return this.plan;
  }

  protected readTape(tape: TapeReader): boolean {
    this.#formatCode = tape.format;
    tape.copiesStrings = this.plan.copyStrings === true;
    let canGoOn = true;
    while (tape.hasMore()) {
      if (tape.nextTag() === Tag.Note) canGoOn = this.#readNote(tape) && canGoOn;
      else this.#values.push(tape.value());
    }
    return canGoOn;
  }

  /** For a subclass whose plan puts notes of its own on the tape. It may add to the run of `values`. */
  protected readOtherNote?(note: number, tape: TapeReader, values: unknown[]): void;

  #endRun(): void {
    if (this.#values.length === 0) return;
    this.#outcomes.push(this.#values);
    this.#values = [];
  }

  /** Returns false if the note ends the stream. */
  #readNote(tape: TapeReader): boolean {
    const note = tape.payload();
    switch (note) {
      case Note.Position:
        this.#values.push(this.#locate(this.#values.pop(), tape));
        break;
      case PathNote.Match:
        this.#values.push(this.#match(this.#values.pop(), tape));
        break;
      case PathNote.Lack:
        this.#lack = { name: this.#pathName(tape), keys: tape.value() as string };
        break;
      case Note.EventName:
        this.eventName = (tape.value() as string) || "message";
        break;
      case Note.EventId:
        this.lastEventId = tape.value() as string;
        break;
      case Note.Retry:
        this.retry = tape.double();
        break;
      case Note.EndMarker:
        this.hasSeenEndMarker = true;
        return false;
      case Note.Error: {
        const fault = readFault(tape);
        // The name of an event that is cut off or too long is not on the tape.
        if (this.eventName && fault.reason === Reason.Syntax) fault.event = this.eventName;
        if (fault.reason === Reason.MissingEndMarker) fault.lack = this.#lack;
        this.#lack = undefined;
        this.#endRun();
        this.#outcomes.push(fault);
        return !fault.isFatal;
      }
      default:
        this.readOtherNote?.(note, tape, this.#values);
    }
    return true;
  }

  #pathName(tape: TapeReader): string | undefined {
    const index = tape.word();
    return this.plan.namedPaths?.[index]?.name;
  }

  #match(value: unknown, tape: TapeReader): Match {
    const name = this.#pathName(tape) as string;
    const kept = tape.word();
    const length = tape.word();
    const steps = this.#steps;
    for (let depth = kept; depth < length; depth++) steps[depth] = tape.value() as string | number;
    const path = new Array(length);
    for (let depth = 0; depth < length; depth++) path[depth] = steps[depth];
    return this.plan.positions ? { name, path, ...(value as Located) } : { name, path, value };
  }

  #locate(value: unknown, tape: TapeReader): Located {
    const { line, offset } = readPosition(tape);
    const rawLength = tape.word();
    const event = this.eventName;
    const located: Located = event ? { value, line, offset, event, id: this.lastEventId } : { value, line, offset };
    if (this.plan.quoteValues) located.raw = tape.quoted(rawLength).slice();
    return located;
  }
}
