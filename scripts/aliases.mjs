// Lets the demo, the docs' examples and the tests import the package by its name, and get its source.

import { join } from "node:path";
import { root } from "./run.mjs";

export const sourceAliases = [
  { find: /^json-sluice$/, replacement: join(root, "js/index.ts") },
  { find: /^json-sluice\/(chat|rpc|log|viewer|worker)$/, replacement: join(root, "js/$1/index.ts") },
];
