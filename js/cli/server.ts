// Serves the viewer's page and the logs.
//
// Any page in the user's browser, and any other user of the machine, can send requests to a loopback port. So all is
// under a random path, and a request must name this machine as its host, which one by DNS rebinding does not. A
// request's path is only ever a key in a table: no part of it reaches the file system.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream/promises";
import parseRange from "range-parser";
import { type Input, reasonOf } from "./inputs.js";
import type { Manifest } from "./page.js";

type Route = (request: IncomingMessage, response: ServerResponse) => unknown;

const LOOPBACK = "127.0.0.1";
/** The port is not checked, since a tunnel made with `ssh -L` may have another. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;
const UNSATISFIABLE = -1;
const DIST = new URL("..", import.meta.url);

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'none'",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

const PAGE = `<!doctype html>
<html lang="en">
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>json-sluice</title>
  <link rel="icon" href="icon.svg">
  <link rel="stylesheet" href="page.css">
  <script type="module" src="cli/page.js"></script>
  <main><h1>Log viewer</h1><p role="status">Waiting for the first line…</p></main>
</html>`;

const STYLE = `:root { color-scheme: light dark; font-family: system-ui, sans-serif }
body { margin: 0 }
h1 { position: absolute; margin: 0; clip-path: inset(50%) }
p { margin: 40vh 0; text-align: center }
json-log-viewer { height: 100dvh; border: 0; border-radius: 0 }`;

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
<path d="M2 4h12M2 8h8M2 12h10" stroke="#0e8fa3" stroke-width="2"/></svg>`;

function content(type: string, body: string | Buffer): Route {
  return (_, response) => response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(body);
}

/** The file is opened anew for each request, so that a reload finds the one that a rotation has put in its place. */
async function sendLog({ path, spool }: Input, request: IncomingMessage, response: ServerResponse): Promise<void> {
  response.setHeader("content-type", "application/octet-stream").setHeader("accept-ranges", "bytes");
  // Gzip and a JSON array are downloaded whole, and the whole of a pipe is more than has come so far.
  if (spool && !request.headers.range) return pipeline(spool.read(), response);
  const file = await open(path);
  try {
    const { size, ino, mtimeMs } = await file.stat();
    const ranges = parseRange(size, request.headers.range ?? "");
    response.setHeader("etag", `"${ino}-${size}-${mtimeMs}"`);
    if (ranges === UNSATISFIABLE) {
      response.writeHead(416, { "content-range": `bytes */${size}` }).end();
      return;
    }
    const range = Array.isArray(ranges) && ranges.type === "bytes" && ranges.length === 1 ? ranges[0] : undefined;
    const { start, end } = range ?? { start: 0, end: size - 1 };
    if (range) response.setHeader("content-range", `bytes ${start}-${end}/${size}`);
    response.writeHead(range ? 206 : 200, { "content-length": end + 1 - start });
    if (size > 0 && request.method === "GET") {
      const stream = file.createReadStream({ start, end, autoClose: false });
      await pipeline(stream, response, { end: false });
      if (start + stream.bytesRead <= end) throw new Error("it was truncated");
    }
    response.end();
  } finally {
    await file.close();
  }
}

/** Each route by its path under the random one. */
function routesFor(inputs: readonly Input[], query: string): Map<string, Route> {
  const scripts = ["cli/page.js", ...readdirSync(DIST).filter((name) => name.endsWith(".js"))];
  // The viewer takes a log's name from the last part of its address.
  const logs = inputs.map((input, index): [string, Route] => [
    `logs/${index}/${encodeURIComponent(input.name)}`,
    (request, response) => sendLog(input, request, response),
  ]);
  const manifest: Manifest = { sources: logs.map(([path]) => path), names: inputs.map(({ name }) => name), query };
  // A log's first bytes tell the viewer how to read it, so the page waits for those of a pipe.
  const sendManifest: Route = async (_, response) => {
    response.writeHead(200, { "content-type": "application/json" }).flushHeaders();
    await Promise.race(inputs.map(({ spool }) => spool?.passes(0)));
    response.end(JSON.stringify(manifest));
  };
  const scriptRoute =
    (name: string): Route =>
    (request, response) =>
      content("text/javascript", readFileSync(new URL(name, DIST)))(request, response);
  return new Map([
    ["", content("text/html", PAGE)],
    ["page.css", content("text/css", STYLE)],
    ["icon.svg", content("image/svg+xml", ICON)],
    ["manifest.json", sendManifest],
    ...scripts.map((name): [string, Route] => [name, scriptRoute(name)]),
    ...logs,
  ]);
}

/** Resolves with the page's address. */
export async function serve(inputs: readonly Input[], options: { port: number; query: string }): Promise<string> {
  const root = `/${randomBytes(16).toString("hex")}/`;
  const routes = routesFor(inputs, options.query);
  const server = createServer(async (request, response) => {
    const { url = "", method, headers } = request;
    const isAllowed = OWN_HOST.test(headers.host ?? "") && (method === "GET" || method === "HEAD");
    const route = isAllowed && url.startsWith(root) && routes.get(url.slice(root.length).replace(/\?.*/, ""));
    if (!route) return response.writeHead(404).end();
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    try {
      return await route(request, response);
    } catch (error) {
      if (response.headersSent) return response.destroy();
      return response.writeHead(404, { "content-type": "text/plain" }).end(`Cannot read it: ${reasonOf(error)}.`);
    }
  });
  await once(server.listen(options.port, LOOPBACK), "listening").catch((error: unknown) => {
    throw new Error(`Cannot listen on port ${options.port} (${reasonOf(error)}), so choose another with --port.`);
  });
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${root}`;
}
