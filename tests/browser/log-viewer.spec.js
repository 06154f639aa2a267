// The viewer with files, on the demo's page.

import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { dataDir, hasData } from "../support/data.js";
import { startStaticSite, useSite } from "../support/demo.js";
import {
  button,
  check,
  clickRow,
  count,
  details,
  exported,
  firstLine,
  goTo,
  lines,
  list,
  numbered,
  openAddress,
  openFiles,
  outcome,
  queryBox,
  rows,
  START,
  search,
  selected,
  serveLogs,
} from "../support/viewer.js";

const demo = useSite();
const staticSite = useSite(startStaticSite);
test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const openFile = (page, content, name = "app.log") => openFiles(page, demo, { [name]: content });

async function drop(page, files) {
  await page.goto(`${demo.url}logs.html`);
  await page.getByText("Drop logs here").evaluate((zone, entries) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of entries) dataTransfer.items.add(new File([text], name));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, composed: true, cancelable: true }));
  }, Object.entries(files));
}

test("a MongoDB log is filtered, inspected and exported, and never sent anywhere", async ({ page }) => {
  test.skip(!hasData, "The public data is missing.");
  const text = readFileSync(join(dataDir, "ndjson/mongod_replica.ndjson"), "utf8");
  const all = text.trimEnd().split("\n");
  const warnings = all.filter((line) => JSON.parse(line).s === "W");
  const expected = warnings.filter((line) => /getmore command/i.test(line));
  const requests = [];
  page.on("request", (request) => requests.push(request.method()));
  await openFile(page, text);
  await check(rows(page).first()).toContainText(/2024-03-18 14:49:06.979.*info.*Automatically disabling/);
  await check(button(page, /^warn/)).toHaveText(`warn ${warnings.length}`);

  await search(page, 'level:warn "GETMORE command"');
  await check(count(page)).toHaveText(`${expected.length} matches in ${all.length.toLocaleString("en")} rows`);
  await clickRow(page, 0, expected.length);
  await check(details(page).locator(".tree")).toContainText("getMore: 8417129787852778541");
  await button(page, "Copy line").click();
  await check(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(expected[0]);
  expect(await exported(page)).toBe(`${expected.join("\n")}\n`);

  await search(page, "attr.cmd.getMore:8417129787852778540");
  await check(page.getByText("No row matches.")).toBeVisible();
  expect(new Set(requests)).toEqual(new Set(["GET"]));
});

test("markup stays text, a bad line keeps its place, and a 5 MB line is drawn in part", async ({ page }) => {
  const markup = '<img src=x onerror="alert(1)"><b>bold</b>';
  const stack = "Error: no\n    at f (a.js:1)";
  await openFile(
    page,
    `${lines([{ msg: markup, [markup]: 1, stack }])}\n${markup}\n${lines([{ msg: `${"y".repeat(5e6)}needle` }])}`,
  );
  await check(rows(page)).toHaveCount(3);
  await check(rows(page).nth(1)).toHaveText(`3${markup}`);
  await rows(page).first().click();
  await check(details(page).locator(".tree")).toContainText(`${markup}: 1`);
  expect(await details(page).locator(".tree pre").innerText()).toBe(stack);
  await expect(page.locator("main").locator("img, b")).toHaveCount(0);
  await page.keyboard.press("j");
  await check(details(page)).toContainText(/line 3 .* is not JSON/);
  await page.keyboard.press("End");
  await check(details(page)).toContainText("Show more of 5,000,008 characters");
  expect((await page.locator(".viewer").textContent()).length).toBeLessThan(100_000);
  await page.keyboard.press("Escape");
  await check(details(page)).toBeHidden();
  await page.keyboard.press("/");
  await page.keyboard.type("needle");
  await check(count(page)).toHaveText("1 match in 3 rows");
});

test("colour codes become colours, in a message and in a line of text", async ({ page }) => {
  await openFile(page, `${lines([{ msg: "build \x1b[1;31mfailed\x1b[0m twice" }])}\x1b[2K\x1b[32m<ok>\x1b[0m done\n`);
  await check(rows(page).locator(".message")).toHaveText(["build failed twice", "<ok> done"]);
  const colourOf = (text) =>
    list(page)
      .getByText(text, { exact: true })
      .evaluate((span) => getComputedStyle(span).color);
  expect(new Set([await colourOf("failed"), await colourOf("twice"), await colourOf("<ok>")]).size).toBe(3);
  await search(page, '"build failed"');
  await check(count(page)).toHaveText("1 match in 2 rows");
});

test("each of a terminal's colours can be read on a selected row, light and dark", async ({ page }) => {
  const codes = [30, 90].flatMap((first) => Array.from({ length: 8 }, (_, at) => first + at));
  await openFile(page, `${codes.map((code) => `\x1b[${code}m${code} `).join("")}\n`);
  await rows(page).first().click();
  await check(selected(page).locator(".ansi")).toHaveCount(codes.length);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    expect((await new AxeBuilder({ page }).withRules("color-contrast").analyze()).violations).toEqual([]);
  }
});

test("three dropped files are merged by time, each row under its file's name", async ({ page }) => {
  const file = (...seconds) => lines(seconds.map((second) => ({ time: START + second * 1000, msg: `at ${second}` })));
  await drop(page, { "a.log": file(1, 5), "b.log": file(2, 4), "c.log": file(3) });
  await check(rows(page).locator(".source")).toHaveText(["a.log", "b.log", "c.log", "b.log", "a.log"]);
  await rows(page).nth(1).click();
  await goTo(page, "2");
  await check(details(page)).toContainText("Line 2 of b.log");
});

test("the fields and the time zone can be changed", async ({ page }) => {
  await drop(page, { "odd.log": lines([{ at: { when: 1710763200 }, grade: "WARNING", said: "hello" }]) });
  await button(page, "Layout").click();
  await page.getByLabel("Time field").fill("at.when");
  await page.getByLabel("Level field").fill("grade");
  await page.getByLabel("Message field").fill("said");
  await page.getByLabel("Time zone").selectOption("Europe/Berlin");
  await button(page, "Apply").click();
  await check(rows(page)).toHaveText(["12024-03-18 13:00:00.000warnhello"]);
  await check(button(page, /^warn/)).toHaveText("warn 1");
  await search(page, "time>=2024-03-18 13:00:00");
  await check(count(page)).toHaveText("1 match in 1 row");
});

test("a logger's own numbers can be given levels", async ({ page }) => {
  await drop(page, { "odd.log": lines([{ time: START, level: 3, msg: "failed" }]) });
  await button(page, "Layout").click();
  await page.getByLabel("Level values").fill("2=warn, 3=fatal");
  await button(page, "Apply").click();
  await check(rows(page).locator(".level")).toHaveText(["fatal"]);
});

test("gzip that is cut off shows its rows, and says so, also of their export", async ({ page }) => {
  await openFile(page, gzipSync(numbered(0, 3000)).subarray(0, -500), "app.log.gz");
  await check(page.getByRole("alert")).toContainText(/cut.*The rows below are those read until then/);
  await check(count(page)).toHaveText(/^2,\d{3} rows$/);
  await exported(page);
  await check(outcome(page)).toContainText("from what was read before the failure");
});

test("a file that has changed on disk says so, and is not said to have no matches", async ({ page }) => {
  await openFile(page, numbered(1, 20_000));
  await check(count(page)).toHaveText("20,000 rows");
  appendFileSync(test.info().outputPath("app.log"), numbered(20_001, 1));
  await search(page, "row");
  await check(page.getByRole("alert")).toContainText("changed");
  await expect(page.getByText("No row matches")).toBeHidden();
});

test("each chip keeps as many rows as it counts", async ({ page }) => {
  const records = [{ msg: "no level" }, { level: "error", msg: "failed" }];
  await openFile(page, `starting\n${lines(records)}    at f (a.js:1)\n${lines([{ level: "info", msg: "ok" }])}`);
  for (const chip of ["error 2", "info 1", "other 2", "not JSON 2"]) {
    await button(page, chip).click();
    await check(count(page)).toHaveText(new RegExp(`^${chip.at(-1)} match(es)? in 5 rows`));
    await button(page, chip).click();
    await check(count(page)).toHaveText("5 rows");
  }
});

test("a Windows-1252 file is told of its encoding, and notes fold until there is a new one", async ({ page }) => {
  await openFile(page, Buffer.from(lines([{ time: START, level: "info", msg: "café" }]), "latin1"));
  const notices = page.locator(".notices");
  await check(notices).toContainText("If the file is Windows-1252, convert it");
  await expect(notices).not.toContainText("one line");
  await button(page, "Fold").click();
  await check(notices).toHaveText(/^\d notes?$/);
  await search(page, "staus>=500");
  await check(page.locator(".note")).toHaveText([/staus/]);
  await button(page, "Fold").click();
  await button(page, /^\d notes$/).click();
  await check(notices).toContainText(/Windows-1252.*staus/);
});

test("text of either direction leaves the other fields as they are, and its controls are shown", async ({ page }) => {
  const messages = ["denied \u202efdp.exe", "שלום עולם", "a\u2067b\u200bc"];
  await openFile(page, lines(messages.map((msg) => ({ msg, שם: "דן", status: 401, user: msg, tries: 12 }))));
  await check(rows(page).locator(".message > bdi")).toHaveText([
    "denied U+202Efdp.exe",
    "שלום עולם",
    "aU+2067bU+200Bc",
  ]);
  const drawn = await rows(page).evaluateAll((all) =>
    all.map((row) => {
      const letters = [];
      const walker = document.createTreeWalker(row.querySelector(".rest"), NodeFilter.SHOW_TEXT);
      for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        for (const [at, letter] of [...node.data].entries()) {
          const range = new Range();
          range.setStart(node, at);
          range.setEnd(node, at + 1);
          letters.push({ letter, left: range.getBoundingClientRect().left });
        }
      }
      return letters.sort((one, other) => one.left - other.left).reduce((text, { letter }) => text + letter.trim(), "");
    }),
  );
  for (const leftToRight of drawn) expect(leftToRight).toMatch(/^םש=ןדstatus=401user=.*tries=12$/);
  await rows(page).first().click();
  await check(details(page).locator(".tree mark")).toHaveText(["U+202E", "U+202E"]);
});

