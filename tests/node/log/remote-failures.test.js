import { inspect } from "node:util";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openLog } from "../../../js/log/index.js";
import { allRows, idsOf, lineOf, linesOf, START, serveFile } from "./remote-server.js";

const SMALL = { layout: "auto", maxBytes: 32 * 1024 };
const TEXT = linesOf(0, 5000);
const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

test("ranges bypass the cache, except where the runtime refuses that setting", async () => {
  const file = await serveFile(TEXT);
  const fetch = vi.spyOn(globalThis, "fetch");
  onTestFinished(() => {
    fetch.mockRestore();
    vi.unstubAllGlobals();
  });
  const lastSetting = () => fetch.mock.lastCall[1].cache;
  const log = await file.open(SMALL);
  expect(lastSetting()).toBe("no-store");
  vi.stubGlobal("Request", function Request(_, init) {
    if (init.cache) throw new Error("The 'cache' field on 'RequestInitializerDict' is not implemented.");
  });
  await log.loadLater();
  expect(lastSetting()).toBeUndefined();
});

describe("a file that is replaced", () => {
  const other = (from, to) => linesOf(from, to, () => ({ level: "warn" }));
  const replacements = [
    ["by nothing", ""],
    ["by a shorter one", linesOf(0, 4000)],
    ["by one of the same size", TEXT.replace('"id":2500', '"id":9999')],
    ["by a longer one", other(0, 6000)],
    ["by a longer one that starts alike", linesOf(0, 1000) + other(1000, 6000)],
  ];

  test.for(replacements)("%s is an error, and the loaded rows stay", async ([, replacement]) => {
    const file = await serveFile(TEXT);
    const log = await file.open({ ...SMALL, from: "end" });
    const before = await allRows(log);
    file.write(replacement);
    const reads = [log.loadEarlier(), log.loadLater(), log.seekTime(START), log.filter({ text: "id" }), log.follow()];
    for (const error of await Promise.all(reads.map(failureOf))) {
      expect(error).toMatchObject({
        code: "changed",
        message: expect.stringMatching(/app\.log has been replaced.*Open it again/),
      });
    }
    expect(await allRows(log)).toEqual(before);
    expect(log.notes.join()).toContain("Following has stopped");
  });

  test("between the two halves of a cut range is an error", async () => {
    const file = await serveFile(TEXT);
    const log = await file.open(SMALL);
    file.intercept = (_, response, { status, headers, body }) => {
      file.intercept = undefined;
      file.write(other(0, 6000));
      return response.writeHead(status, headers).end(body.subarray(0, 100));
    };
    await expect(log.loadLater()).rejects.toMatchObject({ code: "changed" });
  });
});

