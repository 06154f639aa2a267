// What passes between a page and its worker. Raise `PROTOCOL` in a release that changes any of it.
//
// A stream's tapes go to the page, and the chunks of a source that only the page can read go to the worker. Both travel
// in parcels, from a `Sender` to an `Inbox`, which gives credit for more as it is emptied.

import type { ColumnsPlan, RecordsPlan } from "../engine/index.js";
import type { Source, SourceOptions } from "../options/types.js";
import type { Label } from "../stream/stage.js";
import type { PostedError } from "./thread.js";

/** The credit that a sender starts with, and so about the most parcels that wait unread. */
export const MAX_UNREAD_PARCELS = 8;
/** A parcel goes as soon as it holds this much. */
export const PARCEL_BYTES = 200_000;

export interface Parcel<Item> {
  /** In the first parcel, if the source has one. */
  label?: Label | undefined;
  items: Item[];
  /** Buffers in the items that the sender wants back once those have been read. */
  lent?: ArrayBuffer[] | undefined;
  /** In the last parcel. */
  ending?: "done" | PostedError | undefined;
}

export interface Credit {
  /** How many more parcels may be sent. */
  credit: number;
  returned: ArrayBuffer[];
}

/** How a source is read, on whichever thread. */
export type Timing = Pick<SourceOptions, "idleTimeout" | "yieldEvery">;

/** What is read in the worker: a request, a source that is passed as it is, or the chunks that the page will send. */
export type Origin = { url: string; init: RequestInit } | { source: Source } | "chunks";

export interface Opening extends Timing {
  plan: RecordsPlan | ColumnsPlan;
  origin: Origin;
}

export type Piece = string | Uint8Array<ArrayBuffer>;

/** What the page says about one stream. */
export type Order = { opening: Opening } | { parcel: Parcel<Piece> } | Credit | "cancel";

/** What the worker says about one stream. */
export type Report = { parcel: Parcel<unknown> } | Credit;

export type ToWorker = { id: number; order: Order } | "ping";

/** The worker names its protocol when it is ready, and again in answer to a ping. */
export type ToPage = { id: number; report: Report } | { protocol: number };

/** The page's line to the work on one stream. */
export interface Channel {
  /** False if the work is done on the calling thread, so that nothing is cloned. */
  readonly isToWorker: boolean;
  send(order: Order, transfer?: ArrayBuffer[]): void;
}
