// One incident, worked from start to end: in the logs of three services that real loggers wrote, and then with a text
// log, an OTLP file and a crash beside them.

import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import bunyan from "bunyan";
import express from "express";
import pino from "pino";
import winston from "winston";
import { useSite, watchProblems } from "../support/demo.js";
import {
  button,
  check,
  clickRow,
  count,
  details,
  goTo,
  lines,
  openAddress,
  queryBox,
  rows,
  START,
  search,
  selected,
  serveLogs,
} from "../support/viewer.js";

const demo = useSite();
test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const PATHS = ["/products", "/cart", "/checkout", "/search"];
const ONSET = START + 10 * 60_000;

/** Twenty minutes, two requests a second. After ten, billing's pool runs dry: checkouts get slow, and a third fail. */
const REQUESTS = Array.from({ length: 2400 }, (_, number) => {
  const time = START + number * 500;
  const path = PATHS[number % PATHS.length];
  const isHit = time >= ONSET && path === "/checkout";
  const duration = isHit ? 1500 + ((number * 37) % 3000) : 20 + ((number * 37) % 180);
  const fails = time >= ONSET && (isHit ? number % 3 === 2 : path === "/cart" && number % 50 === 1);
  return { time, path, duration, fails, trace: `trace-${String(number).padStart(4, "0")}` };
});

/** The gateway logs with pino, the orders service with bunyan and billing with winston. */
async function writeLogs(folder) {
  const files = { gateway: "", orders: "", billing: "" };
  const into = (name) =>
    new Writable({
      write(line, _encoding, done) {
        files[name] += line;
        done();
      },
    });
  let now = 0;
  const gateway = pino({ timestamp: () => `,"time":${now}` }, into("gateway"));
  const orders = bunyan.createLogger({ name: "orders", stream: into("orders") });
  const { combine, timestamp, json } = winston.format;
  const billing = winston.createLogger({
    format: combine(timestamp({ format: () => new Date(now).toISOString() }), json()),
    transports: new winston.transports.Stream({ stream: into("billing") }),
  });
  for (const { time, path, duration, fails, trace } of REQUESTS) {
    if (path === "/checkout") {
      orders.info({ time: new Date(time), trace_id: trace }, "order received");
      now = time + 10;
      billing.log(fails ? "error" : "info", fails ? "no connection is free" : "card charged", { trace_id: trace });
    }
    now = time + 20;
    gateway[fails ? "error" : "info"]({ path, status: fails ? 504 : 200, ms: duration, trace_id: trace }, "answered");
  }
  await new Promise((resolve) => billing.end().on("finish", resolve));
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, `${name}.log`), text);
  return Object.keys(files).map((name) => `${name}.log`);
}

/** A Python worker's text log. Its error is old noise, with a traceback, once a minute. */
function ratesLog() {
  const stamp = (time) => new Date(time).toISOString().replace("T", " ").replace(".", ",").slice(0, -1);
  const minutes = Array.from({ length: 20 }, (_, minute) => START + minute * 60_000 + 30_100);
  const entries = minutes.flatMap((time, minute) => [
    `${stamp(time)} INFO asking for rate ${minute}`,
    `${stamp(time + 1)} ERROR rate ${minute} is stale`,
    '  File "/srv/rates.py", line 11, in refresh',
  ]);
  return `${entries.join("\n")}\n`;
}

/** The stock service's OTLP export, a batch a line. From the onset on each wait ends in a timeout, with an order's id. */
function stockLog() {
  const record = (time, severityNumber, text, order) => ({
    timeUnixNano: `${time}000000`,
    severityNumber,
    body: { stringValue: `${text} for order ${order}` },
    attributes: [{ key: "order", value: { intValue: order } }],
  });
  const resource = { attributes: [{ key: "service.name", value: { stringValue: "stock" } }] };
  const batches = Array.from({ length: 20 }, (_, minute) => {
    const logRecords = [0, 1, 2].flatMap((third) => {
      const [time, order] = [START + minute * 60_000 + third * 20_000 + 200, 7000 + 3 * minute + third];
      const outcome = time < ONSET ? [9, "stock reserved"] : [17, "pool timeout after all retries of the reservation"];
      return [record(time, 9, "waiting for the pool", order), record(time + 1, ...outcome, order)];
    });
    return { resourceLogs: [{ resource, scopeLogs: [{ scope: { name: "stock" }, logRecords }] }] };
  });
  return lines(batches);
}