describe("a range that fails", () => {
  const cut = (response, { status, headers, body }) =>
    response.writeHead(status, headers).write(body.subarray(0, 1000), () => response.destroy());

  test.for([
    ["with a 503", (response) => response.writeHead(503).end()],
    ["with no answer", (response) => response.destroy()],
    ["midway", cut],
    ["by ending early", (response, { headers, body }) => response.writeHead(206, headers).end(body.subarray(0, 9))],
  ])("%s is tried again", async ([, spoil]) => {
    const file = await serveFile(linesOf(0, 300));
    file.intercept = (_, response, answer) => {
      if (file.requests.length % 2 === 0) return false;
      spoil(response, answer);
      return true;
    };
    expect(await idsOf(await file.open())).toEqual([...Array(300).keys()]);
  });

  test("whenever it is large is asked for in smaller parts", async () => {
    const file = await serveFile(TEXT);
    file.intercept = (_, response, { body }) => body.length > 100_000 && response.destroy();
    expect((await file.open()).count).toBe(5000);
  });

  test("for good gives up, and a later try works", async () => {
    const file = await serveFile(TEXT);
    const log = await file.open(SMALL);
    file.requests.length = 0;
    file.intercept = (_, response) => response.destroy();
    await expect(log.loadLater()).rejects.toMatchObject({
      code: "network",
      message: expect.stringMatching(/app\.log failed.*Check/),
    });
    expect(file.requests.length).toBe(5);
    file.intercept = undefined;
    expect((await log.loadLater()).added).toBeGreaterThan(0);
  });

  test.for([
    ["the whole file", (response) => response.end(TEXT)],
    ["another range", (response) => response.writeHead(206, { "content-range": `bytes 1-1/${TEXT.length}` }).end("x")],
  ])("by bringing %s is refused", async ([, spoil]) => {
    const file = await serveFile(TEXT);
    const log = await file.open(SMALL);
    file.intercept = (_, response) => spoil(response);
    await expect(log.loadLater()).rejects.toMatchObject({
      code: "format",
      message: expect.stringMatching(/did not send the range/),
    });
  });

  test.for([
    ["its signal", (_, controller) => controller.abort()],
    ["close()", (log) => log.close()],
  ])("to answer is ended by %s", async ([, stop]) => {
    const file = await serveFile(TEXT);
    const log = await file.open(SMALL);
    const controller = new AbortController();
    const hungUp = new Promise((resolve) => {
      file.intercept = (_, response) => {
        stop(log, controller);
        return response.on("close", resolve);
      };
    });
    await expect(log.loadLater({ signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
    await hungUp;
  });
});

describe("an odd answer", () => {
  const once = (file, spoil) => {
    file.intercept = (_, response, answer) => {
      file.intercept = undefined;
      return spoil(response, answer);
    };
  };
  const size = TEXT.length;
  const withHeaders =
    (change) =>
    (response, { status, headers, body }) =>
      response.writeHead(status, { ...headers, ...change(headers) }).end(body);

  test.for([
    ["a stray 200", (response) => response.end(TEXT)],
    ["a weakened ETag", withHeaders(({ etag }) => ({ etag: `W/${etag}` }))],
    [
      "a stale, shorter file",
      withHeaders((headers) => ({
        etag: '"old"',
        "content-range": headers["content-range"].replace(/\d+$/, size - 99),
      })),
    ],
    [
      "a 206 of the whole file",
      (response, { headers }) =>
        response.writeHead(206, { ...headers, "content-range": `bytes 0-${size - 1}/${size}` }).end(TEXT),
    ],
  ])("such as %s costs no row", async ([, spoil]) => {
    const file = await serveFile(TEXT);
    const log = await file.open(SMALL);
    const index = await log.seekOffset(size / 2);
    const [{ value }] = await log.rows(index, index + 1);
    once(file, spoil);
    await log.loadLater();
    once(file, spoil);
    expect(await idsOf(await log.filter({ query: `id:${value.id}` }))).toEqual([value.id]);
    const ids = await idsOf(log);
    expect(ids).toEqual(ids.map((_, at) => ids[0] + at));
  });

  test("of 200 to the first request, from a server that offers ranges, is asked again", async () => {
    const file = await serveFile(TEXT);
    once(file, (response) => response.writeHead(200, { "accept-ranges": "bytes", "content-length": size }).end(TEXT));
    expect((await file.open()).isRanged).toBe(true);
  });

  test("of 200 to every range that covers the file still lets it be followed", async () => {
    const file = await serveFile(linesOf(0, 3));
    file.intercept = (_, response, { headers: { etag, "content-range": range }, body }) =>
      range.endsWith(`/${body.length}`) && response.writeHead(200, { etag, "content-length": body.length }).end(body);
    const log = await file.open();
    log.follow({ interval: 5 });
    for (const [from, to] of [
      [3, 5],
      [5, 2000],
    ]) {
      file.append(linesOf(from, to));
      await vi.waitFor(() => expect(log.count).toBe(to), 30_000);
    }
  });

  test("without ETag or Last-Modified gets a note, and the file's ends are checked at each read", async () => {
    const file = await serveFile(TEXT);
    file.intercept = (_, response, { status, headers: { etag, ...headers }, body }) =>
      response.writeHead(status, headers).end(body);
    const log = await file.open(SMALL);
    await log.loadLater();
    for (const { notes } of [log, await log.filter({ text: "none" })]) expect(notes.join()).toContain("neither ETag");
    file.write(TEXT.replaceAll("info", "warn"));
    await expect(log.loadLater()).rejects.toMatchObject({ code: "changed" });
  });
});

describe("a refusal", () => {
  test.for([
    [401, /answered 401.*credentials/],
    [403, /answered 403.*expired/],
    [404, /answered 404.*Check the URL/],
  ])("with %i gives the reason and the next step, and no secret", async ([status, message]) => {
    const file = await serveFile(TEXT);
    file.intercept = (request, response) => response.writeHead(status).end(`Refused ${request.url}`);
    const url = Object.assign(new URL(file.url), { username: "ann", password: "hunter22", search: "sig=c2Vj%2BcmV0" });
    const error = await failureOf(file.open({}, url));
    expect(error).toMatchObject({ code: "http", status });
    expect(error.message).toMatch(message);
    expect(error.message).toContain(file.url.href);
    expect(inspect(error, { depth: 9 })).not.toMatch(/hunter22|c2Vj/);
    expect(file.requests.length).toBe(1);
  });

  test.for([206, 200])("in the form of a login page, with %i, is named", async (status) => {
    const file = await serveFile("<!DOCTYPE html>\n<title>Sign in</title>\n");
    if (status === 200) file.intercept = (_, response, { body }) => response.end(body);
    await expect(file.open()).rejects.toMatchObject({ code: "format", message: expect.stringMatching(/HTML page/) });
  });
});

describe("requests", () => {
  test("carry a URL's password as Basic credentials", async () => {
    const file = await serveFile(TEXT);
    await file.open({}, Object.assign(new URL(file.url), { username: "ann", password: "pä@ss" }));
    const sent = new Set(file.requests.map(({ headers }) => headers.authorization));
    expect([...sent]).toEqual([`Basic ${Buffer.from("ann:pä@ss").toString("base64")}`]);
  });

  test("carry what a request function gives at the time", async () => {
    const file = await serveFile(TEXT);
    let token = "old";
    const log = await file.open({ ...SMALL, request: async () => ({ headers: { authorization: token } }) });
    token = "new";
    await log.loadLater();
    expect([0, -1].map((at) => file.requests.at(at).headers.authorization)).toEqual(["old", "new"]);
  });

  test.for([
    [{ from: "middle" }, /"from" must be one of/],
    [{ headers: {} }, /"headers" is unknown here.*request/],
    [{ request: { signal: AbortSignal.abort() } }, /cannot hold a signal/],
  ])("are not sent with the options %j", async ([options, message]) => {
    const file = await serveFile(TEXT);
    await expect(file.open(options)).rejects.toThrow(message);
    expect(file.requests).toEqual([]);
  });

  test("are not sent to a URL that lacks its scheme", async () => {
    await expect(openLog(new URL("localhost:8080/app.log"))).rejects.toThrow("Start it with https://");
  });
});

describe("one download", () => {
  const ignoreRange = (text) => (_, response) => response.end(text);
  const encode = (_, response, { status, headers, body }) =>
    response.writeHead(status, { ...headers, "content-encoding": "gzip" }).end(body);

  test.for([
    ["a server without Range", TEXT, ignoreRange(TEXT), "does not answer Range"],
    ["a Content-Encoding", gzipSync(TEXT), encode, "Content-Encoding"],
    ["a gzip file", gzipSync(TEXT), undefined, "gzip"],
    ["an array file", `[${TEXT.trim().replaceAll("\n", ",\n")}]`, undefined, "JSON array"],
  ])("reads %s, with the same methods", async ([, content, intercept, reason]) => {
    const file = Object.assign(await serveFile(content), { intercept });
    const log = await file.open({ layout: "auto", from: "end" });
    expect(log).toMatchObject({ count: 5000, isRanged: false, hasEarlier: false, hasLater: false });
    expect(log.notes.join()).toContain(reason);
    expect(file.requests.length).toBe(reason.includes("Range") ? 1 : 2);
    expect(await log.seekTime(START + 77_000)).toBe(77);
    expect(await log.seekOffset((await log.rows(99, 100))[0].offset)).toBe(99);
    expect(await log.loadEarlier()).toEqual({ added: 0, dropped: 0 });
    await expect(log.follow()).rejects.toThrow(/cannot be followed/);
  });

  async function openUnfinished() {
    const file = await serveFile("");
    const answering = new Promise((resolve) => {
      file.intercept = (_, response) => {
        response.write(linesOf(0, 10));
        resolve(response);
        return true;
      };
    });
    return { log: await file.open(), response: await answering };
  }

  test("opens at its first rows, and a filter waits for the rest", async () => {
    const { log, response } = await openUnfinished();
    expect(log.hasLater).toBe(true);
    const filtering = log.filter({ where: { id: 10 } });
    response.end(lineOf(10));
    expect(await idsOf(await filtering)).toEqual([10]);
  });

  test("that is cut keeps its rows, and does not pass for whole", async () => {
    const { log, response } = await openUnfinished();
    await vi.waitFor(() => expect(log.count).toBe(10), 30_000);
    response.destroy();
    await expect(log.filter({ text: "id" })).rejects.toMatchObject({
      code: "network",
      message: expect.stringMatching(/lost midway/),
    });
    expect(log).toMatchObject({ count: 10, hasLater: true });
    expect(log.notes.join()).toContain("lost midway");
  });

  test("is hung up by close()", async () => {
    const { log, response } = await openUnfinished();
    const hungUp = new Promise((resolve) => response.on("close", resolve));
    log.close();
    await hungUp;
    expect(response.writableEnded).toBe(false);
  });
});
