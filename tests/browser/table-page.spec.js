import { expect, test } from "@playwright/test";
import { writeExport } from "../../www/api/table.ts";
import { expectStatus, press, startDemo, startStaticSite, useSite, watchProblems } from "../support/demo.js";

const METHODS = ["response.json()", "The loop", "parse", "The worker", "Columns"];
const readings = JSON.parse(await writeExport({ rows: 100_000, format: "json" }).text());

const rowsInSight = (page) => page.getByRole("region", { name: "The rows" }).locator("tbody tr");
const picture = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());

async function timingsOf(page, method) {
  const row = page.getByRole("row").filter({ has: page.getByRole("rowheader", { name: method, exact: true }) });
  const cells = await row.getByRole("cell").allTextContents();
  const [firstRow, freeze, total] = cells.map((text) => Number.parseFloat(text.replaceAll(",", "")));
  return { firstRow, freeze, total };
}

async function expectLastRow(page, rows) {
  await page.getByRole("region", { name: "The rows" }).evaluate((list) => list.scrollTo(0, list.scrollHeight));
  const { time, gate, flow, level } = rows.at(-1);
  const clock = new RegExp(new Date(time).toISOString().slice(11, 19));
  const cells = [rows.length.toLocaleString("en"), clock, gate, flow.toFixed(2), level.toFixed(2)];
  await expect(rowsInSight(page).last().getByRole("cell")).toHaveText(cells);
}

async function open(page, site) {
  await page.goto(`${site.url}table.html`);
  await page.getByLabel("Size").selectOption("100000");
}

for (const [name, start, filter, kept] of [
  ["with its server", startDemo, "Gate is Old Lock", readings.filter(({ gate }) => gate === "Old Lock")],
  ["as a static copy", startStaticSite, "Flow is 90 or more", readings.filter(({ flow }) => flow >= 90)],
]) {
  test.describe(name, () => {
    const site = useSite(start);

    test("every way of reading gives the same filtered rows and the same chart", async ({ page }) => {
      const problems = watchProblems(page);
      await open(page, site);
      await page.getByLabel("Filter").selectOption(filter);
      const empty = await picture(page);
      const pictures = new Set();
      for (const method of METHODS) {
        await page.getByLabel("Read with").selectOption({ label: method });
        await press(page, "Load");
        await expectStatus(page, `${method}: ${kept.length.toLocaleString("en")} rows.`);
        await expectLastRow(page, kept);
        pictures.add(await picture(page));
        const { firstRow, total } = await timingsOf(page, method);
        expect(firstRow).toBeLessThanOrEqual(total);
      }
      expect(pictures.size).toBe(1);
      expect(pictures.has(empty)).toBe(false);

      await page.getByLabel("Filter").selectOption("Every row");
      await expect(page.getByRole("table", { name: "Timings" })).not.toContainText(" ms");
      expect(problems).toEqual([]);
    });
  });
}

test.describe("a load", () => {
  const site = useSite();

  /** Answers the page's own fetches of the rows with `count` of them, and then holds the body open. */
  const stallAfter = (page, count) =>
    page.evaluate(
      (rows) => {
        const { fetch } = window;
        const start = (body) => {
          body.enqueue(new TextEncoder().encode(rows.map((row) => `${JSON.stringify(row)}\n`).join("")));
          window.body = body;
        };
        window.fetch = async (url, init) => {
          if (init.method === "HEAD") return fetch(url, init);
          init.signal.onabort = () => window.body.error(init.signal.reason);
          return new Response(new ReadableStream({ start }));
        };
      },
      readings.slice(0, count),
    );

  async function loadSome(page) {
    await open(page, site);
    await stallAfter(page, 5000);
    await page.getByLabel("Read with").selectOption("loop");
    await press(page, "Load");
    await expect(page.getByText("5,000 rows", { exact: true })).toBeVisible({ timeout: 30_000 });
  }

  test("shows rows and progress before it ends, and when cancelled keeps them and has no timings", async ({ page }) => {
    await loadSome(page);
    expect(Number(await page.getByRole("progressbar").getAttribute("value"))).toBeCloseTo(0.05, 2);
    await press(page, "Cancel");
    await expectStatus(page, "Cancelled after 5,000 rows.");
    await expectLastRow(page, readings.slice(0, 5000));
    await expect(page.getByRole("table", { name: "Timings" })).not.toContainText(" ms");
  });

  test("that fails says so", async ({ page }) => {
    await loadSome(page);
    await page.evaluate(() => window.body.error(new TypeError("The line broke.")));
    await expectStatus(page, "Failed after 5,000 rows.");
    await expect(page.getByText("The line broke.")).toBeVisible();
  });

  test("notices a freeze", async ({ page }) => {
    await loadSome(page);
    await page.evaluate(() => {
      for (const end = performance.now() + 700; performance.now() < end; );
      window.body.close();
    });
    await expectStatus(page, "The loop: 5,000 rows.");
    const { firstRow, freeze, total } = await timingsOf(page, "The loop");
    expect(freeze).toBeGreaterThanOrEqual(700);
    expect(total - firstRow).toBeGreaterThanOrEqual(699);
  });

  test("of a million rows can be scrolled to its end", async ({ page }) => {
    await page.goto(`${site.url}table.html`);
    await page.getByLabel("Read with").selectOption("columns");
    await press(page, "Load");
    await expectStatus(page, "Columns: 1,000,000 rows.", 60_000);
    await page.getByRole("region", { name: "The rows" }).press("End");
    await expect(rowsInSight(page).last()).toContainText("1,000,000");
    await expect(rowsInSight(page)).toHaveCount(10);
  });
});
