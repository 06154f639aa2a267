// The viewer with streams, Server-Sent Events and WebSockets.

import { expect, test } from "@playwright/test";
import { createSession } from "better-sse";
import { WebSocketServer } from "ws";
import { startStaticSite, useSite } from "../support/demo.js";
import {
  button,
  check,
  count,
  exported,
  firstLine,
  lines,
  list,
  numbered,
  openAddress,
  queryBox,
  rows,
  search,
  serveLogs,
} from "../support/viewer.js";

const demo = useSite();
const staticSite = useSite(startStaticSite);
const badge = (page) => page.locator(".badge");
const messages = (page) => rows(page).locator(".message");

/** Tails a plain stream, and returns its response once it has been asked for. */
async function tailStream(page, keep) {
  const responses = [];
  const server = await serveLogs(page, (_, response) => responses.push(response));
  await openAddress(page, demo, `${server.url}/app.log`, { isLive: true, keep });
  await check.poll(() => responses.length).toBe(1);
  return responses[0];
}

test("a stream is followed, paused and bounded, and its break is explained", async ({ page }) => {
  const stream = await tailStream(page, "1");
  stream.write(numbered(1, 100));
  await check(rows(page).last()).toContainText("row 100");
  await button(page, "Pause").click();
  stream.write(numbered(101, 100));
  await check(badge(page)).toHaveText("Paused, 100 lines waiting");
  await expect(count(page)).toHaveText("100 rows");
  await button(page, "Resume").click();
  await check(rows(page).last()).toContainText("row 200");

  stream.write(numbered(201, 9000));
  await check(rows(page).last()).toContainText("row 9200");
  await goUp(page);
  const reading = await firstLine(page);
  stream.write(numbered(9201, 5000));
  const total = async () => {
    const texts = [await page.getByText(/old rows dropped/).innerText(), await count(page).innerText()];
    return texts.reduce((sum, text) => sum + Number.parseInt(text.replace(",", ""), 10), 0);
  };
  await check.poll(total).toBe(14_200);
  await check.poll(() => firstLine(page)).toBe(reading);
  expect((await exported(page)).length).toBeLessThanOrEqual(1e6);

  await search(page, "late");
  await check(count(page)).toContainText("0 matches");
  stream.write(lines([{ msg: "late news" }]));
  await check(rows(page)).toHaveText([/14201.*late news/]);
  stream.destroy();
  await check(page.getByRole("alert")).toContainText(/lost midway.*Try again.*rows below are those read until then/);
  await check(badge(page)).toHaveText("Ended");
});

/** Scrolls up a little, which ends the following. */
async function goUp(page) {
  const before = await firstLine(page);
  await list(page).evaluate((element) => element.scrollBy(0, -500));
  await check(button(page, "Follow")).toHaveAttribute("aria-pressed", "false");
  await check.poll(() => firstLine(page)).toBeLessThan(before - 15);
  await check(page.locator(".blank")).toHaveCount(0);
}

test("no row is ever blank while the list follows", async ({ page }) => {
  const stream = await tailStream(page, "1");
  stream.write(numbered(1, 100));
  await check(rows(page).last()).toContainText("row 100");
  const seen = await list(page).evaluateHandle((element) => {
    const seen = { fewestRows: Infinity };
    const look = () => {
      seen.fewestRows = Math.min(seen.fewestRows, element.querySelectorAll("[role=option]").length);
    };
    new MutationObserver(look).observe(element, { childList: true, subtree: true });
    return seen;
  });
  for (let last = 2100; last < 15_000; last += 2000) {
    stream.write(numbered(last - 1999, 2000));
    await check(rows(page).last()).toContainText(`row ${last}`);
  }
  const { fewestRows } = await seen.jsonValue();
  expect(Math.abs(fewestRows - (await rows(page).count()))).toBeLessThanOrEqual(1);
});

test("the export of a stream waits for its search", async ({ page }) => {
  const stream = await tailStream(page);
  stream.write(numbered(1, 250_000));
  await check(count(page)).toHaveText("250,000 rows");
  await queryBox(page).fill("/row \\d*0\\b/");
  expect((await exported(page)).match(/\n/g)).toHaveLength(25_000);
});

test("an address that does not answer is not called live", async ({ page }) => {
  const stream = await tailStream(page);
  await check(page.getByText("The server has not answered yet")).toBeVisible();
  await expect(badge(page)).toHaveText("Connecting");
  stream.write(numbered(1, 1));
  await check(badge(page)).toHaveText("Live");
  await expect(page.getByText("The server has not answered yet")).toBeHidden();
});

test("Server-Sent Events resume after a break, until the server ends them", async ({ page }) => {
  const connections = [];
  const server = await serveLogs(page, async (request, response) => {
    if (connections.length === 2) return response.writeHead(204).end();
    connections.push({ response, session: await createSession(request, response, { retry: 20 }) });
  });
  await openAddress(page, demo, `${server.url}/events`, { isLive: true });
  await check.poll(() => connections.length).toBe(1);
  connections[0].session.push({ msg: "one" }, "log", "1");
  connections[0].response.write('id: 2\ndata: {\ndata:  "msg": "two"\ndata: }\n\nid: 3\ndata: {"msg":"th');
  await check(messages(page)).toHaveText(["one", "two"]);
  connections[0].response.destroy();

  await check.poll(() => connections.length).toBe(2);
  expect(connections[1].session.lastId).toBe("2");
  connections[1].session.push({ msg: "three" }, "message", "3");
  await check(messages(page)).toHaveText(["one", "two", "three"]);
  connections[1].response.end();
  await check(badge(page)).toHaveText("Ended");
  await expect(page.locator(".notices :is(.warn, .danger)")).toHaveCount(0);
  await expect(page.locator(".notices")).toContainText("Reconnected 1 time");
});

