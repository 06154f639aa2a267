// What a log does, whatever its source. Each kind is given the same text, and must give the same answers.

import { createReadStream, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Log, openLog, termFor } from "../../../js/log/index.js";
import { followFiles, LiveLog } from "../../../js/log/viewer.js";
import { listen } from "../../support/page.js";
import { encode, splitAtRandom, streamOf } from "../../support/streams.js";
import { allRows, lineOf, START, serveFile } from "./remote-server.js";

const OPTIONS = { layout: "auto" };
const HOUR = 3_600_000;
const range = (count) => Array.from({ length: count }, (_, at) => at);
const chunksOf = (text) => splitAtRandom(encode(text), 1, 30_000);
const eventsOf = (text) => text.replace(/.*\n/g, (line, at) => `id: ${at}\ndata: ${line}\n`);
const EVENT_STREAM = { "content-type": "text/event-stream" };

async function serve(handler) {
  const { url, close } = await listen(handler);
  onTestFinished(close);
  return new URL("/app.log", url);
}

async function tail(url) {
  const live = new LiveLog(OPTIONS, { signal: new AbortController().signal, onChange: () => {} });
  await live.read(url);
  await live.feeder.flush();
  return live.log;
}

/** Each gives a log with all its rows. Those that can have a name are called app.log. */
const NAMED = {
  "a File": (text) => openLog(new File([text], "app.log"), OPTIONS),
  "a File of gzip": (text) => openLog(new File([gzipSync(text)], "app.log"), OPTIONS),
  "a Node.js stream": (text) => {
    const folder = mkdtempSync(join(tmpdir(), "sluice-log-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, "app.log"), text);
    return openLog(createReadStream(join(folder, "app.log")), OPTIONS);
  },
  "a Response": async (text) => openLog(await fetch((await serveFile(text)).url), OPTIONS),
  "a URL, by Range": async (text) => {
    // The cells are small, so that a filter goes through many, and there is room for all the rows.
    const log = await (await serveFile(text)).open({ ...OPTIONS, maxBytes: 2 ** 18, from: "end" });
    while (log.hasEarlier) await log.loadEarlier();
    return log;
  },
  "a URL that has grown": async (text) => {
    const file = await serveFile(text.slice(0, 1000));
    const log = await file.open(OPTIONS);
    file.write(text);
    await log.loadLater();
    return log;
  },
  "a URL, downloaded": async (text) =>
    openLog(await serve((_, response) => response.end(gzipSync(text))), { ...OPTIONS, from: "end" }),
  "a followed file": async (text) => {
    const { url } = await serveFile(text);
    const log = new Log(OPTIONS);
    onTestFinished(() => log.close());
    await new Promise((resolve) => followFiles(log, [url], { onCaughtUp: resolve }).catch(() => {}));
    return log;
  },
  "a live stream": async (text) => tail(await serve((_, response) => response.end(text))),
  "live events, across a break": async (text) => {
    const events = eventsOf(text).split(/(?<=\n\n)/);
    const answers = [`retry: 1\n\n${events.slice(0, 50).join("")}data: cut`, events.slice(50).join("")];
    return tail(
      await serve((_, response) => response.writeHead(answers.length ? 200 : 204, EVENT_STREAM).end(answers.shift())),
    );
  },
};

const KINDS = {
  ...NAMED,
  "a ReadableStream": (text) => openLog(streamOf(chunksOf(text)), OPTIONS),
  "a Response of events": (text) => openLog(new Response(eventsOf(text), { headers: EVENT_STREAM }), OPTIONS),
  "appended pieces": async (text) => {
    const log = new Log(OPTIONS);
    for (const chunk of chunksOf(text)) await log.append(chunk);
    return log;
  },
};

const TRACE = "    at handle (server.js:1:2)";
const isError = (id) => id % 97 === 0;
const timeOf = (id) => START + (id * HOUR) / 24;
const recordOf = (id) => ({
  time: new Date(timeOf(id)).toISOString(),
  level: isError(id) ? "error" : "info",
  msg: `naïve ${id % 7}`,
  ms: id % 10,
  ...(id === 1990 && { rare: 1 }),
});
const entries = range(2000).map((id) => lineOf(id, recordOf(id)) + (isError(id) ? `${TRACE}\n` : ""));
const TEXT = entries.join("");

/** What each row must be, worked out from the text alone. */
const ROWS = [];
for (const [at, raw] of TEXT.trimEnd().split("\n").entries()) {
  const before = ROWS.at(-1);
  const value = raw === TRACE ? undefined : JSON.parse(raw);
  const own = value ? { time: Date.parse(value.time), level: value.level, message: value.msg } : { message: raw };
  const offset = before ? before.offset + encode(before.raw).length + 1 : 0;
  ROWS.push({ line: at + 1, offset, raw, value, time: before?.time, level: before?.level, ...own });
}

const linesOf = async (view) => (await allRows(view)).map(({ line, isContext }) => (isContext ? -line : line));
/** The lines of the rows that pass, and negated those of the rows near them. */
function expectedLines(passes, context = 0) {
  const isMatch = ROWS.map(passes);
  const isNear = (at) => isMatch.slice(Math.max(0, at - context), at + context + 1).includes(true);
  return ROWS.flatMap(({ line }, at) => (isMatch[at] ? line : isNear(at) ? -line : []));
}
const isErrorRow = ({ level }) => level === "error";

describe.each(Object.keys(KINDS))("%s", { timeout: 60_000 }, (kind) => {
  const open = KINDS[kind];

  test("gives its rows, finds them by place, and exports them", async () => {
    const log = await open(TEXT);
    const read = (await allRows(log)).map(({ error, fields, source, ...row }) => row);
    expect(read).toEqual(ROWS);
    const { line, offset, time } = ROWS[1234];
    expect([log.indexOfLine(line), log.indexOfOffset(offset), log.indexOfTime(time)]).toEqual([1234, 1234, 1234]);
    expect(log.badCount).toBe(21);
    expect(await (await log.toBlob()).text()).toBe(TEXT);
  });

  test("is filtered", async () => {
    const log = await open(TEXT);
    const day = START + 24 * HOUR;
    const ids = range(4000).map((at) => 3 * at);
    for (const [query, passes] of [
      ["level:error", isErrorRow],
      ['"NAÏVE 3" ms>=5', ({ value }) => value?.msg === "naïve 3" && value.ms >= 5],
      ["/server\\.js/ OR rare:1", ({ value }) => !value || value.rare === 1],
      [`id:${ids}`, ({ value }) => value?.id % 3 === 0],
      ["time<=2026-05-02", ({ time }) => time < day + 24 * HOUR],
      ["time>2026-05-02", ({ time }) => time >= day + 24 * HOUR],
      ["time<=2026-05-02 01:02", ({ time }) => time < day + HOUR + 180_000],
    ]) {
      expect(await linesOf(await log.filter({ query })), query.slice(0, 30)).toEqual(expectedLines(passes));
    }
  });

  test("gives the context of its matches, and leaves it out of summaries and narrower filters", async () => {
    const log = await open(TEXT);
    const isLate = (row) => isErrorRow(row) && row.line > 1000 && !!row.value;
    for (const context of [1, 30]) {
      const errors = await log.filter({ query: "level:error", context });
      const expected = expectedLines(isErrorRow, context);
      expect(await linesOf(errors)).toEqual(expected);
      expect((await errors.countBy("level")).values).toEqual([{ value: "error", count: 42 }]);
      expect((await errors.histogram()).totals.reduce((sum, count) => sum + count)).toBe(42);
      expect((await errors.filter({ query: "level:info" })).count).toBe(0);
      expect((await (await errors.toBlob()).text()).match(/\n/g)).toHaveLength(expected.length);
      expect(await linesOf(await errors.filter({ query: "id>1000", context: 3 }))).toEqual(expectedLines(isLate, 3));
    }
  });

  test("is summed up, and each value's term keeps its count", async () => {
    const matches = await (await open(TEXT)).filter({ bad: false });
    expect(await matches.stats("ms")).toMatchObject([{ count: 2000, min: 0, max: 9, mean: 4.5 }]);
    expect((await matches.histogram({ time: "time", by: "ms", groups: [[0, 1]] })).totals).toEqual([400, 1600]);
    for (const field of ["level", "message", "ms"]) {
      const { values, other } = await matches.countBy(field);
      expect([other, values.length > 1]).toEqual([0, true]);
      for (const { value, count } of values) {
        expect((await matches.filter({ query: termFor(field, value) })).count).toBe(count);
      }
    }
  });

  test("has a row for each record of a batch, and each pattern's query keeps its count", async () => {
    const eventOf = (id) => ({
      id: `${id}`,
      timestamp: timeOf(id),
      message: `order ${id} ${id % 3 ? "paid" : "lost"}`,
    });
    const batchOf = (at) => ({ logGroup: `g${at % 2}`, logEvents: range(200).map((id) => eventOf(200 * at + id)) });
    const log = await open(range(9).reduce((text, at) => `${text}${JSON.stringify(batchOf(at))}\n`, ""));
    expect((await allRows(log)).map(({ value }) => Number(value.id))).toEqual(range(1800));
    const patterns = await log.patterns();
    expect(patterns).toMatchObject([{ count: 1200 }, { pattern: "order * lost", count: 600, last: timeOf(1797) }]);
    for (const { query, count } of patterns) expect((await log.filter({ query })).count).toBe(count);
    const matches = await log.filter({ query: `${patterns[1].query} wrapper.logGroup:g1` });
    expect((await matches.countBy("wrapper.logGroup")).values).toEqual([{ value: "g1", count: 267 }]);
    const index = await (log.seekTime?.(timeOf(1111)) ?? log.indexOfTime(timeOf(1111)));
    expect(await log.rows(index, index + 1)).toMatchObject([{ value: { id: "1111" }, wrapper: { logGroup: "g1" } }]);
  });

  test("goes to a time if its newest row is first", async () => {
    const log = await open(entries.toReversed().join(""));
    const goTo = (time) => log.seekTime?.(time) ?? log.indexOfTime(time);
    for (const id of [0, 97, 1000, 1999]) {
      for (const index of [await goTo(timeOf(id)), await goTo(timeOf(id) - 1)]) {
        expect((await log.rows(index, index + 1))[0].value.id).toBe(id);
      }
    }
    expect(await goTo(timeOf(2000))).toBe(log.count);
  });

  test.runIf(kind in NAMED)("is known by its file's name", async () => {
    const log = await open(TEXT);
    expect((await log.filter({ query: "@source:app.log level:error" })).count).toBe(42);
    const none = await log.filter({ query: "@source:db.log" });
    expect([none.count, none.notes[0]]).toEqual([0, expect.stringMatching(/No source is named db.log.*app.log/)]);
  });
});

test("the context of a remote filter is right wherever its stretches and the file's growth are cut", async () => {
  const file = await serveFile("");
  const log = await file.open({ ...OPTIONS, maxBytes: 64 * 1024 });
  const matches = log.select({ query: "level:error", context: 40 });
  const bytes = Buffer.from(TEXT);
  for (const length of [500, 9000, 9001, 9700, 100_000, 100_300, bytes.length]) {
    file.write(bytes.subarray(0, length));
    await matches.update();
  }
  expect(await linesOf(matches)).toEqual(expectedLines(isErrorRow, 40));
});

describe("several files", () => {
  const files = [
    new File([lineOf(0), lineOf(3), lineOf(6)], "api/app.log"),
    new File([lineOf(1), lineOf(4, { level: "error" })], "db.log"),
    new File([lineOf(2), lineOf(5)], "db.log"),
    new File(['{"id":7}\n'], "odd.log"),
  ];
  const idsOf = async (query, context) =>
    (await allRows(await (await openLog(files, OPTIONS)).filter({ query, context }))).map(({ value }) => value.id);

  test.each([
    ["@source:app.log", [0, 3, 6]],
    [termFor("@source", "api/app.log"), [0, 3, 6]],
    ["@source:db.log", [1, 2, 4, 5]],
    [termFor("@source", "3: db.log"), [2, 5]],
    ["@source:odd.log,app.*", [7, 0, 3, 6]],
    ["@source!=db.log -@source~dd", [0, 3, 6]],
  ])("are told apart by %s", async (query, ids) => expect(await idsOf(query)).toEqual(ids));

  test("give a match the context that it has on their timeline", async () => {
    expect(await idsOf("level:error", 1)).toEqual([3, 4, 5]);
  });

  test("are named in the notes that are about them", async () => {
    const log = await openLog(files, OPTIONS);
    const { notes } = await log.filter({ query: "level:info OR source:db.log" });
    expect(notes[0]).toContain("write @source:db.log");
    expect(notes.slice(1)).toEqual(Array(4).fill(expect.stringMatching(/^odd\.log: /)));
  });

  test("are followed as they grow, and one that is missing costs only its own rows", async () => {
    const [first, second, missing] = await Promise.all([lineOf(0), `${lineOf(1)}{"id"`, ""].map(serveFile));
    missing.intercept = (_, response) => response.writeHead(404).end();
    const log = new Log(OPTIONS);
    onTestFinished(() => log.close());
    const urls = [first.url, second.url, missing.url];
    await new Promise((resolve) => followFiles(log, urls, { onCaughtUp: resolve }).catch(() => {}));
    expect(log.count).toBe(2);
    await vi.waitFor(() => expect(log.notes.join()).toMatch(/3: app.log.*404/));
    expect(log.notes.join()).toContain("2: app.log: The last line is still being written");
    first.append(lineOf(3).trim());
    second.append(":2}\n");
    await vi.waitFor(() => expect(log.count).toBe(4), 30_000);
    first.append(`\n${lineOf(4)}`);
    await vi.waitFor(() => expect(log.count).toBe(5), 30_000);
    expect(await allRows(log)).toMatchObject(
      [0, 1, 2, 3, 4].map((id) => ({ value: { id }, line: [1, 1, 2, 2, 3][id] })),
    );
  }, 60_000);
});
