// A URL or a Request as a source.

import { once } from "node:events";
import { text } from "node:stream/consumers";
import { parse, parsePartial } from "json-sluice";
import { expect, onTestFinished, test, vi } from "vitest";
import { listen } from "../../support/page.js";
import { collect, settle } from "../../support/streams.js";

async function serve(handler) {
  const site = await listen(handler);
  onTestFinished(site.close);
  return { url: new URL(site.url), server: site.server };
}

test("a URL is fetched, and its Content-Type is heeded", async () => {
  const { url } = await serve((_, response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).end("hello\ndata: 1\n\n"),
  );
  expect(await collect(parse(url))).toEqual([1]);
});

test("a Request is sent as it was made", async () => {
  const { url } = await serve(async (request, response) => {
    const { method, headers } = request;
    response.end(JSON.stringify([method, headers["x-key"], headers.referer, await text(request)]));
  });
  const referrer = `${url}page`;
  const request = new Request(url, { method: "POST", headers: { "x-key": "k" }, body: "query", referrer });
  expect((await collect(parsePartial(request))).at(-1).value).toEqual(["POST", "k", referrer, "query"]);
  expect(() => parse(request)).toThrow(/already been used/);
});

test("a failing status and a broken connection are errors with codes", async () => {
  const { url } = await serve((request, response) =>
    request.url === "/" ? response.writeHead(404).end() : request.socket.destroy(),
  );
  expect((await settle(parse(url))).error).toMatchObject({ code: "http", status: 404 });
  expect((await settle(parse(new URL("/broken", url)))).error).toMatchObject({ code: "network" });
});

test("nothing is sent for a stream that is never read, or is aborted already", async () => {
  const { url } = await serve((_, response) => response.end());
  const fetch = vi.spyOn(globalThis, "fetch");
  onTestFinished(() => fetch.mockRestore());
  const signal = AbortSignal.abort("stop");
  parse(url);
  expect((await settle(parse(url, { signal }))).error).toBe("stop");
  expect((await settle(parse(new Request(url, { signal })))).error).toBe("stop");
  expect(fetch).not.toHaveBeenCalled();
});

test.each([
  ["leaving", false],
  ["leaving", true],
  ["the signal option", false],
  ["the Request's signal", false],
  ["the Request's signal", true],
])("%s closes the connection (after the headers: %s)", async (way, hasAnswered) => {
  const { url, server } = await serve((_, response) => hasAnswered && response.write("1\n"));
  const controller = new AbortController();
  const { signal } = controller;
  const values = way === "the Request's signal" ? parse(new Request(url, { signal })) : parse(url, { signal });
  const arrival = once(server, "request");
  if (hasAnswered) await values.next();
  const outcome = settle(values);
  const closing = once((await arrival)[1], "close");
  if (way === "leaving") await values.return();
  else controller.abort("stop");
  expect((await outcome).error).toBe(way === "leaving" ? undefined : "stop");
  await closing;
});
