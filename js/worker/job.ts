// The work on one stream: in the worker or, where there can be none, on the calling thread.

import type { Chunk } from "../chunk.js";
import { columnEngine } from "../engine/columns.js";
import { TapePacker } from "../engine/packer.js";
import { labelPlan } from "../records/content-type.js";
import type { OpenSource, Receiver } from "../stream/pump.js";
import { openFetch } from "../stream/request.js";
import { openSource } from "../stream/source.js";
import { ColumnPacker } from "./column-packer.js";
import { Inbox } from "./inbox.js";
import type { Order, Origin, Piece, Report } from "./protocol.js";
import { type Route, Sender } from "./sender.js";

/** What differs between a worker and the calling thread. */
export interface Place extends Pick<Route<unknown>, "gap" | "describe"> {
  report(report: Report, transfer?: ArrayBuffer[]): void;
}

export class Job {
  readonly #place: Place;
  #sender: Sender<unknown> | undefined;
  #chunks: Inbox<Piece> | undefined;

  constructor(place: Place) {
    this.#place = place;
  }

  obey(order: Order): void {
    if (order === "cancel") {
      this.#sender?.cancel();
    } else if ("credit" in order) {
      this.#sender?.addCredit(order);
    } else if ("parcel" in order) {
      this.#chunks?.add(order.parcel);
    } else {
      const { plan, origin, ...timing } = order.opening;
      const { report, gap, describe } = this.#place;
      // The core that fills columns reads records too, so a worker needs no other.
      const packer = "columns" in plan ? new ColumnPacker(plan) : new TapePacker(columnEngine, plan);
      this.#sender = new Sender<unknown>((receiver) => this.#open(origin, receiver), packer, timing, {
        post: (parcel, transfer) => report({ parcel }, transfer),
        gap,
        describe,
        onLabel: (label) => labelPlan(plan, label),
      });
      void this.#sender.run();
    }
  }

  #open(origin: Origin, receiver: Receiver<Chunk>): OpenSource {
    if (origin === "chunks") {
      this.#chunks = new Inbox<Piece>(receiver, (credit) => this.#place.report(credit));
      return this.#chunks;
    }
    if ("source" in origin) return openSource(origin.source, receiver);
    return openFetch((signal) => fetch(origin.url, { ...origin.init, signal }), receiver);
  }
}
