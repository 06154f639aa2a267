// `npm run fuzz -- [--seconds 300] [target...]` runs fuzz targets one after another, and stops at the first finding.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { fail, root, run } from "../scripts/run.mjs";
import { compilers, withProgram } from "../scripts/toolchain.mjs";

const { values, positionals } = parseArgs({
  options: { seconds: { type: "string", default: "300" } },
  allowPositionals: true,
});
const targets = readdirSync(join(root, "fuzz", "targets")).map((name) => basename(name, ".rs"));
const unknown = positionals.find((name) => !targets.includes(name));
if (unknown) fail(`There is no target "${unknown}". The targets are ${targets.join(", ")}.`);
if (!/^[1-9]\d*$/.test(values.seconds)) fail("--seconds must be a positive integer.");

/** Starts a corpus from the inputs of the test cases, each after four bytes that choose the default options. */
function seed(target) {
  const corpus = join(root, "fuzz", "corpus", target);
  mkdirSync(corpus, { recursive: true });
  const files = target === "log" ? ["logs.ndjson", "logs-lines.ndjson"] : ["parse.ndjson"];
  const cases = files.flatMap((file) =>
    readFileSync(join(root, "tests", "cases", file), "utf8")
      .trim()
      .split("\n"),
  );
  for (const [index, { input }] of cases.map((line) => JSON.parse(line)).entries()) {
    const bytes = input.hex ? Buffer.from(input.hex, "hex") : Buffer.from(input);
    writeFileSync(join(corpus, `case-${index}`), Buffer.concat([Uint8Array.of(index, 0, 255, 0), bytes]));
  }
}

const version = "0.13.2";
const env = withProgram(compilers(), {
  name: "cargo-fuzz",
  version,
  source: [`cargo-fuzz@${version}`, "--locked"],
  duration: "about a minute",
});

for (const target of positionals.length > 0 ? positionals : targets) {
  seed(target);
  const flags = [`-max_total_time=${values.seconds}`, "-max_len=512", "-timeout=20", "-dict=fuzz/tokens.dict"];
  // Sanitizers need nightly Rust.
  run("cargo", ["fuzz", "run", "--sanitizer", "none", target, "--", ...flags], env);
}
