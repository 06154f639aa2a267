import type { Progress } from "../options/types.js";

/** What a source knows of its bytes before they come. */
export interface Label {
  contentType?: string | null | undefined;
  /** The size of the decoded body. */
  total?: number | undefined;
  /** The response's status is 204. */
  hasNoContent?: boolean | undefined;
  /** The source is a string that reads as a URL or as the name of a file, and was likely meant as one. */
  isAddress?: boolean | undefined;
}

/** The synchronous middle of a stream: items in, such as chunks, and runs of items out. */
export interface Stage<In, Out> {
  /** True once nothing more can come out, whether or not the input has ended. */
  readonly isFinished: boolean;
  /** The stream was ended by its SSE end marker. */
  readonly hasSeenEndMarker?: boolean;
  /** For a stage that makes its own requests: the last was answered with a 204. */
  readonly hasNoContent?: boolean;
  /** It keeps no view of a chunk once `take` has returned `undefined`, so a source may reuse the memory. */
  readonly borrowsChunks?: boolean;
  /** For a stage that holds items back: it calls `wake` when `take` has something with no new input. */
  onWake?(wake: () => void): void;
  /** Comes before the first input, if at all. */
  label?(label: Label): void;
  /** Call only after `take` has returned `undefined`. */
  feed(input: In): void;
  end(): void;
  /**
   * Does a short piece of work and returns what it gave, which may be nothing, or returns `undefined` when the input is
   * used up. A failure is thrown in its turn.
   */
  take(): Out[] | undefined;
  /** For a stage that holds items back: all of them, since the source has failed. */
  takeHeld?(): Out[];
  /** Frees what the stage holds. It may be called at any time, and again. */
  close(): void;
}

export function progress(bytes: number, values: number, total: number | undefined): Progress {
  return total === undefined ? { bytes, values } : { bytes, values, total };
}
