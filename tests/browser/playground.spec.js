import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { expectStatus, press, useSite, watchProblems } from "../support/demo.js";
import { errorCodes, field, fillFields, openFile, runText, shownValues } from "../support/playground.js";

const site = useSite();
let problems;

test.beforeEach(async ({ page }) => {
  problems = watchProblems(page);
  await page.goto(site.url);
});
test.afterEach(() => expect(problems).toEqual([]));

async function savedText(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFile(await download.path(), "utf8");
}

const FIRST_READING = '{"station": "Upper weir", "metres": 2.41, "rising": true}';

for (const [sample, total, first] of [
  ["NDJSON", 8, '{"id": 1, "level": "info", "http": {"method": "GET", "url": "/gates", "status": 200}, "ms": 12}'],
  ["Big document", 3, FIRST_READING],
  ["Several paths", 5, '{"name": "total", "path": ["total"], "value": 3}'],
  ["Filter and pick", 2, '{"id": 5, "http": {"url": "/gates/7/open"}, "ms": 1204}'],
  ["Pretty-printed", 3, FIRST_READING],
  ["json-seq", 3, FIRST_READING],
  ["Messy lines", 4, '{"id": 9007199254740993n, "loss": 0.25}'],
]) {
  test(`the endpoint "${sample}" gives its values`, async ({ page }) => {
    await press(page, sample);
    await expect(shownValues(page).first()).toHaveText(first);
    await expectStatus(page, "Finished");
    await expect(shownValues(page)).toHaveCount(total);
  });
}

test("one byte at a time splits the characters and not the values", async ({ page }) => {
  await page.getByLabel("Chunk size").selectOption("1 byte");
  await press(page, "SSE");
  await expect(shownValues(page).nth(2)).toHaveText('{"token": " 👋"}');
  await expectStatus(page, "Finished");
  await expect(page.getByText(/^(\d+) chunks · \1 bytes$/)).toBeVisible();
  await expect(page.getByRole("region", { name: "Chunks in" })).toContainText('"token":"EC9588EB8595"');
  await expect(page.locator(".results li").first()).toContainText('"안녕"}chunk 52 · line 3 · byte 13 · event token');
});

test("a broken stream shows each good value and each error, however slowly it is read", async ({ page }) => {
  await page.getByLabel("Pause").selectOption("250 ms");
  await press(page, "Broken stream");
  await expectStatus(page, "Failed");
  await expect(shownValues(page)).toHaveText([/"job": 1/, /"job": 3/, /"job": 4/]);
  await expect(errorCodes(page)).toHaveText(["syntax", "syntax", "network"]);
});

test("Stop ends a run", async ({ page }) => {
  await page.getByLabel("Pause").selectOption("250 ms");
  await press(page, "Run");
  await press(page, "Stop");
  await expectStatus(page, "Stopped");
});

for (const [title, text, fields, expectedValues, expectedErrors] of [
  ["markup stays text", '"<img src=x>"', {}, ['"<img src=x>"'], []],
  ["the first bad record ends the run", "1\nx\n2\n", {}, ["1"], ["syntax"]],
  ["format and path", "[1,2][3]", { format: "json", path: "$[0]" }, ["1", "3"], []],
  ["pick as a JSON list", '{"a":1,"b,c":2,"d":3}', { pick: '["a", "b,c"]' }, ['{"a": 1, "b,c": 2}'], []],
  ["pick as quoted names", '{"a":1,"b":2,"c":3}', { pick: '"a", "b"' }, ['{"a": 1, "b": 2}'], []],
  ["a required path that is missing", '{"b":1}', { paths: '{"a":{"path":"$.a","required":true}}' }, [], ["format"]],
  ["required beside path", '{"errors":[1]}', { path: "$.rows[*]", required: true }, [], ["format"]],
  ["paths together with path is refused", "1", { paths: '{"a":"$.a"}', path: "$.b" }, [], ["TypeError"]],
  ["a bad path is refused", "1", { path: "rows" }, [], ["TypeError"]],
]) {
  test(`pasted text: ${title}`, async ({ page }) => {
    await runText(page, text, fields);
    await expect(errorCodes(page)).toHaveText(expectedErrors);
    await expect(shownValues(page)).toHaveText(expectedValues);
  });
}