/** The mailer logs one record, and then dies: the rest is what Node.js prints. */
function mailerLog() {
  const { stderr } = spawnSync(process.execPath, ["--eval", "null.address"], { encoding: "utf8", env: {} });
  return lines([{ level: 30, time: ONSET + 300_300, pid: 1, hostname: "mail", msg: "sending a receipt" }]) + stderr;
}

/** The library promises 1%, and the viewer rounds to three digits. */
async function expectP95(page, requests) {
  const durations = requests.map(({ duration }) => duration).sort((one, other) => one - other);
  const exact = durations[Math.ceil(0.95 * durations.length) - 1];
  const shown = async () => Number((await page.locator(".percentiles b").nth(1).innerText()).replace(",", ""));
  await check.poll(async () => Math.abs((await shown()) / exact - 1)).toBeLessThan(0.015);
}

test("an incident: its start, its endpoint, its cost, its cause, and a link to that", async ({ page, browser }) => {
  const problems = watchProblems(page);
  const folder = test.info().outputPath("logs");
  const names = await writeLogs(folder);
  const server = await serveLogs(page, express().use(express.static(folder)));
  await openAddress(page, demo, names.map((name) => `${server.url}/${name}`).join(" "));
  await check(count(page)).toHaveText("3,600 rows");
  const failed = REQUESTS.filter(({ fails }) => fails);
  const checkouts = REQUESTS.filter(({ path }) => path === "/checkout");
  const failedCheckouts = checkouts.filter(({ fails }) => fails);

  await test.step("when it began", async () => {
    await button(page, `error ${failed.length + failedCheckouts.length}`).click();
    await check(rows(page).first()).toContainText(/2026-05-01 22:10:00.520errorgateway.log/);
    await check(rows(page).nth(1)).toContainText(/22:10:01.010errorbilling.logno connection is free/);
    await button(page, /^error \d/).click();
    await goTo(page, "22:10");
    await check(selected(page)).toContainText("22:10:00.020");
    await button(page, "Close details").click();
  });

  await test.step("the worst endpoint, by failures and by p95", async () => {
    await button(page, "ms").click();
    await page.getByLabel("Split ms by").selectOption("path");
    await check(page.getByRole("table").getByRole("row").nth(1)).toContainText("/checkout");
    await search(page, "status>=500");
    await button(page, "path").click();
    const paths = page.getByRole("list", { name: "Top values of path" });
    await check(paths.getByRole("listitem")).toHaveText([
      `/checkout${failedCheckouts.length}−`,
      `/cart${failed.length - failedCheckouts.length}−`,
    ]);
    await button(paths, "/checkout").click();
    await check(count(page)).toHaveText(`${failedCheckouts.length} matches in 3,600 rows`);
  });

  await test.step("p95 before and after", async () => {
    await search(page, "path:/checkout time<2026-05-01 22:10:00");
    await expectP95(
      page,
      checkouts.filter(({ time }) => time < ONSET),
    );
    await search(page, "path:/checkout time>=2026-05-01 22:10:00");
    await expectP95(
      page,
      checkouts.filter(({ time }) => time >= ONSET),
    );
  });

  await test.step("one trace across the services", async () => {
    await search(page, "status:504 path:/checkout");
    await check(count(page)).toHaveText(`${failedCheckouts.length} matches in 3,600 rows`);
    await rows(page).filter({ hasText: "22:10:01.020" }).click();
    await search(page, "");
    await button(page, "Filter by this trace_id").click();
    await check(queryBox(page)).toHaveValue(new RegExp(failedCheckouts[0].trace));
    await check(rows(page).locator(".source")).toHaveText(["orders.log", "billing.log", "gateway.log"]);
  });

  await test.step("a link that restores the view", async () => {
    await button(page, "Column status").click();
    await check(page.locator(".chips")).toHaveAttribute("aria-busy", "false");
    await button(page, /^2026-05-01 22:10:01: /).hover();
    await page.mouse.down();
    await page.getByRole("group", { name: "Rows over time" }).getByRole("button").last().hover();
    await page.mouse.up();
    const range = await page.getByTitle("Show all times").innerText();
    await check(page.locator("[aria-busy=true]")).toHaveCount(0);
    await clickRow(page, 1, 3);
    await check(details(page)).toContainText("no connection is free");
    const [shown, query] = [await rows(page).allTextContents(), await queryBox(page).inputValue()];
    await button(page, "Copy link").click();
    await check(button(page, "Copied")).toBeVisible();

    const colleague = await browser.newPage();
    await colleague.goto(await page.evaluate(() => navigator.clipboard.readText()));
    await button(colleague, "Fetch it").click();
    await check(details(colleague)).toContainText(/of billing.log.*no connection is free/);
    await check(rows(colleague)).toHaveText(shown);
    await check(rows(colleague).last().locator(".cell")).toHaveText("504");
    await check(queryBox(colleague)).toHaveValue(query);
    await check(colleague.getByTitle("Show all times")).toHaveText(range);
    await colleague.close();
  });
  expect(problems).toEqual([]);
});

