// The request for an answer: to the demo's scripts, or to the visitor's own server.

import type { ChatOptions } from "json-sluice/chat";
import { type Turn, toHistory } from "../../docs/examples/use-conversation.js";
import { FORMATS, type WireFormat } from "../api/chat/formats.js";
import { SCRIPTS, TOOL } from "../api/chat/scripts.js";
import { fetchEndpoint } from "../shared/endpoint.js";

export const OWN_SERVERS = {
  "own-openai": {
    name: "Your OpenAI-compatible server",
    example: "http://localhost:8080/v1",
    path: "/chat/completions",
    asksForJson: { response_format: { type: "json_schema", json_schema: { name: "trip", schema: TOOL.parameters } } },
  },
  "own-ollama": {
    name: "Your Ollama server",
    example: "http://localhost:11434",
    path: "/api/chat",
    asksForJson: { format: TOOL.parameters },
  },
};

export type OwnServer = keyof typeof OWN_SERVERS;
export type Provider = WireFormat | OwnServer;

export const isOwnServer = (provider: string): provider is OwnServer => Object.hasOwn(OWN_SERVERS, provider);

/** The fields for one kind of own server, as they are typed. Each kind has its own, and so its own key. */
export interface Connection {
  url: string;
  model: string;
  key: string;
  answer: "text" | "tool" | "json";
  timeoutSeconds: string;
}

export const NEW_CONNECTION: Connection = { url: "", model: "", key: "", answer: "text", timeoutSeconds: "60" };

/** A request that is ready to send, and how to read its response. */
export interface ChatRequest {
  send(signal: AbortSignal): Promise<Response>;
  options: ChatOptions;
}

/** The query that tells a script what became of its call. */
function sequelOf({ steps }: Turn): string {
  const result = steps.at(-1)?.results.at(-1);
  if (!result) return "";
  if ("output" in result) return "?after-tool";
  return result.approved ? "?approved" : "?denied";
}

export function scriptedRequest(format: WireFormat, turn: Turn): ChatRequest {
  const { prompt } = turn;
  const path = `api/chat/${format}${sequelOf(turn)}`;
  return {
    send: (signal) => fetchEndpoint(path, { method: "POST", body: prompt, signal }),
    options: {
      provider: FORMATS[format].provider,
      json: SCRIPTS.get(prompt)?.isJson,
      idleTimeout: 1000 * Number(NEW_CONNECTION.timeoutSeconds),
    },
  };
}

/** Takes a base address or the whole endpoint's. */
function endpointOf(address: string, server: OwnServer): URL {
  const { example, path } = OWN_SERVERS[server];
  if (!/^\s*https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new TypeError(`Enter your server's URL, starting with http:// or https://, such as ${example}.`);
  }
  const url = new URL(address);
  // `fetch` would refuse it, in a message that prints the password.
  if (url.username || url.password) throw new TypeError("Take the password out of the URL, and use the API key field.");
  const base = url.pathname.replace(/\/+$/, "");
  url.pathname = base.endsWith(path) ? base : base.replace(/\/api$/, server === "own-ollama" ? "" : "$&") + path;
  return url;
}

export function ownRequest(server: OwnServer, connection: Connection, turns: Turn[]): ChatRequest {
  const { url, model, key, answer, timeoutSeconds } = connection;
  const endpoint = endpointOf(url, server);
  const idleTimeout = 1000 * Number(timeoutSeconds);
  if (!(idleTimeout > 0)) throw new TypeError("Enter a number of seconds above 0 for idleTimeout.");
  const headers = { "content-type": "application/json", ...(key.trim() && { authorization: `Bearer ${key.trim()}` }) };
  const body = JSON.stringify({
    model: model.trim(),
    messages: toHistory(turns),
    stream: true,
    ...(answer === "tool" && { tools: [{ type: "function", function: TOOL }] }),
    ...(answer === "json" && OWN_SERVERS[server].asksForJson),
  });
  return {
    send: (signal) => fetch(endpoint, { method: "POST", headers, body, signal }),
    options: { json: answer === "json", thinkTags: true, idleTimeout },
  };
}
