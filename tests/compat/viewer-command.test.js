// `json-sluice view` as the tarball installs it. tests/node/cli has its refusals, and tests/browser more of its page.

import { spawn } from "node:child_process";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { chromium } from "@playwright/test";
import { expect, onTestFinished, test } from "vitest";
import { CHROMIUM_FLAGS, findProgram } from "../../scripts/programs.mjs";
import { startCommand } from "../support/command.js";
import { runIn } from "./commands.js";
import { app } from "./tools.js";

const line = (msg) => `${JSON.stringify({ time: 1777672800000, level: "info", msg })}\n`;

function logFile(content) {
  const path = join(app, "command.log");
  writeFileSync(path, content);
  onTestFinished(() => rmSync(path));
  return path;
}

async function view(args, options) {
  const command = [join(app, "node_modules/.bin/json-sluice")];
  const running = await startCommand(["view", "--no-open", ...args], { command, cwd: app, ...options });
  onTestFinished(() => running.stop());
  return running.address;
}

async function newPage() {
  const browser = await chromium.launch({ executablePath: findProgram("chromium"), args: CHROMIUM_FLAGS });
  onTestFinished(() => browser.close());
  return browser.newPage();
}

const rowWith = (page, words) => page.getByRole("option").filter({ hasText: words }).waitFor();

test("npx finds the command", async () => {
  expect(await runIn(app, "npx", ["--no", "--", "json-sluice", "--help"])).toContain("Usage: json-sluice view");
});

test("a file of 1 GB shows its last rows, and little of it is read", async () => {
  const path = logFile("");
  const tenMegabytes = Buffer.from(line("x".repeat(53)).repeat(100_000));
  for (let piece = 0; piece < 100; piece++) appendFileSync(path, tenMegabytes);
  appendFileSync(path, line("the last row"));
  const page = await newPage();
  let sent = 0;
  page.on("response", (response) => {
    if (response.url().endsWith(".log")) sent += Number(response.headers()["content-length"]);
  });
  await page.goto(await view([path]));
  await rowWith(page, "the last row");
  expect(await page.getByRole("status", { name: "Count" }).innerText()).toMatch(/^The last [\d,]+ rows of 1 GB$/);
  expect(sent).toBeGreaterThan(0);
  expect(sent).toBeLessThan(5e6);
});

test("tail -F piped in shows new lines", async () => {
  const path = logFile(line("before"));
  const page = await newPage();
  const tail = spawn("tail", ["-F", path]);
  onTestFinished(() => tail.kill());
  await page.goto(await view([], { stdio: [tail.stdout, "pipe", "pipe"] }));
  await rowWith(page, "before");
  appendFileSync(path, line("after"));
  await rowWith(page, "after");
  expect(await page.getByRole("listbox").getByRole("option").count()).toBe(2);
});

test("only a request with the path and this machine's name gets the log", async () => {
  const { port, pathname } = new URL(await view([logFile("a line\n")]));
  const bodyOf = (path, host = `127.0.0.1:${port}`) =>
    new Promise((resolve) => get({ host: "127.0.0.1", port, path, headers: { host } }, resolve)).then(text);
  expect(await bodyOf(`${pathname}logs/0/command.log`)).toBe("a line\n");
  expect(await bodyOf("/logs/0/command.log")).toBe("");
  expect(await bodyOf(`${pathname}logs/0/command.log`, "elsewhere.test")).toBe("");
  expect(await bodyOf(`${pathname}../package.json`)).toBe("");
});
