// The viewer with a file at an address, and the demo's links to one.

import { appendFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import express from "express";
import { useSite } from "../support/demo.js";
import {
  button,
  check,
  clickRow,
  count,
  details,
  exported,
  firstLine,
  goTo,
  list,
  numbered,
  openAddress,
  outcome,
  queryBox,
  rows,
  selected,
  serveLogs,
} from "../support/viewer.js";

const demo = useSite();
const ROWS = 300_000;

/** Serves a file by range. `sent` counts the requests and the bytes of their bodies, and `sent.isDown` refuses them. */
async function serveFile(page, content) {
  const path = test.info().outputPath("app.log");
  writeFileSync(path, content);
  const sent = { requests: 0, bytes: 0 };
  const app = express().use((request, response) => {
    if (sent.isDown) return response.writeHead(503, { "retry-after": "0" }).end();
    if (request.path !== "/app.log") return response.sendStatus(404);
    sent.requests++;
    response.on("close", () => {
      sent.bytes += Number(response.getHeader("content-length") ?? 0);
    });
    response.sendFile(path, { dotfiles: "allow" });
  });
  const { url } = await serveLogs(page, app);
  return { path, sent, origin: url, url: `${url}/app.log` };
}

test("a large file opens at its end, and is moved through without a download", async ({ page }) => {
  const content = numbered(1, ROWS);
  const { url, sent } = await serveFile(page, content);
  await openAddress(page, demo, url);
  await check(rows(page).last()).toContainText(`row ${ROWS}`);
  await check(count(page)).toHaveText(/^The last [\d,]+ rows of 30.5 MB$/);

  const loaded = Number((await count(page).innerText()).match(/[\d,]+/)[0].replaceAll(",", ""));
  await list(page).evaluate((element) => element.scrollTo(0, 0));
  await check(count(page)).not.toContainText(loaded.toLocaleString("en"));
  await check(rows(page).first()).toContainText(`row ${ROWS - loaded + 1}`);

  await goTo(page, "2026-05-03 00:00:00");
  await check(selected(page)).toContainText(`row ${26 * 3600}`);
  await button(page, "Start").click();
  await check(selected(page)).toContainText("row 1 pad");
  await goTo(page, "20000");
  await check(selected(page)).toContainText("row 20000");
  await exported(page);
  await check(outcome(page)).toContainText("not the whole file");
  expect(sent.bytes).toBeLessThan(content.length / 2);
});

test("a small file opens at its end too, and is then loaded whole", async ({ page }) => {
  const { url } = await serveFile(page, numbered(1, 30_000));
  await openAddress(page, demo, url);
  await check(count(page)).toHaveText("30,000 rows");
  await check(button(page, "error 3,000")).toBeVisible();
  await check(rows(page).last()).toHaveText(/^30000.*row 30000/);
});

test("a search of a large file waits for Enter, and its matches lead to their context and back", async ({ page }) => {
  const content = numbered(1, ROWS);
  const { url, sent } = await serveFile(page, content);
  await openAddress(page, demo, url);
  await check(rows(page).last()).toContainText(`row ${ROWS}`);
  await queryBox(page).fill('"row 12345"');
  await check(page.getByText("Press Enter to search. It downloads all 30.5 MB")).toBeVisible();
  await queryBox(page).press("Enter");
  await check(count(page)).toContainText("11 matches in 30.5 MB");
  await check(count(page)).toHaveAttribute("aria-busy", "false");
  await clickRow(page, 1, 11);
  await check(details(page)).toContainText("Line 123,450");
  await button(page, "In context").click();
  await check(list(page)).toContainText(/row 123449.*row 123450.*row 123451/);
  await button(page, "Back to matches").click();
  await check(selected(page)).toHaveAttribute("aria-posinset", "2");
  expect(sent.bytes).toBeLessThan(1.5 * content.length);
});

test("a live file is followed as it grows, and opened again once it has been replaced", async ({ page }) => {
  const { url, path } = await serveFile(page, numbered(1, 100));
  await openAddress(page, demo, url, { isLive: true });
  await check(rows(page).last()).toContainText("row 100");
  appendFileSync(path, numbered(101, 100));
  await check(rows(page).last()).toContainText("row 200");
  await check(page.locator(".badge")).toHaveText("Live");
  writeFileSync(path, numbered(7001, 5));
  await check(page.locator(".badge")).toHaveText("Ended");
  await button(page, "Open again").click();
  await check(rows(page).first()).toContainText("row 7001");
  expect(await firstLine(page)).toBe(1);
});

for (const [status, advice] of [
  [401, /credential|sign/i],
  [403, /permission|allowed|access|sign/i],
  [404, /URL|address/],
  [500, /again|later/],
]) {
  test(`a ${status} gives its reason and a next step, and the address is kept`, async ({ page }) => {
    const server = await serveLogs(page, (_, response) => response.writeHead(status).end('{"error":"Not today"}'));
    await openAddress(page, demo, `${server.url}/app.log`);
    await check(page.getByRole("alert")).toContainText(new RegExp(`app.log.*${status}.*Not today`));
    await expect(page.getByRole("alert")).toContainText(advice);
    await button(page, "Open another").click();
    await expect(page.getByLabel("URL")).toHaveValue(`${server.url}/app.log`);
  });
}

test("a 503 that passes needs no click, whether it came at the opening or later", async ({ page }) => {
  const { url, sent } = await serveFile(page, numbered(1, ROWS));
  sent.isDown = true;
  await openAddress(page, demo, url);
  await check(page.getByRole("alert")).toContainText("503");
  sent.isDown = false;
  await check(rows(page).last()).toContainText(`row ${ROWS}`);
  await expect(page.getByRole("alert")).toHaveText("");

  const before = await count(page).innerText();
  sent.isDown = true;
  await list(page).evaluate((element) => element.scrollTo(0, 0));
  await check(page.getByRole("alert")).toContainText("503");
  sent.isDown = false;
  await check(count(page)).not.toHaveText(before);
  await expect(page.getByRole("alert")).toHaveText("");
});

test("of several addresses, one that is missing costs only its own rows", async ({ page }) => {
  const { url, origin } = await serveFile(page, numbered(1, 3));
  await openAddress(page, demo, `${origin}/gone.log ${url}`);
  await check(page.getByRole("alert")).toContainText(/gone.log.*404/);
  await check(count(page)).toHaveText("3 rows");
});

test("a download that is cut keeps its rows, and says what happened", async ({ page }) => {
  const responses = [];
  const server = await serveLogs(page, (_, response) => {
    responses.push(response);
    response.writeHead(200, { "content-length": 1e7 }).write(numbered(1, 5000));
  });
  await openAddress(page, demo, `${server.url}/app.log`);
  await check(rows(page).first()).toContainText("row 1");
  for (const response of responses) response.destroy();
  await check(page.getByRole("alert")).toContainText(/lost midway.*rows below are those read until then/);
});

test("an address without http:// is completed or refused, and never fetched from the demo", async ({ page }) => {
  const { url } = await serveFile(page, numbered(1, 3));
  await openAddress(page, demo, url.replace("http://", ""));
  await check(count(page)).toHaveText("3 rows");
  await openAddress(page, demo, "app.log");
  await check(page.getByRole("alert")).toContainText("Start each address with http://");
});

test("a link to another origin asks first, and then finds its row deep in the file", async ({ page }) => {
  const { url, origin, sent } = await serveFile(page, numbered(1, ROWS));
  const link = `${demo.url}logs.html#v=1&src=${encodeURIComponent(url)}&row=0-${numbered(1, 99_999).length}`;
  await page.goto(link);
  await check(page.getByRole("alert")).toContainText(`This link opens a log from ${origin}`);
  await button(page, "Cancel").click();
  await check(page.getByRole("alert")).toBeHidden();
  expect(sent.requests).toBe(0);

  await page.goto(link);
  await button(page, "Fetch it").click();
  await check(selected(page)).toContainText("row 100000");
  await page.reload();
  await check(selected(page)).toContainText("row 100000");
});
