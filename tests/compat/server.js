// The streams that the app reads, the app's own files, and the place where a page reports.

import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import express from "express";
import { inject, onTestFinished } from "vitest";
import { openPage } from "../../scripts/browsers.mjs";
import { listen, STRICT_POLICY } from "../support/page.js";
import { encode, split } from "../support/streams.js";
import { workerRoutes } from "../support/worker/routes.js";
import { LOG_LINES, logLine } from "./expected.js";

const REPORT_TIMEOUT = 180_000;

/** Sends text in small pieces, which also cut characters in two. */
async function trickle(response, text) {
  for (const piece of split(encode(text), 13)) {
    response.write(piece);
    await sleep(1);
  }
}

const trickling = (type, text) => async (_request, response) => {
  await trickle(response.type(type), text);
  response.end();
};

const chatEvent = (content) =>
  `data: ${JSON.stringify({ object: "chat.completion.chunk", choices: [{ index: 0, delta: { content } }] })}\n\n`;

function streams(events) {
  const log = Array.from({ length: LOG_LINES }, (_, id) => `${JSON.stringify(logLine(id))}\n`).join("");
  return express
    .Router()
    .get("/live", async (_request, response) => {
      const released = once(events, "release");
      await trickle(response.type("application/x-ndjson"), '{"text":"naïve 🦀"}\n[1.5,');
      await released;
      response.end("null]\n");
    })
    .post("/release", (_request, response) => response.json(events.emit("release")))
    .get("/array", trickling("json", '[{"name":"Zoë","id":9007199254740993},\n {"name":"🦀","id":2}]'))
    .get("/chat", trickling("text/event-stream", chatEvent("Hé") + chatEvent("llo")))
    .get("/rpc", trickling("application/x-ndjson", '{"jsonrpc":"2.0","method":"ready"}\n'))
    .get("/log", (_request, response) => response.type("application/x-ndjson").end(log))
    .get("/busy", (_request, response) => response.status(429).json({ error: "busy" }))
    .get("/resume", (request, response) => {
      const isResumed = request.get("last-event-id") === "a";
      response.type("text/event-stream").end(isResumed ? "data: 2\n\ndata: [DONE]\n\n" : "id: a\ndata: 1\n\nid: b\nda");
    });
}

/** Serves `folder` under `policy` until the test ends. */
export async function serve(folder = inject("app"), policy = STRICT_POLICY) {
  const events = new EventEmitter();
  const headers = { "access-control-allow-origin": "*", "content-security-policy": policy };
  const handler = express()
    .use((_request, response, next) => {
      response.set(headers);
      next();
    })
    .use(streams(events))
    .use(workerRoutes())
    .post("/report", express.json({ type: "*/*" }), (request, response) => {
      response.end();
      events.emit("report", request.body);
    })
    .use(express.static(folder));
  const { url, close } = await listen(handler);
  onTestFinished(close);

  /** Opens a page, of this server or another, and returns what it reports. */
  async function visit(address, engine = "chromium") {
    const reported = once(events, "report", { signal: AbortSignal.timeout(REPORT_TIMEOUT) });
    const page = await openPage(engine, `${new URL(address, url)}?server=${url}`);
    const [outcome] = await reported.finally(page.close);
    return outcome;
  }
  return { url, visit };
}
