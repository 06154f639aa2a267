// The build's own edits of code.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { patch } from "../../scripts/patch.mjs";
import { withPlainMembers } from "../../scripts/private-members.mjs";
import { scratchFolder } from "../support/type-check.js";

test("a patch replaces every match, and fails if there is none", () => {
  expect(patch("a b a", "a", "$&", "A tool")).toBe("$& b $&");
  expect(() => patch("a b a", "c", "d", "A tool")).toThrow("A tool no longer holds c");
});

/** Writes `files`, and gives a function that tells the property that one file's private member becomes. */
function propertiesIn(files) {
  const folder = scratchFolder();
  for (const [name, code] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), code);
  }
  return (name) => /(\S+) = 1/.exec(withPlainMembers(readFileSync(join(folder, name), "utf8"), join(folder, name)))[1];
}

test("a private member never takes the property of an ancestor's, whatever the classes are called", () => {
  const propertyOf = propertiesIn({
    "base.ts": "export class Base { #own = 1; }",
    "a/reader.ts": 'import { Base } from "../base.js"; export class Reader extends Base { #own = 1; }',
    "a/index.ts": 'export * from "./reader.js";',
    "b/reader.ts": "export class Reader extends Error { #own = 1; }",
    "child.ts":
      'import { Reader as Parent } from "./a/index.js"; export const Child = class extends Parent { #own = 1; };',
    "last.ts": 'import { Child } from "./child.js"; class Last extends Child { #own = 1; }',
  });
  expect(["base.ts", "a/reader.ts", "child.ts", "last.ts"].map(propertyOf)).toEqual(["_e", "$e", "_$e", "$_e"]);
  expect(propertyOf("b/reader.ts")).toBe("_e");
});

test("a parent that cannot be told fails the build", () => {
  const propertyOf = propertiesIn({ "mixin.ts": "const mix = (Parent) => class extends Parent { #own = 1; };" });
  expect(() => propertyOf("mixin.ts")).toThrow("cannot be told from the source");
});
