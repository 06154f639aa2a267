// The element as a page uses it: attributes, methods, events and its life in the document.

import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { useSite, watchProblems } from "../support/demo.js";
import {
  button,
  check,
  count,
  details,
  firstLine,
  lines,
  list,
  numbered,
  queryBox,
  rows,
  search,
  serveLogs,
} from "../support/viewer.js";

const demo = useSite();

/** Empties the demo's page, which has defined the element, and adds a viewer for each set of attributes. */
async function embed(page, ...attributeSets) {
  await page.goto(`${demo.url}logs.html`);
  await page.getByText("Drop logs here").waitFor();
  await page.evaluate((sets) => {
    const viewers = sets.map((attributes) => {
      const viewer = document.createElement("json-log-viewer");
      for (const [name, value] of Object.entries(attributes)) viewer.setAttribute(name, value);
      return viewer;
    });
    document.body.replaceChildren(...viewers);
  }, attributeSets);
  return page.locator("json-log-viewer").all();
}

const openText = (viewer, text) => viewer.evaluate((element, content) => element.open(new Blob([content])), text);

test("two viewers keep their own queries, themes and keys, and neither takes the focus", async ({ page }) => {
  const [first, second] = await embed(page, { query: "level:error", theme: "dark" }, { theme: "light" });
  await openText(first, numbered(1, 100));
  await openText(second, numbered(1, 30));
  await check(count(first)).toHaveText("10 matches in 100 rows");
  await check(count(second)).toHaveText("30 rows");
  await expect(page.locator(":focus")).toHaveCount(0);
  await expect(first.locator(".viewer")).toHaveCSS("background-color", "rgb(21, 28, 35)");
  await expect(second.locator(".viewer")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await list(second).press("/");
  await page.keyboard.type('"row 7"');
  await check(count(second)).toHaveText("1 match in 30 rows");
  await expect(queryBox(first)).toHaveValue("level:error");
});

test("events tell of the user's query and row, and not of the page's own query", async ({ page }) => {
  const [viewer] = await embed(page, {});
  const events = await viewer.evaluateHandle((element) => {
    const seen = [];
    element.addEventListener("querychange", ({ detail }) => seen.push(detail.query));
    element.addEventListener("rowselect", ({ detail }) => seen.push(detail.row?.value.msg ?? "closed"));
    return seen;
  });
  await openText(viewer, numbered(1, 30));
  await viewer.evaluate((element) => element.setAttribute("query", "level:error"));
  await check(count(viewer)).toHaveText("3 matches in 30 rows");
  await search(viewer, '"row 7"');
  await rows(viewer).filter({ hasText: "row 7" }).click();
  await check.poll(() => events.jsonValue()).toEqual(['"row 7"', "row 7"]);
  await page.keyboard.press("Escape");
  await check.poll(() => events.jsonValue()).toEqual(['"row 7"', "row 7", "closed"]);
  expect(await viewer.evaluate((element) => element.query)).toBe('"row 7"');
});

test("a tail lasts while the element is moved, ends when it is removed, and starts when it is back", async ({
  page,
}) => {
  const open = new Set();
  let requests = 0;
  const server = await serveLogs(page, (_, response) => {
    open.add(response.on("close", () => open.delete(response)));
    response.write(numbered(++requests, 1));
  });
  const [viewer] = await embed(page, { src: `${server.url}/tail`, live: "" });
  await check(rows(viewer)).toHaveText([/row 1/]);
  const element = await viewer.elementHandle();
  await element.evaluate((node) => document.body.append(node));
  await search(viewer, "row");
  await check(count(viewer)).toHaveText("1 match in 1 row");
  expect(requests).toBe(1);
  await element.evaluate((node) => node.remove());
  await check.poll(() => open.size).toBe(0);
  await element.evaluate((node) => document.body.append(node));
  await check(rows(viewer)).toHaveText([/row 2/]);
  await expect(queryBox(viewer)).toHaveValue("row");
});

test("the element keeps its place when it is moved, into an iframe too, or put back later", async ({ page }) => {
  const problems = watchProblems(page);
  const [viewer] = await embed(page, {});
  await openText(viewer, numbered(1, 1000));
  await check(rows(viewer).first()).toHaveAttribute("aria-setsize", "1000");
  const element = await viewer.elementHandle();
  const scrollOneRow = async (scope, line) => {
    await check.poll(() => list(scope).evaluate(({ scrollTop }) => scrollTop)).toBe((line - 2) * 24);
    await list(scope).evaluate((node) => node.scrollBy(0, 24));
    await check.poll(() => firstLine(scope)).toBe(line);
  };
  await list(viewer).evaluate((node) => node.scrollTo(0, 500 * 24));
  await check.poll(() => firstLine(viewer)).toBe(501);

  await element.evaluate((node) => document.body.append(node));
  await scrollOneRow(viewer, 502);
  await element.evaluate((node) => node.remove());
  await element.evaluate((node) => document.body.append(node));
  await scrollOneRow(viewer, 503);
  await element.evaluate((node) => {
    const frame = Object.assign(document.createElement("iframe"), { width: 900, height: 700 });
    document.body.appendChild(frame).contentDocument.body.append(node);
  });
  const frame = page.frameLocator("iframe");
  await scrollOneRow(frame, 504);
  await search(frame, "level:error");
  await check(count(frame)).toHaveText("100 matches in 1,000 rows");
  expect(problems).toEqual([]);
});

test("renderCell gives links, nodes and text, and a javascript: link is refused", async ({ page }) => {
  const [viewer] = await embed(page, {});
  const record = { msg: "paid", trace: "a/1", url: " JaVa\tScript:alert(1)", tag: "x", note: "y", odd: 1 };
  await viewer.evaluate(
    (element, text) => {
      element.renderCell = ({ field, value, row }) => {
        if (field === "trace") return { href: `/traces/${encodeURIComponent(value)}?line=${row.line}` };
        if (field === "url") return { href: value, text: "open" };
        if (field === "tag")
          return Object.assign(document.createElement("a"), { href: row.value.url, title: "mine", text: value });
        if (field === "odd") throw new Error("The page's own fault");
        return field === "note" ? "<b>bold</b>" : undefined;
      };
      element.open(new Blob([text]), { view: { columns: ["trace"] } });
    },
    lines([record]),
  );
  await check(rows(viewer)).toHaveText(["1a/1paid url=open  tag=x  note=<b>bold</b>  odd=1"]);
  await rows(viewer).getByText("paid").click();
  await check(details(viewer).getByRole("link")).toBeVisible();
  expect((await new AxeBuilder({ page }).include("json-log-viewer").analyze()).violations).toEqual([]);
  await list(viewer).getByText("a/1").hover();
  for (const place of [list(viewer), details(viewer)]) {
    await check(place.getByTitle("mine")).toHaveText("x");
    await expect(place.locator("[href], b")).toHaveCount(1);
    await expect(place.locator("[href]")).toHaveAttribute("href", "/traces/a%2F1?line=1");
  }
});

test("a site's accent leaves no teal, and does not colour a level", async ({ page }) => {
  const [viewer] = await embed(page, { theme: "light" });
  await openText(viewer, numbered(1, 100));
  await rows(viewer).first().click();
  await button(viewer, "info 90").click();
  await check(count(viewer)).toHaveText("90 matches in 100 rows");
  const tealParts = () =>
    viewer.evaluate(({ shadowRoot }) => {
      const pixel = new OffscreenCanvas(1, 1).getContext("2d");
      const isTeal = (colour) => {
        pixel.reset();
        pixel.fillStyle = colour;
        pixel.fillRect(0, 0, 1, 1);
        const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
        return green > red + 15 && Math.abs(green - blue) < (green - red) / 2;
      };
      return [...shadowRoot.querySelectorAll("*")].filter((node) => {
        const { color, backgroundColor, borderColor } = getComputedStyle(node);
        return [color, backgroundColor, borderColor].some(isTeal);
      }).length;
    });
  const level = rows(viewer).first().locator(".level");
  const levelColour = await level.evaluate((node) => getComputedStyle(node).color);
  expect(await tealParts()).toBeGreaterThan(0);
  await viewer.evaluate(({ style }) => style.setProperty("--json-log-accent", "rebeccapurple"));
  expect(await tealParts()).toBe(0);
  await expect(level).toHaveCSS("color", levelColour);
  await viewer.evaluate(({ style }) => style.setProperty("--json-log-info", "green"));
  await expect(level).toHaveCSS("color", "rgb(0, 128, 0)");
});

test("a view of a later version is refused, and the open log stays", async ({ page }) => {
  const [viewer] = await embed(page, {});
  await openText(viewer, numbered(1, 3));
  const opening = viewer.evaluate((element) => element.open(new Blob(), { view: { version: 3 } }));
  await expect(opening).rejects.toThrow("made by a newer version");
  await check(count(viewer)).toHaveText("3 rows");
});

test("open sends a request's headers, to one address and to several", async ({ page }) => {
  const server = await serveLogs(page, (request, response) =>
    request.headers["x-token"] === "yes" ? response.end(numbered(1, 3)) : response.writeHead(401).end(),
  );
  const [viewer] = await embed(page, {});
  for (const [source, live, shown] of [
    [server.url, false, "3 rows"],
    [[server.url, server.url], false, "6 rows"],
    [server.url, true, "3 rows"],
  ]) {
    const options = { live, request: { headers: { "x-token": "yes" } } };
    await viewer.evaluate((element, args) => element.open(...args), [source, options]);
    await check(count(viewer)).toHaveText(shown);
  }
});

for (const [src, advice] of [
  ["localhost:3000/app.log", "Start it with http://"],
  ["http://ann:secret@127.0.0.1/app.log", "Browsers refuse an address with a password"],
]) {
  test(`the address ${src} is refused with advice, and as an event`, async ({ page }) => {
    const [viewer] = await embed(page, {});
    const failure = viewer.evaluate((element, address) => {
      element.src = address;
      return new Promise((resolve) =>
        element.addEventListener("logerror", ({ detail }) => resolve(detail.error.message)),
      );
    }, src);
    expect(await failure).toContain(advice);
    await check(viewer.getByRole("alert")).toContainText(advice);
    await expect(viewer).not.toContainText("secret");
  });
}
