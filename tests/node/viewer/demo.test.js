// The parts of the demo's log page that need no page.

import { expect, test, vi } from "vitest";
import { liveLog } from "../../../www/api/live-log.js";
import { completeAddress } from "../../../www/logs/address.js";
import { otherOrigins, readLink, writeLink } from "../../../www/logs/link.js";
import { decode } from "../../support/streams.js";

vi.stubGlobal("location", new URL("https://demo.test/logs.html"));

/** People have kept links like this one. It must never be changed to make a test pass. */
const VERSION_1 =
  "#v=1&src=https%3A%2F%2Flogs.test%2Fa.log%3Fsig%3Dx%26y&src=%2Fb.log&live=1&q=status%3E%3D500+%22a%2Bb%22" +
  "&from=2026-05-01T22%3A00%3A00.000Z&to=2026-05-01T22%3A05%3A00.000Z&chip=error&chip=other&column=user.id" +
  "&row=1-0&time=at&level=grade&message=said&timeZone=Europe%2FBerlin";

test("a link of version 1 is read, and written", () => {
  const link = {
    target: { urls: ["https://logs.test/a.log?sig=x&y", "/b.log"], isLive: true },
    view: {
      query: 'status>=500 "a+b"',
      range: { from: Date.UTC(2026, 4, 1, 22), to: Date.UTC(2026, 4, 1, 22, 5) },
      chips: ["error", "other"],
      columns: ["user.id"],
      row: { source: 1, offset: 0 },
      layout: { time: "at", level: "grade", message: "said", timeZone: "Europe/Berlin" },
    },
  };
  expect(readLink(VERSION_1)).toEqual(link);
  expect(writeLink(link)).toBe(VERSION_1);
});

test("a link is of version 2 if it has a pattern, context or levels", () => {
  const fragment = "#v=2&src=%2Fa.log&pattern=%40pattern%3A%22order+*%22&context=3&levels=0%3Ddebug%2C+1%3Dinfo";
  const view = { pattern: '@pattern:"order *"', context: 3, layout: { levels: { 0: "debug", 1: "info" } } };
  const target = { urls: ["/a.log"], isLive: false };
  expect(readLink(fragment)).toMatchObject({ target, view });
  expect(writeLink({ target, view })).toBe(fragment);
  for (const [name, value] of Object.entries(view))
    expect(writeLink({ target, view: { [name]: value } })).toMatch(/^#v=2/);
});

test.each([
  ["#v=1&demo=sample-10", { sampleMegabytes: 10 }],
  ["#v=1&demo=stream", { isDemoStream: true }],
  ["#src=/a.log", { urls: ["/a.log"], isLive: false }],
  ["#top", undefined],
])("the fragment %s opens %j", (fragment, target) => expect(readLink(fragment)?.target).toEqual(target));

test.each([
  ["#v=3&src=/a.log", "newer version"],
  ["#v=2&src=/a.log&context=many", "its context"],
  ["#v=2&src=/a.log&levels=0%3Dquiet", "its list of levels"],
  ["#v=1", "its source"],
  ["#v=1&src=http://", "its address"],
  ["#v=1&src=/a.log&from=2026-05-01T22:00:00Z", "its time range"],
  ["#v=1&src=/a.log&row=0-", "its row"],
  ["#v=1&src=/a.log&chip=err", "its level"],
  ["#v=1&src=/a.log&timeZone=Europe/Ber", "its time zone"],
])("the link %s is refused for %s", (fragment, words) => expect(() => readLink(fragment)).toThrow(words));

test.each([
  ["/a.log", []],
  ["https://demo.test/a.log", []],
  ["//other.test/a.log", ["https://other.test"]],
  ["\\\\other.test/a.log", ["https://other.test"]],
  ["https://demo.test@other.test/", ["https://other.test"]],
  ["https://demo.test:8443/a.log", ["https://demo.test:8443"]],
  ["wss://demo.test/tail", ["wss://demo.test"]],
])("a link to %s asks about %j", (url, origins) => expect(otherOrigins({ urls: [url] })).toEqual(origins));

test.each([
  ["localhost:3000/app.log", "http://localhost:3000/app.log"],
  ["10.0.0.5/app.log", "http://10.0.0.5/app.log"],
  ["build:8080", "http://build:8080"],
  ["logs.example.test/app.log", "https://logs.example.test/app.log"],
  ["wss://example.test", "wss://example.test"],
  ["/app.log", "/app.log"],
  ["app.log", undefined],
  ["logs/app.log", undefined],
  ["s3://bucket/app.log", undefined],
])("the typed address %s means %s", (text, address) => expect(completeAddress(text)).toBe(address));

test("the live endpoint sends whole lines at the rate asked for, and refuses one out of range", async () => {
  const reader = liveLog(new Request("http://127.0.0.1/?rate=50")).body.getReader();
  expect(decode((await reader.read()).value)).toMatch(/^(.+\n){5}$/);
  await reader.cancel();
  expect(liveLog(new Request("http://127.0.0.1/?rate=1e9")).status).toBe(400);
});