test.describe("saving", () => {
  test("a long paste shows its latest values, and saves all of them in another format", async ({ page }) => {
    const numbers = Array.from({ length: 1000 }, (_, index) => index);
    await runText(page, JSON.stringify(numbers), { path: "$[*]" });
    await expect(page.getByText("800 earlier results not shown")).toBeVisible();
    expect(JSON.parse(await savedText(page, "Save as json"))).toEqual(numbers);
  });

  test("NaN gets the library's message, and is written as null only when asked", async ({ page }) => {
    await press(page, "Messy lines");
    await press(page, "Save as ndjson");
    await expect(page.getByText("line 2 cannot be saved. JSON cannot hold NaN, at $.loss.")).toBeVisible();
    expect(await savedText(page, "Save with null for NaN and Infinity")).toBe(
      '{"id":9007199254740993,"loss":0.25}\n{"id":18446744073709551615,"loss":null}\n' +
        '{"id":3,"tags":["a","b"]}\n{"id":4,"loss":null}\n',
    );
  });

  test("SSE keeps its event names and ids, in every format", async ({ page }) => {
    const text = "event: token\nid: 7\ndata: 1\n\nevent: usage\ndata: 2\n\n";
    await runText(page, text);
    expect(await savedText(page, "Save as sse")).toBe(text);
    expect(JSON.parse(await savedText(page, "Save as json"))).toEqual([
      { event: "token", id: "7", value: 1 },
      { event: "usage", id: "7", value: 2 },
    ]);
    await page.getByLabel("Event names").uncheck();
    expect(await savedText(page, "Save as ndjson")).toBe("1\n2\n");
  });

  test("SSE keeps its ids when its events have no names", async ({ page }) => {
    const text = "id: 7\ndata: 1\n\nid: 8\ndata: 2\n\n";
    await runText(page, text);
    expect(await savedText(page, "Save as sse")).toBe(text);
    expect(JSON.parse(await savedText(page, "Save as json")).map(({ id }) => id)).toEqual(["7", "8"]);
  });

  test("the items of paths keep their names", async ({ page }) => {
    await runText(page, '{"a":1,"b":2}', { paths: '{"second":"$.b"}' });
    expect(await savedText(page, "Save as ndjson")).toBe('{"name":"second","path":["b"],"value":2}\n');
  });

  test("a failed run says that it saves only its first values", async ({ page }) => {
    await runText(page, "1\n2\nx\n3\n");
    await expect(page.getByText("Save the 2 values so far as")).toBeVisible();
    expect(await savedText(page, "Save as ndjson")).toBe("1\n2\n");
  });

  test("an edit marks the values as out of date, and they cannot be saved", async ({ page }) => {
    const save = page.getByRole("button", { name: "Save as ndjson" });
    for (const edit of [() => page.getByLabel("Your text").fill("2"), () => fillFields(page, { lenient: true })]) {
      await runText(page, "1");
      await expectStatus(page, "Finished");
      await expect(save).toBeEnabled();
      await edit();
      await expectStatus(page, "Out of date");
      await expect(save).toBeDisabled();
    }
  });
});

test("errors long before the latest results can be seen", async ({ page }) => {
  await runText(page, "x\n".repeat(201) + "1\n".repeat(300), { Skip: true });
  await expect(page.getByText("300 values · 201 errors")).toBeVisible();
  await expect(errorCodes(page)).toHaveCount(0);
  await press(page, "Show only the errors");
  await expect(page.locator(".results li").first()).toContainText("line 1 ");
  await press(page, "Show more");
  await expect(page.locator(".results li").last()).toContainText("line 201 ");
});

