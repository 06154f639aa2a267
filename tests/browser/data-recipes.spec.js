// Runs the code of docs/data.md and its recipes in a page, with the real uPlot, Arrow and TanStack Query.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { buildSync, transformSync } from "esbuild";
import express from "express";
import { root } from "../../scripts/run.mjs";
import { servePage } from "../support/page.js";
import { modulesOf } from "../support/type-check.js";

const manual = readFileSync(new URL("../../docs/data.md", import.meta.url), "utf8");
const [PIPE, PATH, GRID, CHART, POINTS] = modulesOf("data.md", manual).map(
  ({ code }) => transformSync(code, { loader: "ts" }).code,
);

const FLIGHTS = [
  { at: "2026-05-02T08:00:00Z", origin: "OSL", delay: null, seats: 180 },
  { at: "2026-05-02T09:00:00Z", origin: null, delay: 75 },
  { at: "2026-05-02T10:00:00Z", origin: "Ålesund", delay: 5, seats: 0 },
  { at: "2026-05-02T11:00:00Z", origin: "OSL", delay: 60, seats: 76 },
];
const FEATURES = [
  { geometry: { type: "Point", coordinates: [10.75, 59.91, 23] }, properties: { kind: "port" } },
  { geometry: { type: "LineString", coordinates: [[1, 2]] }, properties: { kind: "road" } },
  { geometry: null, properties: null },
  { geometry: { type: "Point", coordinates: [-3.19, 55.95] }, properties: { kind: "castle" } },
];

const workerScript = () =>
  buildSync({ entryPoints: [`${root}js/worker/script.ts`], bundle: true, format: "esm", write: false }).outputFiles[0]
    .text;

let site;
let app;

test.beforeEach(async () => {
  const lines = FLIGHTS.map((flight) => `${JSON.stringify(flight)}\n`).join("");
  app = express()
    .get("/script.js", (_, response) => response.type("js").send(workerScript()))
    .get("/flights.ndjson", (_, response) => response.type("application/x-ndjson").send(lines))
    .get("/flights.json", (_, response) => response.json({ rows: FLIGHTS }))
    .get("/refused.json", (_, response) => response.json({ errors: ["No access"] }))
    .get("/places.json", (_, response) => response.json({ type: "FeatureCollection", features: FEATURES }))
    .get("/by-hand.json", (_, response) => app.emit("asked", response.type("json")));
});

test.afterEach(async ({ page }) => {
  await site.close();
  expect(await page.pageErrors()).toEqual([]);
});

/** Opens a page on some code, and makes the named things of that code global. */
async function open(page, code, names) {
  const prelude = "window.printed = []; console.log = (value) => printed.push(value);";
  const globals = `Object.assign(window, { ${names}, at: (path) => new URL(path, location.href) });`;
  site = await servePage(`${prelude}\n${code}\n${globals}`, app);
  await page.goto(site.url);
  await page.waitForFunction(() => window.at);
}

test("the pipe prints each row", async ({ page }) => {
  await open(page, PIPE, "printed");
  expect(await page.evaluate(() => printed)).toEqual(FLIGHTS);
});

test("a path and a filter print the late flights", async ({ page }) => {
  await open(page, PATH, "printed");
  expect(await page.evaluate(() => printed.flat())).toEqual([FLIGHTS[1], FLIGHTS[3]]);
});

test("the grid is filled by a worker, and a body without rows is no empty grid", async ({ page }) => {
  await open(page, GRID, "fillGrid");
  const fill = (path) =>
    page.evaluate(async (path) => {
      const grid = { rows: [] };
      await fillGrid(at(path), grid.rows, (count) => Object.assign(grid, { count }), new AbortController().signal);
      return grid;
    }, path);
  expect(await fill("/flights.json")).toEqual({ rows: FLIGHTS, count: 4 });
  expect(page.workers()).toHaveLength(1);
  await expect(fill("/refused.json")).rejects.toThrow("$.rows");
});

