#!/usr/bin/env node
// The `json-sluice` command. It serves the log viewer, and the logs that it is given, to this machine's browser.

import { readFileSync } from "node:fs";
import { constants } from "node:os";
import { parseArgs } from "node:util";
import open from "open";
import { findInputs } from "./inputs.js";
import { serve } from "./server.js";

const HELP = `Usage: json-sluice view [options] [file | folder | -]...

Shows logs in the browser, and follows them as they grow. Several are merged by time.
With none, or with "-", it reads standard input.

  json-sluice view app.log logs/ old.log.gz
  ssh host tail -F /var/log/app.log | json-sluice view

Options:
  -p, --port <number>  Listen on this port of 127.0.0.1. Default any free one
  -q, --query <text>   Start with this query, such as "level>=warn"
      --no-open        Print the address, and do not open the browser
  -h, --help           Print this text
  -v, --version        Print the version`;

const OPTIONS = {
  port: { type: "string", short: "p", default: "0" },
  query: { type: "string", short: "q", default: "" },
  "no-open": { type: "boolean" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

const MAX_PORT = 65_535;

function fail(error: unknown): never {
  console.error((error as Error).message);
  process.exit(1);
}

function readArguments() {
  try {
    return parseArgs({ options: OPTIONS, allowPositionals: true });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    // Node's advice on an unknown option is about files whose names start with a dash.
    if (code !== "ERR_PARSE_ARGS_UNKNOWN_OPTION") throw error;
    throw new Error(`${message.split(". ")[0]}: see json-sluice --help.`);
  }
}

function readPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_PORT) return Number(text);
  throw new Error(`--port needs a number from 0 to ${MAX_PORT}, and not "${text}".`);
}

const version = (): string => JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")).version;

async function main(): Promise<void> {
  const { values, positionals } = readArguments();
  const [command, ...paths] = positionals;
  if (values.help) return console.log(HELP);
  if (values.version) return console.log(version());
  if (command !== "view") throw new Error('The one command is "view", as in: json-sluice view app.log');

  const port = readPort(values.port);
  const { inputs, remarks } = await findInputs(paths, fail);
  const address = await serve(inputs, { port, query: values.query });
  console.log(address);
  for (const remark of [...remarks, "Press Ctrl+C to stop."]) console.error(remark);
  if (values["no-open"]) return;
  await open(address).catch(() => console.error("No browser could be started, so open that address yourself."));
}

// A signal would otherwise end the process with no "exit" event, and leave the temporary files behind.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
main().catch(fail);
