// A model server that a test drives by hand, one event at a time.

import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";

/**
 * Returns a request handler, and `next()`, which waits for its next request and gives the means to answer it. `waiting`
 * has the requests that no test has taken yet.
 */
export function modelServer() {
  const requests = [];

  async function handle(request, response) {
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-allow-headers", "authorization, content-type");
    if (request.method === "OPTIONS") return response.end();
    const exchange = {
      url: request.url,
      key: request.headers.authorization,
      body: request.method === "POST" ? await json(request) : undefined,
      response,
      /** Sends a delta of Chat Completions. With a finish reason, it is the last. */
      send(delta, finish_reason) {
        const choices = [{ index: 0, delta, finish_reason }];
        exchange.emit({ object: "chat.completion.chunk", choices });
        if (finish_reason) response.end("data: [DONE]\n\n");
      },
      /** Sends events of any format as SSE. */
      emit(...events) {
        response.write(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
        return response;
      },
      /** Sends a whole answer, in the format of the endpoint that was called. */
      answer(content) {
        if (request.url !== "/api/chat") return exchange.send({ content }, "stop");
        const message = { role: "assistant", content };
        response.end(`${JSON.stringify({ model: "m", message, done: true, done_reason: "stop" })}\n`);
      },
    };
    response.on("close", () => Object.assign(exchange, { isClosed: true }));
    requests.push(exchange);
  }

  async function next() {
    await expect.poll(() => requests.length).toBeGreaterThan(0);
    return requests.shift();
  }

  return { handle, next, waiting: requests };
}

export const callDelta = (index, name, text) => ({
  tool_calls: [{ index, id: `call_${index}`, type: "function", function: { name, arguments: text } }],
});

export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });
