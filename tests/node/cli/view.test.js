// `json-sluice view` as a process and a server. Its page is in tests/browser/log-viewer-command.spec.js.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { startCommand } from "../../support/command.js";
import { listen } from "../../support/page.js";

let folder;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "sluice-view-"));
  mkdirSync(join(folder, "tmp"));
  return () => rmSync(folder, { recursive: true });
});

function write(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

async function view(args, options) {
  const env = { ...process.env, TMPDIR: join(folder, "tmp") };
  const running = await startCommand(["view", "--no-open", ...args], { cwd: folder, env, ...options });
  onTestFinished(() => running.stop());
  return running;
}

/** Unlike fetch, this sends the path and the Host header as they are given. */
async function ask(address, path, options = {}) {
  const { port, pathname } = new URL(address);
  const sent = request({ host: "127.0.0.1", port, path: path.replace("ROOT/", pathname), agent: false, ...options });
  const [response] = await once(sent.end(), "response");
  return { status: response.statusCode, range: response.headers["content-range"], body: await text(response) };
}

const manifestOf = async ({ address }) => (await fetch(`${address}manifest.json`)).json();
const temporaryFiles = () => readdirSync(join(folder, "tmp"));

test("a file is served by range as it grows, under a path that differs each time", async () => {
  write({ "app.log": "one\ntwo\n" });
  const [{ address }, other] = await Promise.all([view(["app.log"]), view(["app.log"])]);
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}\/$/);
  expect(new URL(address).pathname).not.toBe(new URL(other.address).pathname);
  const read = (range) => ask(address, "ROOT/logs/0/app.log", { headers: range && { range } });
  expect(await read("bytes=4-99")).toEqual({ status: 206, range: "bytes 4-7/8", body: "two\n" });
  expect(await read("bytes=8-")).toEqual({ status: 416, range: "bytes */8", body: "" });
  appendFileSync(join(folder, "app.log"), "three\n");
  expect(await read("bytes=8-")).toEqual({ status: 206, range: "bytes 8-13/14", body: "three\n" });
  expect(await read()).toEqual({ status: 200, body: "one\ntwo\nthree\n" });
  rmSync(join(folder, "app.log"));
  expect(await read()).toEqual({ status: 404, body: "Cannot read it: no such file or directory." });
});

test("a request without the path, with another Host or with .. gets nothing", async () => {
  write({ "app.log": "named\n", "other.log": "not named\n" });
  const { address } = await view(["app.log"]);
  for (const [path, options] of [
    ["/"],
    ["/logs/0/app.log"],
    [`/${"0".repeat(32)}/logs/0/app.log`],
    ["ROOT/logs/0/other.log"],
    ["ROOT/logs/0/../../other.log"],
    ["ROOT/logs/0/../0/app.log"],
    ["ROOT/logs/0/%2e%2e%2fother.log"],
    ["ROOT/../package.json"],
    ["ROOT/cli/main.js"],
    ["ROOT/", { headers: { host: "elsewhere.test" } }],
    ["ROOT/logs/0/app.log", { headers: { host: `localhost.elsewhere.test:${new URL(address).port}` } }],
    ["ROOT/logs/0/app.log", { method: "POST" }],
  ]) {
    expect(await ask(address, path, options), path).toEqual({ status: 404, body: "" });
  }
  const throughTunnel = await ask(address, "ROOT/logs/0/app.log", { headers: { host: "localhost:9000" } });
  expect(throughTunnel.body).toBe("named\n");
});

test("a folder gives its logs once each, and says what it left out", async () => {
  write({
    "logs/api/app.log": "a\n",
    "logs/old.log.gz": gzipSync("b\n"),
    "logs/wtmp": Buffer.alloc(64),
    "logs/.hidden": "c\n",
    "more/old.log.gz": gzipSync("d\n"),
  });
  const running = await view(["--query", "level:error", "logs/old.log.gz", "logs", "more"]);
  const { names, sources, query } = await manifestOf(running);
  expect([names, query]).toEqual([["logs/old.log.gz", "api/app.log", "more/old.log.gz"], "level:error"]);
  expect(await (await fetch(running.address + sources[1])).text()).toBe("a\n");
  expect((await running.stop()).said).toContain("Left out 1 file that could not be read as text or gzip: wtmp.");
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"])("standard input is kept in a file that %s removes", async (signal) => {
  const running = await view([]);
  running.child.stdin.write("one\n");
  const source = running.address + (await manifestOf(running)).sources[0];
  const whole = fetch(source);
  expect(await (await fetch(source, { headers: { range: "bytes=0-" } })).text()).toBe("one\n");
  running.child.stdin.end("two");
  expect(await (await whole).text()).toBe("one\ntwo\n");
  expect(temporaryFiles()).toHaveLength(1);
  await running.stop(signal);
  expect(temporaryFiles()).toEqual([]);
});

test.skipIf(process.platform === "win32")("a named pipe is read, and a quiet one does not delay the end", async () => {
  const path = join(folder, "pipe");
  execFileSync("mkfifo", [path]);
  const running = await view(["pipe"]);
  const writer = await open(path, "w");
  onTestFinished(() => writer.close());
  await writer.write("one\n");
  const source = running.address + (await manifestOf(running)).sources[0];
  expect(await (await fetch(source, { headers: { range: "bytes=0-" } })).text()).toBe("one\n");
  expect((await running.stop("SIGINT")).status).toBe(130);
});

test("gzip on standard input keeps its bytes", async () => {
  const input = gzipSync("one");
  const { address } = await view(["-"], { input });
  expect(Buffer.from(await (await fetch(`${address}logs/0/stdin`)).arrayBuffer())).toEqual(input);
});

test.each([
  [["missing.log"], "Cannot read missing.log: no such file or directory."],
  [[], "There is no log to show: stdin ended with nothing in it."],
  [["tmp"], "There is no log to show: tmp has no text or gzip file that can be read."],
  [["--port", "http"], '--port needs a number from 0 to 65535, and not "http".'],
  [["--follow"], "Unknown option '--follow': see json-sluice --help."],
])("view %j fails with one sentence", async (args, sentence) => {
  const { address, ended } = await view(args, { input: "" });
  expect([address, await ended]).toEqual([undefined, { status: 1, said: `${sentence}\n` }]);
  expect(temporaryFiles()).toEqual([]);
});

test("a busy port fails with one sentence", async () => {
  const { url, close } = await listen(() => {});
  onTestFinished(close);
  const { port } = new URL(url);
  const { ended } = await view(["--port", port], { input: "one\n" });
  const said = `Cannot listen on port ${port} (address already in use), so choose another with --port.\n`;
  expect(await ended).toEqual({ status: 1, said });
  expect(temporaryFiles()).toEqual([]);
});

test("a folder of too many files is refused", async () => {
  write(Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`logs/${at % 7}/${at}.log`, ""])));
  expect(await (await view(["logs"])).ended).toEqual({
    status: 1,
    said: "There are over 1,000 files, so choose fewer.\n",
  });
});

test("--version and --help print and succeed", async () => {
  const { version } = JSON.parse(readFileSync(new URL("../../../package.json", import.meta.url)));
  for (const [flag, firstLine] of [
    ["--version", version],
    ["--help", "Usage: json-sluice view"],
  ]) {
    const { address, ended } = await startCommand([flag]);
    expect([address, (await ended).status]).toEqual([expect.stringContaining(firstLine), 0]);
  }
});
