import { expect, test } from "@playwright/test";
import { suites } from "../../www/bench/suites.ts";
import { expectStatus, press, startStaticSite, useSite, watchProblems } from "../support/demo.js";

const site = useSite(startStaticSite);

test("a suite charts the ratio of the speeds that it measured", async ({ page }) => {
  const problems = watchProblems(page);
  await page.goto(`${site.url}bench.html`);
  await page.getByRole("button", { name: /^Run: SSE/ }).click();
  await expectStatus(page, "Finished.", 60_000);
  await page.getByRole("region", { name: /^SSE/ }).getByText("Speeds in MB/s").click();
  const number = async (locator) => Number.parseFloat((await locator.textContent()).replaceAll(",", ""));
  const speed = (name) =>
    number(page.getByRole("table", { name: "English tokens" }).locator(`th:text-is("${name}") + td`));
  const charted = await number(page.getByRole("figure", { name: "parse / feed by hand" }).locator(".ratio").first());
  expect(charted / ((await speed("parse")) / (await speed("feed by hand")))).toBeCloseTo(1, 1);
  await expect(page.getByRole("region", { name: /^SSE/ })).toContainText(/\b4\d\d kB an input, 15 rounds/);
  expect(problems).toEqual([]);
});

test("the suite of columns runs, with the package's worker inside the page's", async ({ page }) => {
  await page.goto(`${site.url}bench.html`);
  await page.getByRole("button", { name: /^Run: Three columns/ }).click();
  await expectStatus(page, "Finished.", 60_000);
  await expect(page.getByRole("figure", { name: "in the worker / plain loop" })).toContainText(/log records[\d.]+×/);
});

test("Stop ends the worker", async ({ page }) => {
  await page.goto(`${site.url}bench.html`);
  await press(page, "Run all");
  await expect(page.getByRole("progressbar")).toBeVisible({ timeout: 30_000 });
  await press(page, "Stop");
  await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0);
});

test("a stopped suite shows no mean, and the charts that a run never reached stay, marked as earlier", async ({
  page,
}) => {
  // The test reports in the worker's place, so that Stop always falls inside a suite.
  await page.addInitScript(() => {
    window.Worker = class {
      postMessage() {
        window.report = (data) => this.onmessage({ data });
      }
      terminate() {
        window.report = undefined;
      }
    };
  });
  const [first, second, third] = suites;
  const panel = ({ title }) => page.getByRole("region", { name: title, exact: true });
  const measure = ({ id, comparisons: [{ ours, rivals }] }) => {
    const times = { [ours]: 1, ...Object.fromEntries(rivals.map((rival) => [rival, 2])) };
    return [
      { type: "start", id },
      ...["one", "two"].map((name) => ({ type: "row", id, row: { name, bytes: 1, rounds: 1, times } })),
    ];
  };
  const finish = (suite) => [...measure(suite), { type: "finish", id: suite.id }, { type: "end" }];
  async function run(button, reports) {
    await press(page, button);
    await page.waitForFunction(() => window.report);
    await page.evaluate((list) => list.map(window.report), reports);
  }

  await page.goto(`${site.url}bench.html`);
  await run(`Run: ${first.title}`, finish(first));
  await run(`Run: ${second.title}`, finish(second));
  await expect(panel(first)).toContainText(/From an earlier run.*mean 2\.00×/);
  await expect(panel(second)).not.toContainText("earlier run");

  await run("Run all", measure(first));
  await press(page, "Stop");
  await expect(panel(first)).toContainText(/Stopped after 2 inputs.*two2\.00×/);
  await expect(panel(first).getByText(/^mean /)).toHaveCount(0);
  await expect(panel(second)).toContainText(/From an earlier run.*mean 2\.00×/);
  await expect(panel(third)).toContainText("Not run yet.");
});
