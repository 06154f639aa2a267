// Serves the benchmark's pages, the package and the inputs, on loopback.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import express from "express";
import { type WebSocket, WebSocketServer } from "ws";
import { root } from "../scripts/run.mjs";
import { bundleBeside, lower } from "./bundle.js";
import type { Message } from "./page.js";
import type { Plan } from "./plan.js";
import { LOWERINGS } from "./reports/builds.js";

export interface Site {
  plan: Plan;
  /** The files that the plan names. */
  paths: string[];
  /** The dist folder of the package to measure, and of an earlier build to compare it with. */
  dist: string;
  distBefore: string | undefined;
}

export interface Server {
  url: string;
  /** Serves some JavaScript, and returns its path. */
  addScript(name: string, code: string): string;
  /** Answers `/body` with these bytes of NDJSON from now on. */
  setBody(bytes: Uint8Array): void;
  /** The socket of the next page that opens one. */
  nextSocket(): Promise<WebSocket>;
  /** What the next page to finish has to say. */
  nextMessage(): Promise<Message>;
  close(): void;
}

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** Isolation gives a page a precise clock, and the policy forbids `eval`. */
const HEADERS = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
  "content-security-policy": POLICY,
};

async function assembleScanner(): Promise<Buffer> {
  // It takes seconds to load, and most suites do without it.
  const { default: binaryen } = await import("binaryen");
  const module = binaryen.parseText(readFileSync(join(root, "bench/scan.wat"), "utf8"));
  module.setFeatures(binaryen.Features.SIMD128);
  return Buffer.from(module.emitBinary());
}

export async function serve({ plan, paths, dist, distBefore }: Site): Promise<Server> {
  const app = express();
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  const addScript = (name: string, code: string): string => {
    app.get(`/${name}.js`, (_, response) => response.type("js").send(code));
    return `/${name}.js`;
  };
  app.use((_, response, next) => {
    response.set(HEADERS);
    next();
  });
  const page = addScript("page", await bundleBeside("page.ts", "/dist"));
  const head = '<!doctype html><meta charset="utf-8">';
  app.get("/", (_, response) => response.send(`${head}<script type="module" src="${page}"></script>`));
  app.get("/blank", (_, response) => response.send(head));
  const remote = addScript("remote", await bundleBeside("fetch/remote-page.ts", "/dist"));
  // The pages of a real fetch allow `eval`, without which the builders of Arrow, a rival there, cannot run.
  const addStage = (path: string, html: string) =>
    app.get(path, (_, response) => response.set("content-security-policy", `${POLICY} 'unsafe-eval'`).send(html));
  addStage("/stage", head);
  addStage("/remote", `${head}<script type="module" src="${remote}"></script>`);
  const sockets = new WebSocketServer({ server });
  let body: Uint8Array;
  // `send` would hash the body for an ETag, and the browser's cache would write it to disk.
  app.get("/body", (_, response) => response.type("application/x-ndjson").set("cache-control", "no-store").end(body));
  app.use("/dist", express.static(dist));
  app.get("/builds/:name", async ({ params: { name } }, response) => {
    response.type("js").send(await lower(name === "before" && distBefore ? distBefore : dist, LOWERINGS[name]));
  });
  app.get("/plan", (_, response) => response.json(plan));
  app.get("/scan.wasm", async (_, response) => response.send(await assembleScanner()));
  app.get("/files/:index", (request, response) =>
    response.send(readFileSync(paths[Number(request.params.index)] as string)),
  );
  app.post("/result", express.json({ type: "*/*" }), (request, response) => {
    server.emit("message", request.body);
    response.end();
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    addScript,
    setBody(bytes) {
      body = bytes;
    },
    nextSocket: async () => (await once(sockets, "connection"))[0],
    nextMessage: async () => (await once(server, "message"))[0],
    close: () => server.close().closeAllConnections(),
  };
}
