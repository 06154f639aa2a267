import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { openLog } from "../../../js/log/index.js";
import { allRows, idsOf, lineOf, linesOf, START, serveFile } from "./remote-server.js";

/** So little is kept that a small file takes many loads. */
const SMALL = { layout: "auto", maxBytes: 32 * 1024 };
const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);
const rowAt = async (log, index) => (await log.rows(index, index + 1))[0];
const localRows = async (text, options) => allRows(await openLog(new Blob([text]), options));
const essence = ({ line, offset, raw, time, level }) => ({ line, offset, raw, time, level });

/** As Kubernetes stores a long line. */
function splitByCri(line) {
  const pieces = line.trim().match(/.{1,16384}/g);
  const tagOf = (at) => (at === pieces.length - 1 ? "F" : "P");
  return pieces.map((piece, at) => `2026-05-01T00:00:00.000000000Z stdout ${tagOf(at)} ${piece}\n`).join("");
}

async function walkLater(log) {
  const rows = await allRows(log);
  while (log.hasLater) {
    const { added } = await log.loadLater();
    rows.push(...(await log.rows(log.count - added, log.count)));
  }
  return rows;
}

async function walkEarlier(log) {
  const rows = await allRows(log);
  while (log.hasEarlier) rows.unshift(...(await log.rows(0, (await log.loadEarlier()).added)));
  return rows;
}

describe("moving through a remote log", () => {
  test.for([
    ["start", 0, { hasEarlier: false, hasLater: true }],
    ["end", 99_999, { hasEarlier: true, hasLater: false }],
  ])("opens at its %s without reading the rest", async ([from, id, state]) => {
    const text = linesOf(0, 100_000);
    const file = await serveFile(text);
    const log = await file.open({ from });
    const row = await rowAt(log, from === "end" ? log.count - 1 : 0);
    expect(row).toMatchObject({
      value: { id },
      offset: text.indexOf(lineOf(id)),
      line: from === "end" ? undefined : 1,
    });
    expect(log).toMatchObject({ ...state, size: text.length, isRanged: true });
    expect(log.notes.join()).toContain("Only part");
    expect(file.sentBytes).toBeLessThan(text.length / 8);
  });

  test("gives the rows of a local log, whichever way it is walked or filtered", { timeout: 300_000 }, async () => {
    const line = fc.oneof(
      fc.nat(300).map((id) => linesOf(id, 2 * id, (at) => ({ level: at % 3 ? "info" : "error", msg: "é🦀" }))),
      fc.nat(60_000).map((length) => lineOf(length, { level: "error", msg: "x".repeat(length) })),
      fc.nat(150).map((count) => "    at handle (server.js:1:2)\n".repeat(count)),
      fc.nat(40_000).map((length) => splitByCri(lineOf(length, { level: "error", msg: "x".repeat(length) }))),
      fc.constantFrom("\n", "\r\n", '{"level":"warn"}\r\n', "10%\r50%\r"),
    );
    const logs = fc.tuple(fc.array(line, { maxLength: 10 }), fc.constantFrom("", '{"id":1}', '{"cut'));
    const property = fc.asyncProperty(logs, fc.constantFrom("auto", undefined), async ([lines, last], layout) => {
      const text = lines.join("") + last;
      const file = await serveFile(text);
      const options = { ...SMALL, layout };
      const local = await openLog(new Blob([text]), { layout });
      const expected = await allRows(local);
      expect(await walkLater(await file.open(options))).toEqual(expected);
      const fromEnd = await file.open({ ...options, from: "end" });
      const places = (rows) => rows.map(({ offset, raw }) => [offset, raw]);
      expect(places(await walkEarlier(fromEnd))).toEqual(places(expected));
      expect(await allRows(fromEnd)).toEqual(expected.slice(0, fromEnd.count));
      const query = { query: "level:error" };
      const matches = await (await file.open({ ...options, maxBytes: 128 * 1024, from: "end" })).filter(query);
      expect(await allRows(matches)).toEqual(await allRows(await local.filter(query)));
    });
    await fc.assert(property, { seed: 16, numRuns: 15 });
  });

  test("keeps about maxBytes, and says how the indexes moved", async () => {
    const log = await (await serveFile(linesOf(0, 5000))).open(SMALL);
    let first = 0;
    while (log.hasLater) {
      first += (await log.loadLater()).dropped;
      expect((await rowAt(log, 0)).value.id).toBe(first);
      expect(log.loaded.end - log.loaded.start).toBeLessThanOrEqual(SMALL.maxBytes);
    }
    const { added, dropped } = await log.loadEarlier();
    expect(await idsOf(log)).toEqual(range(first - added, 5000 - dropped));
  });

  test("takes overlapping moves in turn", async () => {
    const log = await (await serveFile(linesOf(0, 5000))).open({ ...SMALL, from: "end" });
    await Promise.all([log.loadEarlier(), log.loadEarlier(), log.loadLater(), log.loadEarlier()]);
    const ids = await idsOf(log);
    expect(ids).toEqual(range(ids[0], ids[0] + log.count));
  });

  test("numbers the loaded rows once a filter has counted the lines", async () => {
    const log = await (await serveFile(linesOf(0, 5000))).open({ ...SMALL, from: "end" });
    await log.filter({ text: "nothing" });
    expect((await rowAt(log, log.count - 1)).line).toBe(5000);
  });

  test("goes to an offset, with no request if it is loaded", async () => {
    const text = linesOf(0, 5000);
    const file = await serveFile(text);
    const log = await file.open(SMALL);
    const offset = text.indexOf(lineOf(3000));
    expect((await rowAt(log, await log.seekOffset(offset))).value.id).toBe(3000);
    file.requests.length = 0;
    expect((await rowAt(log, await log.seekOffset(offset + 1))).value.id).toBe(3001);
    expect(file.requests).toEqual([]);
    expect(await log.seekOffset(Infinity)).toBe(log.count);
  });
});

