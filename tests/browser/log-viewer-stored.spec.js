// What people have stored: a link and a `view` object, exactly as commit 9cbf4b5 wrote them, with every member in use.
//
// These are NEVER edited. If one stops opening, mend the viewer. A later version of the format gets tests of its own.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import express from "express";
import { useSite } from "../support/demo.js";
import { button, check, details, lines, queryBox, rows, selected, serveLogs } from "../support/viewer.js";

const demo = useSite();

/** `ORIGIN` stands for the test's server, whose port differs from run to run. */
const LINK =
  "#v=1&src=ORIGIN%2Fa.log%3Fsig%3Dx%26y&src=ORIGIN%2Fb.log&q=status%3E%3D500+%22a%2Bb%22" +
  "&from=2026-05-01T22%3A00%3A00.000Z&to=2026-05-01T22%3A05%3A00.000Z&chip=error&chip=other" +
  "&column=user.id&column=status&row=1-92&time=at&level=grade&message=said&timeZone=Europe%2FBerlin";
const LIVE_LINK = "#v=1&src=ORIGIN%2Fb.log&live=1&q=%22a%2Bb%22&time=at&level=grade&message=said";
const VIEW =
  '{"query":"status>=500 \\"a+b\\"","range":{"from":1777672800000,"to":1777673100000},"chips":["error","other"],' +
  '"columns":["user.id","status"],"layout":{"time":"at","level":"grade","message":"said","timeZone":"Europe/Berlin"},' +
  '"row":{"offset":92,"source":1}}';

const record = (minute, grade, said, status) => ({
  at: `2026-05-02 00:0${minute}:00`,
  grade,
  said,
  status,
  user: { id: minute },
});

/** Each member of the view keeps a row out, or changes how one is shown. */
const FILES = {
  "a.log": lines([
    record(1, "error", "a+b first", 500),
    record(2, "warn", "a+b of another level", 500),
    record(4, "error", "other text", 500),
    record(6, "error", "a+b too late", 500),
  ]),
  "b.log": lines([record(0, "error", "a+b fine", 200), record(3, "error", "a+b chosen", 503)]),
};

async function serveFiles(page) {
  const folder = test.info().outputPath("logs");
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  return (await serveLogs(page, express().use(express.static(folder)))).url;
}

async function follow(page, link) {
  const fragment = link.replaceAll("ORIGIN", encodeURIComponent(await serveFiles(page)));
  await page.goto(`${demo.url}logs.html${fragment}`);
  await button(page, "Fetch it").click();
}

async function expectWholeView(page) {
  await check(rows(page)).toHaveText([/00:01:00.000errora.log1500a\+b first/, /00:03:00.000errorb.log3503a\+b chosen/]);
  await check(selected(page)).toContainText("a+b chosen");
  await check(details(page)).toContainText("2026-05-02 00:03:00.000 Europe/Berlin");
  await check(queryBox(page)).toHaveValue('status>=500 "a+b"');
  for (const chip of [/^error/, /^other/]) await check(button(page, chip)).toHaveAttribute("aria-pressed", "true");
  const view = await page.locator("json-log-viewer").evaluate((element) => JSON.stringify(element.view));
  expect(JSON.parse(view)).toMatchObject(JSON.parse(VIEW));
}

test("a link of version 1 opens whole", async ({ page }) => {
  await follow(page, LINK);
  await expectWholeView(page);
});

test("a live link of version 1 follows its file", async ({ page }) => {
  await follow(page, LIVE_LINK);
  await check(rows(page)).toHaveText([/a\+b fine/, /a\+b chosen/]);
  await check(button(page, "Follow")).toHaveAttribute("aria-pressed", "true");
});

test("a view object of version 1 opens whole", async ({ page }) => {
  const origin = await serveFiles(page);
  await page.goto(`${demo.url}logs.html`);
  await page.getByText("Drop logs here").waitFor();
  await page
    .locator("json-log-viewer")
    .evaluate(
      (element, [sources, view]) => element.open(sources, { view: JSON.parse(view) }),
      [[`${origin}/a.log`, `${origin}/b.log`], VIEW],
    );
  await expectWholeView(page);
});
