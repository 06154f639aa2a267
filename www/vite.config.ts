import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { sourceAliases } from "../scripts/aliases.mjs";

const root = fileURLToPath(new URL(".", import.meta.url));
const pages = readdirSync(root).filter((name) => name.endsWith(".html"));

export default defineConfig({
  root,
  // Relative addresses let the built site work from any sub-path.
  base: "./",
  resolve: { alias: sourceAliases },
  worker: { format: "es" },
  build: {
    target: "es2022",
    emptyOutDir: true,
    // The Content Security Policy allows no `data:` addresses.
    assetsInlineLimit: 0,
    // The log viewer's page has the full core in it. `npm run size` holds the limits.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { input: pages.map((name) => join(root, name)) },
  },
});