test("goes to a record in the middle of a batch that is longer than a load", async () => {
  const batchOf = (first) => ({
    logEvents: range(first, first + 900).map((id) => ({ timestamp: START + id, message: `m${id}` })),
  });
  const text = [0, 900, 1800].map((first) => `${JSON.stringify(batchOf(first))}\n`).join("");
  const rows = await localRows(text, { layout: "auto" });
  const log = await (await serveFile(text)).open(SMALL);
  for (const id of [1500, 2600, 700]) {
    expect((await rowAt(log, await log.seekOffset(rows[id].offset))).message).toBe(`m${id}`);
    expect((await rowAt(log, await log.seekTime(START + id + 1))).message).toBe(`m${id + 1}`);
  }
});

describe("seekTime", { timeout: 300_000 }, () => {
  const banner = "building…\n".repeat(40_000);
  test.for([
    ["with a layout", linesOf(0, 30_000), SMALL],
    ["without a layout", linesOf(0, 30_000), {}],
    ["across text with no times", banner + linesOf(0, 15_000) + banner + linesOf(15_000, 30_000) + banner, SMALL],
    [
      "among zero timestamps",
      linesOf(0, 30_000, (id) => (id % 5 === 3 ? { time: "1970-01-01T00:00:00Z" } : {})),
      SMALL,
    ],
  ])("finds the first row at or after a time %s", async ([, text, options]) => {
    const log = await (await serveFile(text)).open(options);
    for (const id of [0, 1, 14_999, 15_000, 22_222, 29_999]) {
      expect((await rowAt(log, await log.seekTime(START + id * 1000))).value.id).toBe(id);
      if (id % 5 !== 4) expect((await rowAt(log, await log.seekTime(START + id * 1000 - 1))).value.id).toBe(id);
    }
    expect(await log.seekTime(START + 30_000_000)).toBe(log.count);
    expect(log.hasLater).toBe(false);
    expect(log.notes.join()).not.toContain("order");
  });

  test("finds the first of many rows with one time", async () => {
    const same = { time: new Date(START + 100_000).toISOString() };
    const log = await (await serveFile(linesOf(0, 100) + linesOf(100, 20_000, () => same))).open(SMALL);
    expect((await rowAt(log, await log.seekTime(START + 100_000))).value.id).toBe(100);
  });

  test("says so if the log is not in time order", async () => {
    const newestFirst = range(0, 30_000).map((id) => lineOf(30_000 - id));
    const log = await (await serveFile(newestFirst.join(""))).open(SMALL);
    await log.seekTime(START + 10_000_000);
    expect(log.notes.join()).toContain("not in time order");
  });

  test("refuses a log with no times, without reading all of it", async () => {
    const file = await serveFile('{"id":1}\n'.repeat(1_000_000));
    const log = await file.open(SMALL);
    await expect(log.seekTime(START)).rejects.toMatchObject({
      code: "format",
      message: expect.stringMatching(/layout/),
    });
    expect(file.sentBytes).toBeLessThan(2_000_000);
  });
});

