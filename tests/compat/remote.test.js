// Remote logs from the packed tarball, in each browser, against real nginx, S3 and Vite servers on other origins.

import { EventEmitter, once } from "node:events";
import { appendFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import express from "express";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { openPage } from "../../scripts/browsers.mjs";
import { listen, STRICT_POLICY } from "../support/page.js";
import { startNginx } from "./remote/nginx.js";
import { startCuttingRelay } from "./remote/relay.js";
import { logText, ROW_COUNT } from "./remote/rows.js";
import { startS3 } from "./remote/s3.js";
import { startVite } from "./remote/vite.js";

const TIMEOUT = 600_000;
const CUT_AFTER_BYTES = 700_000;
const LOG = logText(ROW_COUNT);
const GROWN = logText(ROW_COUNT + 3);
/** It is longer, so its size alone would pass for growth. */
const REPLACEMENT = logText(ROW_COUNT + 9, "checkout");
const ERRORS = [7, 10_007, 20_007].map((id) => [id, id + 1]);

const running = [];
const stores = {};

async function started(starting) {
  running.push(await starting);
  return running.at(-1);
}

async function writeLogs(files) {
  await writeFile(join(files, "whole.log"), LOG);
  await writeFile(join(files, "whole.log.gz"), gzipSync(LOG));
  await writeFile(join(files, "changing.log"), LOG);
  await writeFile(join(files, "empty.log"), "");
}

/** A server that gives the folder `files` at `path`. */
async function folderStore({ url, files }, path, moreUrls) {
  const relay = await started(startCuttingRelay(url, CUT_AFTER_BYTES));
  const changing = join(files, "changing.log");
  return {
    relay,
    reset: () => writeFile(changing, LOG),
    grow: () => appendFile(changing, GROWN.slice(LOG.length)),
    replace: () => writeFile(`${changing}.new`, REPLACEMENT).then(() => rename(`${changing}.new`, changing)),
    urls: {
      whole: `${url}${path}/whole.log`,
      changing: `${url}${path}/changing.log`,
      empty: `${url}${path}/empty.log`,
      missing: `${url}${path}/missing.log`,
      gzip: `${url}${path}/whole.log.gz`,
      cut: `${relay.url}${path}/whole.log`,
      ...moreUrls,
    },
  };
}

async function nginxStore() {
  const nginx = await started(startNginx());
  await writeLogs(nginx.files);
  return folderStore(nginx, "/logs", {
    noRanges: `${nginx.url}/no-ranges/whole.log`,
    hiddenHeaders: `${nginx.url}/hidden-headers/whole.log`,
  });
}

async function s3Store() {
  const { url, put, presign } = await started(startS3());
  const relay = await started(startCuttingRelay(url, CUT_AFTER_BYTES));
  await put("whole.log", LOG);
  await put("whole.log.gz", gzipSync(LOG));
  await put("encoded.log", gzipSync(LOG), { "Content-Encoding": "gzip" });
  await put("empty.log", "");
  return {
    relay,
    reset: () => put("changing.log", LOG),
    grow: () => put("changing.log", GROWN),
    replace: () => put("changing.log", REPLACEMENT),
    urls: {
      whole: presign("whole.log"),
      changing: presign("changing.log"),
      empty: presign("empty.log"),
      missing: presign("missing.log"),
      gzip: presign("whole.log.gz"),
      cut: presign("whole.log", { origin: relay.url }),
      encoded: presign("encoded.log"),
      expired: presign("whole.log", { signedAt: new Date(Date.now() - 2 * 3_600_000) }),
    },
  };
}

async function visit(engine) {
  const events = new EventEmitter();
  const site = await listen(
    express()
      .use((_request, response, next) => {
        response.set("content-security-policy", `${STRICT_POLICY}; connect-src http://127.0.0.1:*`);
        next();
      })
      .get("/", (_request, response) => response.send('<!doctype html><script type="module" src="page.js"></script>'))
      .get("/urls", (_request, response) =>
        response.json(Object.fromEntries(Object.entries(stores).map(([name, { urls }]) => [name, urls]))),
      )
      .post("/change/:store/:how", ({ params }, response) =>
        stores[params.store][params.how]().then(() => response.end()),
      )
      .post("/report", express.json({ type: "*/*" }), (request, response) => {
        response.end();
        events.emit("report", request.body);
      })
      .use("/dist", express.static(join(inject("app"), "node_modules/json-sluice/dist")))
      .use(express.static(join(import.meta.dirname, "remote"))),
  );
  const reported = once(events, "report", { signal: AbortSignal.timeout(TIMEOUT / 2) });
  const page = await openPage(engine, site.url);
  const [report] = await reported.finally(page.close).finally(site.close);
  return report;
}

beforeAll(async () => {
  stores.nginx = await nginxStore();
  stores.s3 = await s3Store();
  for (const mode of ["dev", "preview"]) {
    stores[`vite-${mode}`] = await folderStore(await started(startVite(mode, writeLogs)), "");
  }
}, TIMEOUT);

afterAll(() => Promise.all(running.map(({ stop }) => stop())), TIMEOUT);

const downloaded = (reason) => ({
  id: ROW_COUNT - 1,
  isRanged: false,
  hasEarlier: false,
  notes: expect.stringContaining(reason),
});

describe.each(["chromium", "firefox", "webkit"])("a remote log in %s", (engine) => {
  let report;

  beforeAll(async () => {
    for (const store of Object.values(stores)) {
      store.relay.cuts = 0;
      await store.reset();
    }
    report = await visit(engine);
  }, TIMEOUT);

  describe.each(["nginx", "s3", "vite-dev", "vite-preview"])("from %s", (store) => {
    test.for([
      [
        "opens at its last row",
        "last",
        expect.objectContaining({ id: ROW_COUNT - 1, isRanged: true, hasEarlier: true }),
      ],
      ["goes to a time", "time", 12_345],
      ["is filtered whole", "filter", ERRORS],
      [
        "counts matches that were not kept",
        "countBy",
        { values: [{ value: "gateway", count: ROW_COUNT - ERRORS.length }], other: 0, missing: 0 },
      ],
      ["is followed as it grows", "growth", ROW_COUNT + 2],
      [
        "fails once it is replaced",
        "replacement",
        { code: "changed", message: expect.stringContaining("Open it again") },
      ],
      ["may be empty", "empty", 0],
      ["names a 404", "missing", { code: "http", status: 404, message: expect.stringContaining("Check the URL") }],
      // Vite gives a .gz file a Content-Encoding.
      ["is downloaded if it is gzip", "gzip", downloaded(store.startsWith("vite") ? "Content-Encoding" : "gzip")],
    ])("%s", ([, step, expected]) => {
      expect(report[store][step]).toEqual(expected);
    });

    test("resumes a range that is cut", () => {
      expect(report[store].cut).toEqual(ERRORS);
      expect(stores[store].relay.cuts).toBeGreaterThan(0);
    });
  });

  test("is downloaded from a server without Range", () => {
    expect(report.nginx.noRanges).toEqual(downloaded("does not answer Range"));
  });

  test("is downloaded, and names the setting, where CORS hides Content-Range", () => {
    expect(report.nginx.hiddenHeaders).toEqual(downloaded("Access-Control-Expose-Headers"));
  });

  test("is downloaded if it is stored with a Content-Encoding", () => {
    expect(report.s3.encoded).toEqual(downloaded("Content-Encoding"));
  });

  test("says that a signature has expired, and does not print it", () => {
    const { status, message } = report.s3.expired;
    expect(status).toBe(403);
    expect(message).toMatch(/whole\.log answered 403.*Request has expired.*get a new one/);
    expect(message).not.toContain(new URL(stores.s3.urls.expired).searchParams.get("X-Amz-Signature"));
  });
});
