// Compiled by types.test.js, and never run.

import type Anthropic from "@anthropic-ai/sdk";
import type { Content, GoogleGenAI } from "@google/genai";
import type { UIMessage } from "ai";
import {
  bedrock,
  type ChatState,
  langGraph,
  type Part,
  readChat,
  StreamError,
  type TextPart,
  toMessages,
  toResponse,
} from "json-sluice/chat";
import type { Message, Ollama } from "ollama";
import type OpenAI from "openai";
import { z } from "zod";

declare const response: Response;
declare const state: ChatState;
declare const openai: OpenAI;
declare const anthropic: Anthropic;
declare const google: GoogleGenAI;
declare const ollama: Ollama;

const chat: OpenAI.ChatCompletionMessageParam[] = [];
const input: OpenAI.Responses.ResponseInputItem[] = [];
const messages: Anthropic.MessageParam[] = [];
const betaMessages: Anthropic.Beta.BetaMessageParam[] = [];
const contents: Content[] = [];
const history: Message[] = [];

// A promise of each SDK's stream is a source, and a provider's name types the next request.
const model = "m";
const stream = true;
for await (const now of readChat(openai.chat.completions.create({ model, messages: chat, stream }), {
  provider: "openai-chat",
})) {
  const next = toMessages(now);
  chat.push(...next);
  // @ts-expect-error: another vendor's request
  messages.push(...next);
}
for await (const now of readChat(openai.responses.create({ model, input, stream }), { provider: "openai-responses" })) {
  const next = toMessages(now);
  input.push(...next);
}
for await (const now of readChat(anthropic.messages.create({ model, messages, stream, max_tokens: 1 }), {
  provider: "anthropic",
})) {
  const next = toMessages(now);
  messages.push(...next);
  betaMessages.push(...next);
}
for await (const now of readChat(google.models.generateContentStream({ model, contents }), { provider: "gemini" })) {
  const next = toMessages(now);
  contents.push(...next);
}
for await (const now of readChat(ollama.chat({ model, messages: history, stream }), { provider: "ollama" })) {
  const next = toMessages(now);
  history.push(...next);
}

const uiMessages: UIMessage[] = [];
for await (const now of readChat(response, { provider: "ai-sdk", from: state, thinkTags: { opened: true } })) {
  const asked = now.parts.filter((part) => part.type === "tool-call");
  const next = toMessages(
    now,
    asked.map((call) => ({ call, approved: true })),
  );
  uiMessages.push(...next);
}
for (const provider of [langGraph(), bedrock()]) readChat(response, { provider });

// A state of any provider needs no cast, and takes a type from a name.
const calls = state.parts.filter((part) => part.type === "tool-call");
messages.push(
  ...toMessages(
    state,
    calls.map((call) => ({ call, output: call.input })),
  ),
);
chat.push(...toMessages(state));
input.push(...toMessages(state));
contents.push(...toMessages(state));
history.push(...toMessages(state));
toMessages<"gemini">(state)[0]?.parts satisfies object[] | undefined;

// Parts narrow by their type, and what was written against the wider types still compiles.
({ type: "text", text: "" }) satisfies Extract<Part, { type: "text" }>;
declare const anyText: TextPart;
anyText satisfies Part;
({ text: "", parts: [], done: false }) satisfies ChatState;
new StreamError("provider", "").code satisfies string;

const schema = z.object({ port: z.string(), tides: z.array(z.number()) });
for await (const now of readChat(response, { schema })) {
  now.delta satisfies string | null;
  now.object?.tides?.[0] satisfies number | undefined;
  // @ts-expect-error: it may yet lack its members
  now.object.port satisfies string;
  if (now.outcome === "stop") now.object.port satisfies string;
  if (now.done && now.object) now.object.tides satisfies number[];
}
for await (const now of readChat<{ port: string }>(response, { json: true })) now.object?.port?.length;

toResponse(
  readChat(response, {
    schema,
    provider(event: { text: string }, writer, name) {
      if (name === "token") writer.text(event.text);
    },
  }),
  { onError: console.error },
) satisfies Response;
readChat(response, { provider: (event, writer) => writer.text(event.text) });
// @ts-expect-error: no such provider
readChat(response, { provider: "other" });
