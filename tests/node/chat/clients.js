// Vercel's own clients, in each major version that `toResponse` serves.

import * as ai7 from "ai";
import * as ai6 from "ai6";
import { streamOf } from "../../support/streams.js";

export const VERSIONS = [
  { version: 7, ai: ai7 },
  { version: 6, ai: ai6 },
];

/** A chat as `useChat` makes it. `respond` gets each request's messages. */
export function openChat(ai, respond, settings) {
  const state = {
    status: "ready",
    messages: [],
    pushMessage: (message) => state.messages.push(message),
    replaceMessage: (index, message) => state.messages.splice(index, 1, message),
    snapshot: structuredClone,
  };
  const fetch = async (_url, { body = "{}" }) => respond(JSON.parse(body).messages);
  const transport = new ai.DefaultChatTransport({ api: "http://127.0.0.1/chat", fetch });
  return new ai.AbstractChat({ state, transport, ...settings });
}

/** Sends one message, and gives the answer's parts, the calls that the client was told to run, and its error. */
export async function askChat(ai, response) {
  const toRun = [];
  const chat = openChat(ai, () => response, { onToolCall: ({ toolCall }) => void toRun.push(toolCall.input) });
  await chat.sendMessage({ text: "Hi" });
  const all = chat.messages[1]?.parts ?? [];
  return { all, parts: all.filter(({ type }) => type !== "step-start"), toRun, error: chat.error };
}

/** The message that `readUIMessageStream` makes of these events. */
export async function uiMessageOf(ai, events) {
  let last = { parts: [] };
  const stream = streamOf(structuredClone(events));
  for await (const message of ai.readUIMessageStream({ stream, terminateOnError: true })) last = message;
  return last;
}

/** The events of a response of `toResponse`, which must end with `[DONE]`. */
export async function eventsOf(response) {
  const payloads = (await response.text()).match(/(?<=^data: ).*/gm);
  if (payloads.pop() !== "[DONE]") throw new Error("The response has no end marker.");
  return payloads.map((payload) => JSON.parse(payload));
}
