// Writes and reads times in the log's time zone, which is also the one in which a query's times are read.

import { toTime } from "../log/index.js";
import type { Range } from "./types.js";

const WALL_TIME = /^(?=\d)(\d{4}-\d\d-\d\d)?[T ]?(?:(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)?)?$/;

export class Clock {
  readonly zone: string;
  readonly #format: Intl.DateTimeFormat;

  /** Throws a RangeError for a zone that the browser does not know. */
  constructor(zone = "UTC") {
    this.zone = zone;
    this.#format = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  }

  /** "2026-03-09 08:00:00.000". */
  format(time: number): string {
    return new Date(time + this.#offsetAt(time)).toISOString().replace("T", " ").slice(0, -1);
  }

  /** The same, without the milliseconds if there are none. */
  formatShort(time: number): string {
    return this.format(time).replace(/\.000$/, "");
  }

  /** "2026-03-09 08:00:00 to 08:05:00". The date is repeated only if it differs. */
  formatRange({ from, to }: Range): string {
    const [start, end] = [this.formatShort(from), this.formatShort(to)];
    return `${start} to ${end.replace(`${start.split(" ")[0]} `, "")}`;
  }

  /** Reads a date, a time or both, or gives NaN. A time alone is on the day of `near`. */
  parse(text: string, near: number): number {
    const [isWallTime, date, hour = "0", minute = "00", seconds = ":00"] = WALL_TIME.exec(text) ?? [];
    if (!isWallTime) return toTime(/^\d+$/.test(text) ? Number(text) : text);
    const day = date ?? this.format(near).slice(0, 10);
    const asUtc = toTime(`${day}T${hour.padStart(2, "0")}:${minute}${seconds}Z`);
    if (Number.isNaN(asUtc)) return asUtc;
    // The offset depends on the moment, so a first guess at the moment finds the offset that holds then.
    return asUtc - this.#offsetAt(asUtc - this.#offsetAt(asUtc));
  }

  /** The milliseconds by which the zone is ahead of UTC, from a text that ends like "GMT+05:30". */
  #offsetAt(time: number): number {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(this.#format.format(time)) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  }
}