for (const [name, text, message] of [
  ["maxDepth", "0", /^maxDepth must be a whole number from 1 up/],
  ["schema", "[]", /^schema must be an object/],
  ["where", '{"level":', /^where must be JSON with double quotes(?!.*connection)/],
  ["where", "{level:1,}", /^where must be JSON with double quotes(?!.*lenient)/],
  ["pick", "$.id", /^pick takes names without/],
  ["pick", "['id']", /^pick must be JSON with double quotes/],
]) {
  test(`Run unfolds ${name} and says what is wrong with ${text}`, async ({ page }) => {
    await fillFields(page, { [name]: text });
    await page.getByText("Schema, SSE and limits").click();
    await press(page, "Run");
    await expect(field(page, name)).toBeFocused();
    await expect(page.getByRole("alert")).toHaveText(message);
    await expectStatus(page, "Out of date");
    await expect(page.getByText("There is no code yet")).toBeVisible();
  });
}

test("the paste and its options outlast choosing it again, a sample, and another page", async ({ page }) => {
  await runText(page, '{"a":1,"b":2}', { pick: "b" });
  for (const leaveAndReturn of [
    () => press(page, "Paste your own"),
    () => press(page, "Filter and pick").then(() => press(page, "Paste your own")),
    () => page.goto(`${site.url}bench.html`).then(() => page.goBack()),
    () => page.reload(),
  ]) {
    await leaveAndReturn();
    await expect(page.getByLabel("Your text")).toHaveValue('{"a":1,"b":2}');
    await expect(field(page, "pick")).toHaveValue("b");
    await expect(shownValues(page)).toHaveText(['{"b": 2}']);
  }
});

for (const [title, stored, firstValue] of [
  [
    "version 1 opens, with defaults for what it lacks",
    '{"version":1,"choice":"text","text":"[7]","setups":{"own":{"settings":{"path":"$[0]","pick":null}}}}',
    "7",
  ],
  ["an unknown version is passed over", '{"version":99,"choice":"text","text":"7"}', /"url": "\/gates"/],
  ["damage is passed over", '{"version":1,', /"url": "\/gates"/],
]) {
  test(`a stored form: ${title}`, async ({ page }) => {
    await page.addInitScript((text) => sessionStorage.setItem("json-sluice-playground", text), stored);
    await page.reload();
    await expect(shownValues(page).first()).toHaveText(firstValue);
  });
}

// As commit 9cbf4b5 stored it, with every member in use. It is never edited.
const STORED_VERSION_1 = String.raw`{"version":1,"choice":"text","text":"event: e\ndata: {\"r\":[{\"a\":1},{\"a\":9007199254740993,\"b\":NaN}]}\n\ndata: [DONE]\n\n","setups":{"sample":{"settings":{"format":"auto","bigInts":"number","payload":"text","path":"","paths":"{\"n\":\"$.n\"}","where":"","pick":"","schema":"","events":"","maxRecordBytes":"","maxDepth":"","lenient":false,"requireEnd":false,"skip":false},"pace":{"chunkSize":"2","pause":"50"}},"own":{"settings":{"format":"sse","bigInts":"string","payload":"json","path":"$.r[*]","paths":"","where":"{\"a\":{\"$gt\":1}}","pick":"a","schema":"{\"type\":\"object\"}","events":"e","maxRecordBytes":"1000","maxDepth":"9","lenient":true,"requireEnd":true,"skip":true},"pace":{"chunkSize":"5","pause":"0"}}}}`;

