// Vite's own servers on loopback, serving a folder as they serve a project's `public` or `dist`.

import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer, preview } from "vite";
import { freePort } from "../../../scripts/processes.mjs";

/** `mode` is "dev" or "preview". `fill` writes the files first, since the dev server lists them as it starts. */
export async function startVite(mode, fill) {
  const root = await mkdtemp(join(tmpdir(), "sluice-vite-"));
  const files = join(root, mode === "dev" ? "public" : "dist");
  await mkdir(files);
  await fill(files);
  const cors = { exposedHeaders: ["Content-Range", "Content-Encoding", "ETag"] };
  const server = { host: "127.0.0.1", port: await freePort(), strictPort: true, cors };
  const config = { root, configFile: false, logLevel: "error", server, preview: server };
  const vite = mode === "dev" ? await (await createServer(config)).listen() : await preview(config);
  const stop = () => vite.close().then(() => rm(root, { recursive: true, force: true }));
  return { url: `http://127.0.0.1:${server.port}`, files, stop };
}
