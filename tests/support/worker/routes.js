// What suite.js reads, under /worker. A response that names a `watch` can be asked about at /worker/watch/NAME.

import express from "express";

const MOST_BYTES = 60e6;
const BLOCK = `${JSON.stringify({ id: 1, text: "a line of an export that has no end".repeat(4) })}\n`.repeat(400);

export function workerRoutes() {
  const watched = new Map();
  const watch = (request, response) => {
    const state = { sent: 0, isClosed: false };
    watched.set(request.query.watch, state);
    response.on("close", () => Object.assign(state, { isClosed: true }));
    return state;
  };
  /** It never ends. It does stop sending, since Firefox and WebKit would take all that they can get. */
  const endless = (request, response) => {
    const state = watch(request, response);
    const pour = () => {
      for (let hasRoom = true; hasRoom && state.sent < MOST_BYTES; state.sent += BLOCK.length)
        hasRoom = response.write(BLOCK);
    };
    response.status(Number(request.query.status ?? 200)).type("application/x-ndjson");
    response.on("drain", pour);
    pour();
  };
  const routes = express
    .Router()
    .get("/watch/:name", (request, response) => response.json(watched.get(request.params.name) ?? null))
    .get("/endless", endless)
    .get("/no-answer", watch)
    .get("/stalled", (request, response) => {
      watch(request, response);
      response.type("application/x-ndjson").write("1\n2\n");
    })
    .get("/broken", (_request, response) => {
      // Without a length, WebKitGTK takes a lost connection for the body's end.
      response.type("application/x-ndjson").set("content-length", "100").write("1\n2\n");
      watched.set("broken", { cut: () => response.destroy() });
    })
    .post("/cut", (_request, response) => response.json(watched.get("broken").cut() && null))
    .get("/busy", (_request, response) => response.status(429).set("retry-after", "7").json({ error: "busy" }))
    .get("/events", (_request, response) => response.type("text/event-stream").send("event: a\nid: 1\ndata: 5\n\n"))
    .post("/echo", express.text({ type: "*/*" }), (request, response) => {
      response.json({ body: request.body, token: request.get("x-token") });
    });
  return express.Router().use("/worker", routes);
}