test("a very large row in view is read once, and not at each key", async ({ page }) => {
  await page.addInitScript(() => {
    const { decode } = TextDecoder.prototype;
    globalThis.decodedBytes = 0;
    TextDecoder.prototype.decode = function (bytes, options) {
      globalThis.decodedBytes += bytes?.byteLength ?? 0;
      return decode.call(this, bytes, options);
    };
  });
  const decodedBytes = () => page.evaluate(() => globalThis.decodedBytes);
  await openFile(page, numbered(1, 3) + lines([{ msg: "row 4", dump: "y".repeat(5e6) }]) + numbered(5, 3));
  await rows(page).filter({ hasText: "row 1" }).click();
  await check(button(page, "dump")).toBeVisible();
  await check(page.locator("[aria-busy=true]")).toHaveCount(0);
  const before = await decodedBytes();
  expect(before).toBeGreaterThan(5e6);
  for (const number of [2, 3, 4, 5, 6]) {
    await page.keyboard.press("j");
    await check(selected(page)).toContainText(`row ${number}`);
  }
  expect((await decodedBytes()) - before).toBeLessThan(5e6);
});

for (const [key, landing] of [
  ["ArrowDown", "row 20 "],
  ["ArrowUp", "row 10 "],
]) {
  test(`once a filter has hidden the chosen row, its details close and ${key} skips no match`, async ({ page }) => {
    await openFiles(page, demo, { "a.log": numbered(1, 15) + numbered(21, 20), "b.log": numbered(16, 5) });
    await clickRow(page, 11, 40);
    await check(details(page)).toContainText("row 12");
    await button(page, "error 4").click();
    await check(details(page)).toBeHidden();
    await list(page).press(key);
    await check(selected(page)).toContainText(landing);
  });
}

