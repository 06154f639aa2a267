// Packs the package, and installs the tarball into a copy of app/ outside the checkout, beside the pinned tools.

import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import which from "which";
import { root } from "../../scripts/run.mjs";
import { runIn } from "./commands.js";

/** A PATH on which there is no Rust, and no way to get it. */
function barePath(folder) {
  mkdirSync(folder);
  for (const program of ["node", "npm", "sh"]) symlinkSync(which.sync(program), join(folder, program));
  return folder;
}

/** What app/case-suite.js runs. It is one JSON file, since Metro can bundle that. */
function caseTexts() {
  const read = (name) => readFileSync(join(root, `tests/cases/${name}.ndjson`), "utf8");
  return Object.fromEntries(["parse", "paths", "required", "partial", "prose"].map((name) => [name, read(name)]));
}

export default async function install({ provide }) {
  const temporary = realpathSync(mkdtempSync(join(tmpdir(), "sluice-compat-")));
  const remove = () => rm(temporary, { recursive: true, force: true });
  const app = join(temporary, "app");
  try {
    await runIn(root, "npm", ["pack", "--pack-destination", temporary]);
    const tarball = join(temporary, readdirSync(temporary)[0]);

    cpSync(join(root, "tests/compat/app"), app, { recursive: true });
    cpSync(join(root, "tests/support"), join(app, "support"), { recursive: true });
    writeFileSync(join(app, "cases.json"), JSON.stringify(caseTexts()));
    await runIn(app, "npm", ["ci", "--ignore-scripts", "--prefer-offline"]);
    // Bun's install script puts its program in place.
    await runIn(app, "npm", ["rebuild", "bun"]);
    await runIn(app, "npm", ["install", "--prefer-offline", tarball], { PATH: barePath(join(temporary, "bin")) });

    provide("app", app);
    provide("tarball", tarball);
    return remove;
  } catch (error) {
    await remove();
    throw error;
  }
}
