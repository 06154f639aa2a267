// What the reader needs of a tape, whether it lies in the core's memory or has been posted from a worker.

/** The cache of shapes and keys, as far as a tape uses it. When ids lose their meaning, another object takes over. */
export interface ShapeTable {
  /** The shape that has all of this one's keys but the last. Shape 0 has no keys. */
  parentOf(shape: number): number;
  /** The id of the shape's last key. */
  lastNameOf(shape: number): number;
  name(id: number): string;
}

/** The cache of short strings. When ids lose their meaning, another object takes over. */
export interface RepeatTable {
  repeat(id: number): string;
}

export interface Tape {
  readonly shapes: ShapeTable;
  readonly repeats: RepeatTable;
  /** The code of the stream's format. */
  readonly format: number;
  /** The tape is the part of each of these from its start on. */
  readonly words: Int32Array;
  readonly wordStart: number;
  readonly doubles: Float64Array;
  readonly doubleStart: number;
  readonly quoted: Uint8Array;
  readonly quotedStart: number;
  readonly pageCount: number;
  /** Where a page ends in `words`. */
  pageEnd(page: number): number;
  /** The text of a page's ASCII strings. It may run on past them. */
  ascii(page: number): string;
  /** The text of its other strings. */
  wide(page: number): string;
}
