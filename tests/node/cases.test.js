import { readFileSync } from "node:fs";
import { describe, test } from "vitest";
import { READERS, readCases, runParseCase, runPartialCase } from "../support/cases.js";

const load = (name) => readCases(readFileSync(new URL(`../cases/${name}`, import.meta.url), "utf8"));

describe.each(Object.keys(READERS))("%s", (reader) => {
  test.each(["parse.ndjson", "paths.ndjson", "required.ndjson"].flatMap(load))("$name", (item) =>
    runParseCase(item, READERS[reader]),
  );
});

describe("PartialParser", () => {
  test.each([...load("partial.ndjson"), ...load("prose.ndjson")])("$name", runPartialCase);
});