test("the same incident: which errors are new, how many kinds there are, and what came before each", async ({
  page,
}) => {
  const problems = watchProblems(page);
  const folder = test.info().outputPath("logs");
  const others = { "rates.log": ratesLog(), "stock.otlp.json": stockLog(), "mailer.log": mailerLog() };
  const names = [...(await writeLogs(folder)), ...Object.keys(others)];
  for (const [name, text] of Object.entries(others)) writeFileSync(join(folder, name), text);
  const server = await serveLogs(page, express().use(express.static(folder)));
  await openAddress(page, demo, names.map((name) => `${server.url}/${name}`).join(" "));
  const patterns = page.getByRole("region", { name: "Patterns" });
  const isSettled = () => check(page.locator("[aria-busy=true]")).toHaveCount(0);
  const failed = REQUESTS.filter(({ fails }) => fails);
  const TIMEOUT = "pool timeout after all retries of the reservation for order *";
  const CRASH = /TypeError: Cannot read properties of null/;

  await test.step("how many kinds of error there are", async () => {
    await check(count(page)).toHaveText(/^3,\d{3} rows$/);
    await isSettled();
    await expect(button(page, /^error \d/)).toHaveAccessibleDescription(/^\d+ \+ \d+ stack lines$/);
    await expect(button(page, /^not JSON/)).toHaveAccessibleDescription("also counted by level");
    await search(page, "level>=error");
    await button(page, "Patterns").click();
    await check(patterns).toContainText("5 patterns.");
    await check(patterns.locator("tbody tr")).toHaveText([
      new RegExp(`^${failed.length}error ?answered`),
      /error ?no connection is free/,
      `30error ${TIMEOUT}2026-05-01 22:10:00.2012026-05-01 22:19:40.201`,
      /^20error ?rate \* is stale/,
      CRASH,
    ]);
  });

  await test.step("which of them are new", async () => {
    await isSettled();
    await button(page, /^2026-05-01 22:10:00: /).hover();
    await page.mouse.down();
    await page.getByRole("group", { name: "Rows over time" }).getByRole("button").last().hover();
    await page.mouse.up();
    await check(patterns).toContainText("5 patterns, 4 new in the chosen time.");
    await check(patterns.getByRole("button", { name: /^(?!new)/ })).toHaveText(["rate * is stale"]);
  });

  await test.step("what came before each", async () => {
    await page.getByLabel("Context").selectOption("1");
    for (const [pattern, matches, before, match] of [
      [`new ${TIMEOUT}`, 30, /waiting for the pool for order 7030 order=7030/, /stock.otlp.json.*order 7030/],
      [/no connection/, failed.filter(({ path }) => path === "/checkout").length, /order received/, /billing.log/],
      ["rate * is stale", 10, /inforates.log.*asking for rate 10/, /rate 10 is stale/],
    ]) {
      await button(patterns, pattern).click();
      await check(count(page)).toContainText(`${matches} matches`);
      await check(rows(page).nth(0)).toHaveText(before);
      await check(rows(page).nth(0)).toHaveAccessibleDescription("context");
      await check(rows(page).nth(1)).toHaveText(match);
    }
    await page.getByLabel("Context").selectOption("5");
    await button(patterns, CRASH).click();
    await check(rows(page).filter({ hasText: "sending a receipt" })).toHaveAccessibleDescription("context");
    await isSettled();
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    }
  });

  await test.step("one file, and a link that keeps it all", async () => {
    await button(page, "One pattern ✕").click();
    await page.getByLabel("File", { exact: true }).selectOption("stock.otlp.json");
    await check(patterns).toContainText("1 pattern, 1 new");
    await button(patterns, `new ${TIMEOUT}`).click();
    await check(page).toHaveURL(/#v=2.*file=stock.otlp.json&pattern=.*&context=5/);
    await isSettled();
    const shown = await rows(page).allTextContents();
    await page.reload();
    await check(button(patterns, `new ${TIMEOUT}`)).toHaveAttribute("aria-pressed", "true");
    await check(rows(page)).toHaveText(shown);
    const view = await page.locator("json-log-viewer").evaluate((element) => element.view);
    expect(view).toMatchObject({ version: 2, file: "stock.otlp.json", context: 5 });
  });
  expect(problems).toEqual([]);
});