describe("a filter", () => {
  const text = linesOf(0, 20_000, (id) => ({ status: id % 1000 ? 200 : 500, ...(id === 19_000 && { rare: 1 }) }));

  test("reads the whole file once, and keeps its matches", async () => {
    const file = await serveFile(text);
    const log = await file.open({ layout: "auto", from: "end" });
    const onProgress = vi.fn();
    file.sentBytes = 0;
    const matches = log.select({ query: "status>=500" });
    const notesSeen = [];
    matches.subscribe(() => notesSeen.push(matches.notes));
    await matches.update({ onProgress });
    expect(notesSeen.at(-1)).toEqual([]);
    expect(file.sentBytes).toBeLessThan(text.length * 1.1);
    expect(onProgress).toHaveBeenLastCalledWith({ bytes: text.length, total: text.length, count: 20 });
    await file.close();
    expect(await idsOf(matches)).toEqual(range(0, 20).map((at) => at * 1000));
    expect(await idsOf(await matches.filter({ query: "id>18000" }))).toEqual([19_000]);
    expect(await (await matches.toBlob()).text()).toBe(text.match(/.*"status":500.*\n/g).join(""));
  });

  test("finds a field that only a row far from the loaded ones has", async () => {
    const log = await (await serveFile(text)).open({ layout: "auto", maxBytes: 2 ** 18 });
    const matches = await log.filter({ query: "rare:1" });
    expect([await idsOf(matches), matches.notes]).toEqual([[19_000], []]);
    expect((await log.filter({ query: "absent:1" })).notes.join()).toContain("absent");
  });

  test("fetches again the matches that do not fit in maxBytes", async () => {
    const file = await serveFile(text);
    const matches = await (await file.open({ maxBytes: 2 ** 18 })).filter({ where: { status: 200 } });
    file.requests.length = 0;
    expect((await rowAt(matches, 0)).value.id).toBe(1);
    expect(file.requests.length).toBe(0);
    expect((await rowAt(matches, 19_979)).value.id).toBe(19_999);
    expect(file.requests.length).toBe(1);
  });

  test("refuses more matches than it can keep, and keeps those so far", async () => {
    const matches = (await (await serveFile(text)).open(SMALL)).select({ where: { status: 200 } });
    await expect(matches.update()).rejects.toMatchObject({
      code: "limit",
      message: expect.stringMatching(/Narrow the query/),
    });
    expect((await rowAt(matches, 0)).value.id).toBe(1);
    expect(matches.notes.join()).toContain("has been searched");
  });

  test("goes on from where it was aborted", async () => {
    const matches = (await (await serveFile(text)).open(SMALL)).select({ where: { status: 500 } });
    const controller = new AbortController();
    const onProgress = ({ count }) => count > 3 && controller.abort("enough");
    await expect(matches.update({ signal: controller.signal, onProgress })).rejects.toBe("enough");
    expect(matches.count).toBeLessThan(20);
    await Promise.all([matches.update(), matches.update()]);
    expect(await idsOf(matches)).toEqual(range(0, 20).map((at) => at * 1000));
    expect(matches.notes).toEqual([]);
  });
});