test("an export of merged files has a short name, and says each row's source", async ({ page }) => {
  const record = '{"time":1777672801000, "id":8417129787852778541}';
  await openFiles(page, demo, { "api.log": `${record}\n  at f (a.js:1)\n`, "db.log": numbered(2, 1) });
  await check(count(page)).toHaveText("3 rows");
  const download = page.waitForEvent("download");
  expect((await exported(page)).split("\n")).toEqual([
    `{"@source":"api.log",${record.slice(1)}`,
    '{"@source":"api.log","time":"2026-05-01T22:00:01.000Z","message":"  at f (a.js:1)"}',
    `{"@source":"db.log",${numbered(2, 1).slice(1, -1)}`,
    "",
  ]);
  expect((await download).suggestedFilename()).toBe("2-logs-rows.ndjson");
});

test("a dropped folder opens, without what is no log", async ({ page }) => {
  const folder = test.info().outputPath("logs");
  mkdirSync(join(folder, "api"), { recursive: true });
  const session = await page.context().newCDPSession(page);
  const dropFolder = async () => {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    // This is beside the viewer, on the page's title.
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: 200, y: 100, data });
    }
  };
  await page.goto(`${demo.url}logs.html`);
  await page.getByText("Drop logs here").waitFor();
  await dropFolder();
  await check(page.getByRole("alert")).toContainText("no text or gzip file");
  const files = { "api/app.log": numbered(1, 1), "app.log.gz": gzipSync(numbered(2, 1)), ".hidden": "x", wtmp: "\0" };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  await dropFolder();
  await check(rows(page).locator(".source")).toHaveText(["api/app.log", "app.log.gz"]);
  await check(page.locator(".notices")).toContainText("Left out 1 file that could not be read as text or gzip: wtmp.");
});

