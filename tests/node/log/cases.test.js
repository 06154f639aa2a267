import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { openLog } from "json-sluice/log";
import { describe, expect, test } from "vitest";
import { readCases } from "../../support/cases.js";
import { encode, split, streamOf } from "../../support/streams.js";
import { appendAll, openText, rowsOf } from "./reference.js";

const casesIn = (name) => readCases(readFileSync(new URL(`../../cases/${name}`, import.meta.url), "utf8"));

const WAYS = {
  "as a Blob": openText,
  "with CRLF and a byte order mark": (input, options) => openText(`\ufeff${input.replaceAll("\n", "\r\n")}`, options),
  "without its last line end": (input, options) => openText(input.trimEnd(), options),
  "a byte at a time": (input, options) => appendAll(split(encode(input), 1), options),
  "as a stream of gzip": (input, options) =>
    openLog(streamOf(split(gzipSync(input), 7)), { layout: "auto", ...options }),
};

describe.each([...casesIn("logs.ndjson"), ...casesIn("loggers.ndjson"), ...casesIn("logs-lines.ndjson")])(
  "$name",
  ({ input, options, rows, queries = {} }) => {
    test.each(Object.keys(WAYS))("%s", async (way) => {
      const log = await WAYS[way](input, options);
      const expected = rows.map((row) => (row.time ? { ...row, time: Date.parse(row.time) } : row));
      expect(await rowsOf(log)).toMatchObject(expected);
      for (const [query, count] of Object.entries(queries)) {
        expect([query, (await log.filter({ query })).count]).toEqual([query, count]);
      }
    });
  },
);