test("a stored form of version 1 opens whole", async ({ page }) => {
  await page.addInitScript((text) => sessionStorage.setItem("json-sluice-playground", text), STORED_VERSION_1);
  await page.reload();
  await expect(shownValues(page)).toHaveText(['{"a": "9007199254740993"}']);
  await expectStatus(page, "Finished");
  // The page has stored the form again, as it read it.
  const { choice, text, setups } = JSON.parse(STORED_VERSION_1);
  const stored = await page.evaluate(() => JSON.parse(sessionStorage.getItem("json-sluice-playground")));
  expect(stored).toMatchObject({ choice, text, setups });
});

test("a large number that is no integer gets no hint, and does not hide one that is", async ({ page }) => {
  await runText(page, '{"kg":5.97e24}\n{"kg":1e20}\n{"id":123456789012345678901234567890}');
  await expect(page.getByText("Line 3 has a number past")).toBeVisible();
});

test("the values are followed to the closing error, however many there are", async ({ page }) => {
  await runText(page, `${'{"a":1}\n'.repeat(1000)}oops\n`);
  await expectStatus(page, "Failed");
  await page.getByRole("region", { name: "Values out" }).evaluate((box) => box.scrollIntoView());
  await expect(errorCodes(page)).toBeInViewport();
});

test.describe("a .gz file", () => {
  const lines = (from, count) => Array.from({ length: count }, (_, index) => `{"id":${from + index}}\n`).join("");

  test("of several members gives all its values, at a pace from its unpacked size", async ({ page }) => {
    await openFile(page, "joined.gz", Buffer.concat([0, 500, 1000, 1500].map((from) => gzipSync(lines(from, 500)))));
    await expect(page.getByText("2,000 values · 0 errors")).toBeVisible();
    await expect(page.getByText(/^5\d chunks · 22,890 bytes$/)).toBeVisible();
  });

  test("that is cut off gives every value before the cut, and then says so", async ({ page }) => {
    await openFile(page, "cut.gz", gzipSync(lines(0, 2000)).subarray(0, -8));
    await expect(page.getByText("2,000 values · 1 error")).toBeVisible();
    await expect(errorCodes(page)).toHaveText(["truncated"]);
  });
});

test("a rounded id gets a hint that leads to its digits", async ({ page }) => {
  await runText(page, '{"id":9007199254740991}\n{"user":{"id":9007199254740993}}');
  await expect(page.getByText("Line 2 has a number past")).toBeVisible();
  await press(page, "Run with bigInts");
  await expect(shownValues(page).last()).toHaveText('{"user": {"id": 9007199254740993n}}');
  await expect(page.getByText("has a number past")).toBeHidden();
});

test("a long paste does not inherit a sample's pace, and a slow pace says what it will cost", async ({ page }) => {
  await fillFields(page, { Chunk: "1 byte", Pause: "250 ms" });
  await runText(page, `"${"x".repeat(107)}"\n`.repeat(1000));
  await expectStatus(page, "Finished");
  await expect(page.getByText(/^5\d chunks · 110,000 bytes$/)).toBeVisible();
  await fillFields(page, { Chunk: "16 bytes" });
  await expect(page.getByText("At this pace a run takes 69 s")).toBeVisible();
});

test("on a phone, Run is in view beside the paste box, and beside the options", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  const run = page.getByRole("button", { name: "Run", exact: true });
  await press(page, "Paste your own");
  await expect(page.getByLabel("Your text")).toBeInViewport({ ratio: 1 });
  await expect(run).toBeInViewport({ ratio: 1 });
  await field(page, "where").scrollIntoViewIfNeeded();
  await expect(run).toBeInViewport({ ratio: 1 });
});

test("a file is read when it is opened or dropped, and one that is not UTF-8 says so", async ({ page }) => {
  await openFile(page, "wide.json", Buffer.from('\ufeff{"a":1}', "utf16le"));
  await expect(page.locator(".results")).toContainText("UTF-16");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["1\n2\n"], "dropped.ndjson"));
    return transfer;
  });
  await page.getByRole("heading", { level: 1 }).dispatchEvent("drop", { dataTransfer });
  await expect(shownValues(page)).toHaveText(["1", "2"]);
});