test("an export while paused says that it lacks the waiting lines", async ({ page }) => {
  const responses = [];
  const server = await serveLogs(page, (_, response) => responses.push(response) && response.write(numbered(1, 5)));
  await openAddress(page, demo, `${server.url}/tail`, { isLive: true });
  await check(count(page)).toHaveText("5 rows");
  await button(page, "Pause").click();
  responses.at(-1).write(numbered(6, 3));
  await check(page.getByText("3 lines waiting")).toBeVisible();
  expect(await exported(page)).toBe(numbered(1, 5));
  await check(outcome(page)).toHaveText("Saved 5 rows, without the 3 lines waiting. Resume to export those too.");
});

test("a line of text is a record, whose fields are shown, counted and filtered by", async ({ page }) => {
  const line = (second, level, pairs) => `time=2026-05-01T22:00:0${second}Z level=${level} msg="a call" ${pairs}\n`;
  await openFile(page, line(1, "INFO", "route=/a took=900ms") + line(2, "ERROR", "route=/b took=1.2s"));
  await check(rows(page).last()).toHaveText("22026-05-01 22:00:02.000errora call route=/b took=1.2s");
  await button(page, "took").click();
  await check(page.locator(".percentiles")).toContainText(/max.1,200/);
  await button(page, "Column route").click();
  await check(rows(page).locator(".cell")).toHaveText(["/a", "/b"]);
  await rows(page).last().click();
  await button(page, "Filter by this route").click();
  await check(count(page)).toHaveText("1 match in 2 rows");
  await expect(details(page)).not.toContainText("not JSON");
  await expect(page.locator(".notices")).toHaveText("");
});

