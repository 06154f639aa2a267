// The wire formats in which the demo plays its scripts, and how a page reads each.

import type { ChatOptions, ProviderFunction } from "json-sluice/chat";
import type { Script } from "./scripts.js";

export interface FormatFacts {
  name: string;
  /** A tool's arguments come in one piece. */
  hasWholeCalls?: true;
  /** The demo can ask for approval in it. */
  hasApprovals?: true;
  /** Present if there are scripts that the format has no way to send. */
  canSend?: (script: Script) => boolean;
  /** Present if `readChat` cannot detect the format. */
  provider?: ChatOptions["provider"];
  /** What else a visitor should know. */
  note?: string;
}

/** A format of the demo's own making, which `inHouse` writes. */
const readInHouse: ProviderFunction = (event, chat, name) => {
  const { text, id, tool, reason } = event as Record<"text" | "id" | "tool" | "reason", string>;
  if (name === "thought") chat.reasoning(text);
  else if (name === "token") chat.text(text);
  else if (name === "call") chat.toolCall(id, tool);
  else if (name === "arguments") chat.toolInput(id, text);
  else if (name === "called") chat.toolEnd(id);
  else if (name === "served-by") chat.data(name, event);
  else if (name === "failure") chat.fail(text);
  else if (name === "end") chat.finish(reason);
};

const needsNoTokenLimit = ({ ending }: Script): boolean => ending !== "limit";

const FACTS = {
  "openai-chat": { name: "OpenAI Chat Completions" },
  "openai-responses": { name: "OpenAI Responses" },
  anthropic: { name: "Anthropic Messages" },
  gemini: { name: "Gemini", hasWholeCalls: true },
  ollama: { name: "Ollama", hasWholeCalls: true },
  "claude-code": { name: "Claude Code" },
  codex: { name: "Codex", hasWholeCalls: true },
  "codex-exec": { name: "codex exec --json", hasWholeCalls: true, canSend: needsNoTokenLimit },
  "ai-sdk": { name: "Vercel AI SDK", hasApprovals: true, note: "The backend writes it with toResponse." },
  "ag-ui": { name: "AG-UI", hasApprovals: true, canSend: needsNoTokenLimit },
  "in-house": { name: "An in-house format", provider: readInHouse, note: "A provider function of ten lines reads it." },
  text: {
    name: "Plain text",
    provider: "text",
    canSend: ({ toolArguments, ending }) => !toolArguments && ending === "stop",
    note: "Plain text has no ending, so a clean cut cannot be told from one.",
  },
} satisfies Record<string, FormatFacts>;

export type WireFormat = keyof typeof FACTS;

export const FORMATS: Record<WireFormat, FormatFacts> = FACTS;