test("uPlot scales its axes to the columns, and draws them though the first row has no number", async ({ page }) => {
  await open(page, CHART, "drawDelays");
  const { x, y, isDrawn } = await page.evaluate(async () => {
    const plot = await drawDelays(at("/flights.ndjson"), document.body);
    for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
    const left = plot.valToPos(Date.parse("2026-05-02T10:00:00Z"), "x", true);
    const { data } = plot.ctx.getImageData(left, plot.valToPos(5, "y", true) - 2, 1, 5);
    const isDrawn = data.some((red, at) => at % 4 === 0 && data[at + 1] - red > 60);
    return { x: [plot.scales.x.min, plot.scales.x.max], y: [plot.scales.y.min, plot.scales.y.max], isDrawn };
  });
  expect(x).toEqual([FLIGHTS[1], FLIGHTS[3]].map(({ at }) => Date.parse(at)));
  expect(y[0]).toBeLessThanOrEqual(5);
  expect(y[1]).toBeGreaterThanOrEqual(75);
  expect(isDrawn).toBe(true);
});

test("the points of a GeoJSON file become columns, and its other features are passed over", async ({ page }) => {
  await open(page, POINTS, "readPoints");
  const points = await page.evaluate(async () =>
    (await Array.fromAsync(readPoints(at("/places.json")))).flatMap(({ columns: { longitude, latitude, kind } }) =>
      Array.from(kind.codes, (code, row) => [longitude[row], latitude[row], kind.values[code]]),
    ),
  );
  expect(points).toEqual([
    [10.75, 59.91, "port"],
    [-3.19, 55.95, "castle"],
  ]);
});

test("an Arrow table shares the columns' buffers, and has their gaps after a trip through Arrow's own format", async ({
  page,
}) => {
  const code = `import { tableFromIPC, tableToIPC } from "apache-arrow";
    import { readFlights, toArrow } from "../docs/examples/arrow-table.ts";`;
  await open(page, code, "readFlights, toArrow, tableFromIPC, tableToIPC");
  const { rows, shared } = await page.evaluate(async () => {
    const flights = (await Array.fromAsync(readFlights(at("/flights.ndjson")))).at(-1);
    const table = toArrow(flights);
    const shared = Object.entries(flights.columns).flatMap(([name, column]) => {
      const [{ values, nullBitmap }] = table.getChild(name).data;
      return [values.buffer === (column.codes ?? column).buffer, nullBitmap.buffer === flights.valid[name].buffer];
    });
    return { rows: Array.from(tableFromIPC(tableToIPC(table)), (row) => row.toJSON()), shared };
  });
  expect(rows).toEqual(FLIGHTS.map(({ origin, delay, seats = null }) => ({ origin, delay, seats })));
  expect(shared).toEqual(Array(6).fill(true));
});

test("a streamed query grows, starts afresh after a cut, and closes its request when it is left", async ({ page }) => {
  const code = `import { QueryClient, QueryObserver } from "@tanstack/react-query";
    import { rowsQuery } from "../docs/examples/streamed-query.ts";
    const observer = new QueryObserver(new QueryClient(), { ...rowsQuery("/by-hand.json"), retryDelay: 0 });`;
  await open(page, code, "observer");
  async function answer(act) {
    const [[response]] = await Promise.all([once(app, "asked"), act()]);
    return response;
  }
  const state = () =>
    page.evaluate(() => {
      const { data, isSuccess, isFetching } = observer.getCurrentResult();
      return { rows: data?.flat(), isSuccess, isFetching };
    });

  const first = await answer(() => page.evaluate("void (window.leave = observer.subscribe(() => {}))"));
  first.write('{"rows":[{"id":1},');
  await expect.poll(state).toEqual({ rows: [{ id: 1 }], isSuccess: true, isFetching: true });

  const retry = await answer(() => first.end());
  retry.end('{"rows":[{"id":1},{"id":2}]}');
  await expect.poll(state).toEqual({ rows: [{ id: 1 }, { id: 2 }], isSuccess: true, isFetching: false });

  const refetch = await answer(() => page.evaluate(() => void observer.refetch()));
  refetch.write('{"rows":[');
  await Promise.all([once(refetch, "close"), page.evaluate(() => leave())]);
});