test("in a log that is newest first, going to a time finds it, or says why not", async ({ page }) => {
  await openFile(page, `${numbered(1, 100).trimEnd().split("\n").reverse().join("\n")}\n`);
  await check(count(page)).toHaveText("100 rows");
  for (const [place, row, said] of [
    ["22:01", "row 60 ", ""],
    ["23:00", "row 100 ", /so this is the newest/],
    ["21:00", "row 1 ", /The oldest row is after/],
  ]) {
    await goTo(page, place);
    await check(selected(page)).toContainText(row);
    await check(outcome(page)).toHaveText(said);
  }
});

test("a note under the query says why it may mislead", async ({ page }) => {
  await openFile(page, numbered(1, 20));
  await search(page, "staus>=500");
  await check(page.locator(".note")).toContainText("staus");
});

test("an export right after typing holds the matches, and not all rows", async ({ page }) => {
  await openFile(page, numbered(1, 100));
  await check(count(page)).toHaveText("100 rows");
  const typeAndExport = () =>
    queryBox(page).evaluate((box) => {
      box.value = '"row 77"';
      box.dispatchEvent(new Event("input"));
      [...box.getRootNode().querySelectorAll("button")].find(({ textContent }) => textContent === "Export").click();
    });
  expect(await exported(page, typeAndExport)).toBe(numbered(77, 1));
  await check(outcome(page)).toHaveText("Saved 1 row.");
});

test("with an unusable query, a bar still narrows the last results, and the focus stays", async ({ page }) => {
  await openFile(page, numbered(0, 100));
  await check(list(page)).toBeFocused();
  await search(page, "level:error");
  await check(count(page)).toHaveText("10 matches in 100 rows");
  await search(page, "/(/");
  await check(page.getByRole("alert")).toContainText(/regular expression.*The list still shows level:error/);
  await check(button(page, "Export")).toBeDisabled();
  await button(page, "2026-05-01 22:00:20: 1 row").press("Enter");
  await check(count(page)).toHaveText("1 match in 100 rows");
  await check(page.locator(".viewer :focus")).toHaveCount(1);
  await button(page, /^2026-05-01 22:00:20 to/).click();
  await check(count(page)).toHaveText("10 matches in 100 rows");
  await check(list(page)).toBeFocused();
});

test("In context puts the row in the middle, and there is a way back", async ({ page }) => {
  await openFile(page, numbered(1, 5000));
  await search(page, '"row 25"');
  await button(page, /^error 11$/).click();
  await check(count(page)).toHaveText("11 matches in 5,000 rows");
  await clickRow(page, 3, 11);
  await button(page, "In context").click();
  await check(selected(page)).toHaveAttribute("aria-posinset", "2520");
  const [row, box] = [await selected(page).boundingBox(), await list(page).boundingBox()];
  expect(Math.abs(row.y - (box.y + box.height / 2))).toBeLessThan(2 * row.height);
  await button(page, "Back to matches").click();
  await check(selected(page)).toHaveAttribute("aria-posinset", "4");
  await check(queryBox(page)).toHaveValue('"row 25"');
  await check(count(page)).toHaveText("11 matches in 5,000 rows");
});

test("on a phone too, g goes to a line or a time, and says when it lands elsewhere", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await openFile(page, numbered(1, 500));
  await check(count(page)).toHaveText("500 rows");
  await page.keyboard.type("g123\n");
  await check(selected(page)).toContainText("row 123");
  await check(outcome(page)).toBeEmpty();
  for (const [query, place, row, said] of [
    ["", "22:03", "row 180", ""],
    ["", "2026-05-02T00:04:05+02:00", "row 245", ""],
    ["", "23:00", "row 500", "No row in the list is at or after 2026-05-01 23:00:00, so this is the last."],
    ["", "9,000", "row 500", "Line 9,000 is past the end. This is the last, line 500."],
    ["level:error", "123", "row 130", "Line 123 is not among the matches. This is the next, line 130."],
    ["level:error", "noon", "row 130", /"noon" is not a line or a time/],
  ]) {
    await search(page, query);
    await goTo(page, place);
    await check(selected(page)).toContainText(row);
    await check(selected(page)).toBeInViewport();
    await check(outcome(page)).toHaveText(said);
  }
});

