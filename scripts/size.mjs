// What each import adds to a page, gzipped, wasm included. Fails if one is over its limit.
// The limits guard against accidents, such as a second core in a bundle. If a clear design needs more, raise them.

import { gzipSync } from "node:zlib";
import { bundleFromDist, servedFiles } from "./consumer.mjs";
import { fail } from "./run.mjs";

const IMPORTS = [
  { name: "parse", from: "json-sluice", limit: 48_000 },
  // It holds `parse`, a reader for each provider, and the lists of events that each is known to send.
  { name: "readChat", from: "json-sluice/chat", limit: 73_000 },
  { name: "parseColumns", from: "json-sluice" },
  // The core that it falls back on is loaded only where no worker can start.
  { name: "*", from: "json-sluice/worker", limit: 20_000, isSplit: true },
  { name: "fetchStream", from: "json-sluice" },
  { name: "parsePartial", from: "json-sluice" },
  { name: "JsonStringifyStream", from: "json-sluice" },
  { name: "connectRpc", from: "json-sluice/rpc" },
  { name: "openLog", from: "json-sluice/log" },
  // Over half of it is the full core, which also reads lines of text, crashes and batches, and finds patterns.
  { name: "*", from: "json-sluice/viewer", limit: 180_000 },
  { name: "parse", from: "json-sluice/slim" },
  { name: "*", from: "json-sluice/core.js" },
];

/** Without a bundler a page loads these files as they are, each with all that it imports. */
const SERVED = [
  { file: "dist/index.js", limit: 60_000 },
  { file: "dist/worker.js" },
  { file: "dist/json-sluice-parse-worker.js" },
];

/** @type {string[]} */
const over = [];

/**
 * @param {string} what
 * @param {string[]} texts The files that are downloaded.
 * @param {number | undefined} limit
 */
function report(what, texts, limit) {
  const bytes = texts.reduce((sum, text) => sum + gzipSync(text).length, 0);
  console.log(`${String(bytes).padStart(6)} bytes  ${what}${limit ? `  (at most ${limit})` : ""}`);
  if (limit && bytes > limit) over.push(`${what} is ${bytes - limit} bytes over its limit.`);
}

for (const { name, from, limit, isSplit } of IMPORTS) {
  const statement = `${name === "*" ? name : `{ ${name} }`} from "${from}"`;
  report(`import ${statement}`, [await bundleFromDist(`export ${statement}`, { isSplit })], limit);
}
for (const { file, limit } of SERVED) report(`${file}, with no bundler`, await servedFiles(file), limit);
if (over.length > 0) fail(over.join("\n"));