describe("a file that grows", () => {
  test("gives each row once, wherever the writes are cut", { timeout: 300_000 }, async () => {
    const record = (id) => lineOf(id, { level: id % 2 ? "error" : "info", msg: id === 40 ? "x".repeat(50_000) : "é" });
    const text = range(0, 90)
      .map((id) => record(id) + "    at handle (server.js:1:2)\n".repeat(30))
      .join("");
    const bytes = Buffer.from(text);
    const expected = (await localRows(text, { layout: "auto" })).map(essence);
    const property = fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 6 }), async (cuts) => {
      const file = await serveFile("");
      const log = await file.open({ layout: "auto" });
      const matches = log.select({ query: "level:info" });
      for (const cut of [...cuts.sort((a, b) => a - b), bytes.length]) {
        file.write(bytes.subarray(0, cut));
        if (cut > log.size) await log.loadLater().then(() => matches.update());
        expect((await rowAt(log, Math.max(0, log.count - 1)))?.raw ?? "}").toMatch(/[})]$/);
      }
      expect((await allRows(log)).map(essence)).toEqual(expected);
      expect((await allRows(matches)).map(essence)).toEqual(expected.filter(({ level }) => level === "info"));
    });
    await fc.assert(property, { seed: 16, numRuns: 8 });
  });

  test.for([
    ["its end", (log) => log.seekOffset(Infinity)],
    ["a new time", (log) => log.seekTime(START + 2000)],
  ])("shows its new rows on going to %s", async ([, seek]) => {
    const file = await serveFile(lineOf(0));
    const log = await file.open();
    file.append(linesOf(1, 3));
    await seek(log);
    expect(await idsOf(log)).toEqual([0, 1, 2]);
  });

  test("holds back a line that is still being written, and says so", async () => {
    const file = await serveFile(lineOf(0));
    const log = await file.open();
    file.append('{"id":');
    expect(await log.loadLater()).toEqual({ added: 0, dropped: 0 });
    expect(log.notes.join()).toContain("still being written");
    file.append("1}");
    expect(await log.loadLater()).toEqual({ added: 1, dropped: 0 });
    expect([await idsOf(log), log.notes]).toEqual([[0, 1], []]);
  });

  test("is followed until the signal aborts", async () => {
    const file = await serveFile(linesOf(0, 3));
    const log = await file.open({ from: "end" });
    const controller = new AbortController();
    const following = log.follow({ interval: 5, signal: controller.signal });
    const changed = new Promise((resolve) => log.subscribe(resolve));
    file.append(linesOf(3, 5));
    await changed;
    expect(await idsOf(log)).toEqual(range(0, 5));
    controller.abort();
    await following;
  });

  test("is followed past a burst of more than maxBytes", async () => {
    const file = await serveFile(linesOf(0, 3));
    const log = await file.open({ ...SMALL, follow: true });
    file.append(linesOf(3, 5000));
    await vi.waitFor(async () => expect((await idsOf(log)).at(-1)).toBe(4999), 30_000);
  });

  test("leaves alone a reader who is not at the end", async () => {
    const file = await serveFile(linesOf(0, 5000));
    const log = await file.open(SMALL);
    const { loaded, size } = log;
    log.follow({ interval: 5 });
    file.append(lineOf(5000));
    await vi.waitFor(() => expect(log.size).toBeGreaterThan(size), 30_000);
    expect(log.loaded).toEqual(loaded);
  });

  test("is followed through an outage, with a note", async () => {
    const file = await serveFile(lineOf(0));
    const log = await file.open();
    file.intercept = (_, response) => response.writeHead(503, { "retry-after": "60" }).end();
    log.follow({ interval: 5 });
    await vi.waitFor(() => expect(log.notes.join()).toContain("503"), 30_000);
    file.append(lineOf(1));
    file.intercept = undefined;
    await vi.waitFor(() => expect([log.count, log.notes]).toEqual([2, []]), 30_000);
  });
});
