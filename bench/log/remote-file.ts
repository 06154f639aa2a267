// A log of any size that takes no room: one tile of the sample log, repeated with later times, served by Range.

import type { RequestHandler } from "express";
import { samplePieces } from "../../www/logs/sample.js";

const TILE_BYTES = 1e6;
const TIME_KEY = '{"time":"';
/** "2026-03-09T08:00", the part of a time that differs between tiles. Each tile is one minute. */
const MINUTE_CHARACTERS = 16;
const FIRST_MINUTE = Date.UTC(2026, 0, 1);

const minuteOf = (tile: number): string =>
  new Date(FIRST_MINUTE + tile * 60_000).toISOString().slice(0, MINUTE_CHARACTERS);

export interface SimulatedLog {
  size: number;
  serve: RequestHandler;
  /** A row's offset and time, for a share of the way through the file. No two rows have one time. */
  rowAt(share: number): { offset: number; time: number };
}

export function simulateLog(wantedSize: number): SimulatedLog {
  const lines = Buffer.concat([...samplePieces(TILE_BYTES)])
    .toString()
    .split(/(?<=\n)/)
    .filter((line) => line.startsWith(TIME_KEY));
  const millisecondsOf = (row: number): number => Math.floor((row * 60_000) / lines.length);
  const template = Buffer.from(
    lines.map((line, row) => line.replace(/\d{4}[^"]*/, new Date(millisecondsOf(row)).toISOString())).join(""),
  );
  const starts: number[] = [];
  for (let at = 0; at < template.length; at = template.indexOf("\n", at) + 1) starts.push(at);
  const tileCount = Math.round(wantedSize / template.length);
  const size = tileCount * template.length;

  function tile(index: number): Buffer {
    const bytes = Buffer.from(template);
    const minute = Buffer.from(minuteOf(index));
    for (const start of starts) bytes.set(minute, start + TIME_KEY.length);
    return bytes;
  }

  const serve: RequestHandler = (request, response) => {
    const [range] = request.range(size) as { start: number; end: number }[];
    if (!range) return void response.sendStatus(400);
    const { start, end } = range;
    response.set("etag", `"${size}"`);
    response.status(206).set({ "content-range": `bytes ${start}-${end}/${size}`, "content-length": end + 1 - start });
    for (let index = Math.floor(start / template.length); index * template.length <= end; index++) {
      const base = index * template.length;
      response.write(tile(index).subarray(Math.max(0, start - base), end + 1 - base));
    }
    response.end();
  };

  function rowAt(share: number): { offset: number; time: number } {
    const row = Math.round(share * (tileCount * starts.length - 1));
    const [index, inTile] = [Math.floor(row / starts.length), row % starts.length];
    const offset = index * template.length + (starts[inTile] as number);
    return { offset, time: FIRST_MINUTE + index * 60_000 + millisecondsOf(inTile) };
  }

  return { size, serve, rowAt };
}
