// The page of `json-sluice view`, from dist. It is also the viewer's test on a large file.

import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { startCommand } from "../support/command.js";
import { watchProblems } from "../support/demo.js";
import { button, check, count, goTo, numbered, queryBox, rows, search, selected } from "../support/viewer.js";

async function view(page, args) {
  const running = await startCommand(["view", "--no-open", ...args]);
  page.on("close", () => running.stop());
  await page.goto(running.address);
  return running;
}

function write(name, content) {
  const path = test.info().outputPath(name);
  writeFileSync(path, content);
  return path;
}

test("standard input is followed, and a reload keeps its rows and the query", async ({ page }) => {
  const problems = watchProblems(page);
  const { child } = await view(page, ["--query", "level:error"]);
  await check(page.getByText("Waiting for the first line")).toBeVisible();
  child.stdin.write(numbered(1, 10));
  await check(count(page)).toHaveText("1 match in 10 rows");
  await search(page, "level:info");
  child.stdin.write(numbered(11, 5));
  await check(count(page)).toHaveText("14 matches in 15 rows");
  await check(page).toHaveURL(/q=level%3Ainfo/);
  await page.reload();
  await check(count(page)).toHaveText("14 matches in 15 rows");
  await expect(queryBox(page)).toHaveValue("level:info");
  await expect(page).toHaveTitle("stdin");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  expect(problems).toEqual([]);
});

test("a folder's files are merged and followed, and one can be chosen", async ({ page }) => {
  const folder = test.info().outputPath("logs");
  for (const service of ["api", "db"]) mkdirSync(join(folder, service), { recursive: true });
  write("logs/old.log.gz", gzipSync(numbered(1, 2)));
  write("logs/api/app.log", numbered(3, 2));
  const path = write("logs/db/app.log", numbered(5, 2));
  await view(page, [folder]);
  await check(count(page)).toHaveText("6 rows");
  await page.getByLabel("File", { exact: true }).selectOption("db/app.log");
  appendFileSync(path, numbered(7, 1));
  await check(count(page)).toHaveText("3 matches in 7 rows");
  await check(rows(page).last()).toContainText("db/app.logrow 7");
});

test("in a large file, a chip asks before it downloads, and leaves the other chips", async ({ page }) => {
  const path = write("app.log", numbered(1, 150_000));
  let received = 0;
  page.on("response", (response) => {
    if (response.url().endsWith("/app.log")) received += Number(response.headers()["content-length"] ?? 0);
  });
  await view(page, [path]);
  appendFileSync(path, numbered(150_001, 1));
  await check(rows(page).last()).toContainText("row 150001");
  await button(page, /^error \d/).click();
  await check(page.getByText("A search for error rows downloads all 15.2 MB")).toBeVisible();
  await button(page, "Cancel").click();
  await check(count(page)).toContainText("The last");
  expect(received).toBeLessThan(5e6);

  await button(page, /^error \d/).click();
  await button(page, "Search").click();
  await check(count(page)).toContainText("15,000 matches");
  await check(button(page, "error 15,000")).toHaveAttribute("aria-pressed", "true");
  await expect(button(page, "info")).toBeVisible();
  const afterSearch = received;
  await button(page, /^2026-05-02 12:00:00: /).click();
  await check(count(page)).toContainText(/^\d{3} matches/);
  expect(received - afterSearch).toBeLessThan(1e6);
});

test("going to a time in a large file shows that it is at work", async ({ page }) => {
  await view(page, [write("app.log", numbered(1, 150_000))]);
  await check(rows(page).last()).toContainText("row 150000");
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route("**/app.log", (route) => released.then(() => route.continue()));
  await goTo(page, "2026-05-02 00:00:00");
  const sign = page.getByRole("progressbar", { name: "Going there" });
  await check(sign).toBeVisible();
  release();
  await check(selected(page)).toContainText("row 7200");
  await check(sign).toBeHidden();
});