for (const [fault, nextId] of [
  ["loses", 5],
  ["repeats", 1],
]) {
  test(`a server that ignores Last-Event-ID and ${fault} events is not trusted`, async ({ page }) => {
    const responses = [];
    const server = await serveLogs(page, (_, response) => {
      const first = responses.push(response) === 1 ? 1 : nextId;
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const id of [first, first + 1]) response.write(`retry: 20\nid: ${id}\ndata: {"msg":"event ${id}"}\n\n`);
    });
    // It is not said to be live, and is tailed all the same.
    await openAddress(page, demo, `${server.url}/events`);
    await check(messages(page)).toHaveText(["event 1", "event 2"]);
    await expect(badge(page)).toHaveText("Live");
    responses[0].destroy();
    await check(page.getByText("Reconnected 1 time. Lines sent meanwhile may be missing or repeated")).toBeVisible();
  });
}

test("a tail keeps its rows through a new layout and through opening again", async ({ page }) => {
  const responses = [];
  const server = await serveLogs(page, (_, response) => responses.push(response));
  await openAddress(page, demo, `${server.url}/app.log`, { isLive: true });
  await check.poll(() => responses.length).toBe(1);
  responses[0].write('{"msg":"a","note":"one"}\n{"msg":"b","no');
  await check(messages(page)).toHaveText(["a note=one"]);
  await button(page, "Layout").click();
  await page.getByLabel("Message field").fill("note");
  await button(page, "Apply").click();
  await check(messages(page)).toHaveText(["one msg=a"]);
  responses[0].write('te":"two"}\nhalf a li');
  await check(messages(page)).toHaveText(["one msg=a", "two msg=b"]);
  expect(responses).toHaveLength(1);

  responses[0].destroy();
  await button(page, "Open again").click();
  await check.poll(() => responses.length).toBe(2);
  responses[1].write('{"note":"three"}\n');
  await check(messages(page)).toHaveText(["one msg=a", "two msg=b", "half a li", "three"]);
  await expect(page.getByText("Reconnected 1 time. Lines sent meanwhile may be missing")).toBeVisible();
  await expect(badge(page)).toHaveText("Live");
});

test("a file from a server without Range says why it is not followed", async ({ page }) => {
  const server = await serveLogs(page, (_, response) => response.end(numbered(1, 3)));
  await openAddress(page, demo, `${server.url}/app.log`, { isLive: true });
  await check(count(page)).toHaveText("3 rows");
  await check(page.getByText("does not answer Range requests, so the file cannot be followed")).toBeVisible();
});

test("a WebSocket reconnects and says what that may cost, until it is refused", async ({ page }) => {
  const { server, url } = await serveLogs(page, (_, response) => response.end());
  const sockets = [];
  new WebSocketServer({ server }).on("connection", (socket) => sockets.push(socket));
  await openAddress(page, demo, url.replace("http", "ws"));
  await check(badge(page)).toHaveText("Live");
  for (const message of ['{"msg":"one"}', "plain two", Buffer.from('{"msg":"thr'), Buffer.from('ee"}\n')]) {
    sockets[0].send(message);
  }
  await check(messages(page)).toHaveText(["one", "plain two", "three"]);
  sockets[0].terminate();
  await check(page.getByText("Reconnected 1 time. Lines sent meanwhile may be missing")).toBeVisible();
  sockets[1].send(Buffer.from('{"msg":"four"}'));
  await check(messages(page).last()).toHaveText("four");
  sockets[1].close(4401, "token expired");
  await check(page.getByRole("alert")).toContainText("refused the WebSocket (4401: token expired)");
  await check(badge(page)).toHaveText("Ended");
});

test("a paused WebSocket is closed when too much waits, and goes on after the pause", async ({ page }) => {
  const { server, url } = await serveLogs(page, (_, response) => response.end());
  const sockets = [];
  new WebSocketServer({ server }).on("connection", (socket) => sockets.push(socket));
  await openAddress(page, demo, url.replace("http", "ws"));
  await check(badge(page)).toHaveText("Live");
  await button(page, "Pause").click();
  const megabyte = lines([{ msg: "x".repeat(2 ** 20) }]);
  for (let sent = 0; sent < 42; sent++) sockets[0].send(megabyte);
  await check.poll(() => sockets[0].readyState).not.toBe(sockets[0].OPEN);
  await check(page.getByText("No more lines are read until you resume.")).toBeVisible();
  expect(sockets).toHaveLength(1);
  await button(page, "Resume").click();
  await check(page.getByText("Lines sent meanwhile may be missing")).toBeVisible();
  await check(count(page)).toHaveText("39 rows");
});

test("a tail retries a server that is busy, and gives up on one that refuses", async ({ page }) => {
  let status = 503;
  const server = await serveLogs(page, (_, response) => response.writeHead(status).end());
  await openAddress(page, demo, `${server.url}/events?token=secret`, { isLive: true });
  await check(badge(page)).toHaveText("Reconnecting");
  await check(page.locator(".notices")).toContainText("503");
  status = 401;
  await check(page.getByRole("alert")).toContainText("401");
  await expect(page.locator(".viewer")).not.toContainText("secret");
});

test("a login page is not tailed as a log", async ({ page }) => {
  const stream = await tailStream(page);
  stream.end("<!DOCTYPE html><title>Sign in</title>");
  await check(page.getByRole("alert")).toContainText("is an HTML page");
  await expect(count(page)).toHaveText("0 rows");
});

test("the demo stream runs with the server and without it", async ({ page }) => {
  for (const site of [demo, staticSite]) {
    await page.goto(`${site.url}logs.html`);
    await button(page, "Tail the demo stream").click();
    await check(rows(page).nth(10)).toContainText("service=");
  }
});