test("a click in the field list narrows a query that has OR, or leaves a value out", async ({ page }) => {
  await openFile(page, lines([..."aabbbc"].map((zone, at) => ({ msg: "x", zone, is: { odd: at % 2 === 1 } }))));
  await search(page, "zone:a OR zone:b");
  await button(page, "is.odd").click();
  const values = page.getByRole("list", { name: "Top values of is.odd" });
  await check(values.getByRole("listitem")).toHaveText(["false3−", "true2−"]);
  await button(values, "true").click();
  await check(count(page)).toHaveText("2 matches in 6 rows");
  await button(page, "zone").click();
  await button(page, "Leave out a").click();
  await check(count(page)).toHaveText("1 match in 6 rows");
});

test("scrolling reaches each of ten million rows", async ({ page }) => {
  test.slow();
  await openFile(page, "1\n".repeat(1e7));
  await check(count(page)).toHaveText("10,000,000 rows", { timeout: 180_000 });
  await check(rows(page).first()).toHaveAttribute("aria-setsize", "10000000");
  await list(page).evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await check(rows(page).last()).toHaveAttribute("aria-posinset", "10000000");
  await expect(rows(page).last()).toBeInViewport({ ratio: 0.9 });
  await list(page).evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await check.poll(async () => Math.abs((await firstLine(page)) - 5e6)).toBeLessThan(1e4);
  const middle = await firstLine(page);
  const { height } = await rows(page).first().boundingBox();
  await list(page).hover();
  for (const step of [1, 2, 3]) {
    await page.mouse.wheel(0, height);
    await check.poll(() => firstLine(page)).toBe(middle + step);
  }
  await goTo(page, "7654321");
  await check(selected(page)).toHaveAttribute("aria-posinset", "7654321");
});

test("a runaway regular expression can be stopped, and its counts say that they lag", async ({ page }) => {
  await openFile(page, lines([{ msg: "a".repeat(60) }, { msg: "b" }]));
  await search(page, "/(a+)+b/");
  await check(page.getByText("Counting…")).toBeVisible();
  await button(page, "Stop").click();
  await check(page.getByText("The search was stopped")).toBeVisible();
  await check(button(page, "Export")).toBeDisabled();
  await search(page, "/b/");
  await check(count(page)).toHaveText("1 match in 2 rows");
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 375],
]) {
  test(`chips and bars narrow a sample, which passes axe, ${colorScheme} and ${width} wide`, async ({ page }) => {
    const expectSound = async () => {
      expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    };
    await page.setViewportSize({ width, height: 740 });
    await page.emulateMedia({ colorScheme });
    await page.goto(`${staticSite.url}logs.html`);
    await expectSound();
    await page.getByLabel("Size").selectOption("1");
    await button(page, "Generate").click();
    const values = (await exported(page))
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    const errors = values.filter(({ level }) => level === "error");
    await button(page, `error ${errors.length}`).click();
    await check(count(page)).toContainText(`${errors.length} matches`);
    const early = errors.filter(({ time }) => time < "2026-03-09T08:05");
    await button(page, `2026-03-09 08:00:00: ${early.length} rows`).click();
    await check(count(page)).toContainText(`${early.length} matches`);
    await clickRow(page, 0, early.length);
    await check(details(page)).toContainText(early[0].path);
    if (width < 1100) await button(page, "Fields").click();
    await button(page, "duration_ms").click();
    await page.getByLabel("Split duration_ms by").selectOption("service");
    await check(page.getByRole("table")).toBeVisible();
    await check(page.locator("[aria-busy=true]")).toHaveCount(0);
    for (const panel of ["Help", "Layout"]) {
      await button(page, panel).click();
      await expectSound();
    }
  });
}
