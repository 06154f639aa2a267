// The shapes that `toMessages` gives, each of which fits its vendor's type for a request. Content of a vendor's own
// tools goes back too, as it came, though these types do not list it.

import type { ToolCallPart } from "../types.js";

/** What running a call gave. */
export interface ToolResult {
  call: ToolCallPart;
  /** A string is sent as it is, an Error as its message, and any other value as JSON. */
  output: unknown;
  isError?: boolean | undefined;
}

/** The user's answer to a call that needs approval. */
export interface ToolDecision {
  call: ToolCallPart;
  approved: boolean;
  reason?: string | undefined;
}

type Members = Record<string, unknown>;

type OpenaiChatCall =
  | { id: string; type: "function"; function: { name: string; arguments: string } }
  | { id: string; type: "custom"; custom: { name: string; input: string } };

type OpenaiChatMessage =
  | { role: "assistant"; content: string | null; refusal?: string; tool_calls?: OpenaiChatCall[] }
  | { role: "tool"; tool_call_id: string; content: string }
  | { role: "function"; name: string; content: string };

type Citation = { type: "url_citation"; url: string; title: string; start_index: number; end_index: number };
type OutputContent =
  { type: "output_text"; text: string; annotations: Citation[] } | { type: "refusal"; refusal: string };

type OpenaiResponsesItem =
  | { type: "message"; id: string; role: "assistant"; status: "completed" | "incomplete"; content: OutputContent[] }
  | { type?: "message"; role: "assistant"; content: string }
  | { type: "reasoning"; id: string; summary: { type: "summary_text"; text: string }[]; encrypted_content?: string }
  | { type: "function_call"; call_id: string; name: string; arguments: string }
  | { type: "custom_tool_call"; call_id: string; name: string; input: string }
  | { type: "function_call_output"; call_id: string; output: string }
  | { type: "custom_tool_call_output"; call_id: string; output: string };

type AnthropicBlock =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "redacted_thinking"; data: string }
  | { type: "tool_use"; id: string; name: string; input: unknown };

type AnthropicMessage =
  | { role: "assistant"; content: AnthropicBlock[] }
  | { role: "user"; content: { type: "tool_result"; tool_use_id: string; content: string; is_error?: boolean }[] };

interface GeminiPart {
  text?: string;
  thought?: boolean;
  thoughtSignature?: string;
  functionCall?: { id?: string; name: string; args: Members };
  functionResponse?: { id?: string; name: string; response: Members };
}

type OllamaCall = { id?: string; function: { name: string; arguments: Members } };

type OllamaMessage =
  | { role: "assistant"; content: string; thinking?: string; tool_calls?: OllamaCall[] }
  | { role: "tool"; content: string; tool_name: string; tool_call_id?: string };

type UiPart =
  | { type: "step-start" }
  | { type: "text"; text: string }
  | { type: "reasoning"; text: string }
  | { type: `data-${string}`; id?: string; data: unknown }
  | { type: `tool-${string}`; toolCallId: string; state: "input-available"; input: unknown }
  | { type: `tool-${string}`; toolCallId: string; state: "output-available"; input: unknown; output: unknown }
  | { type: `tool-${string}`; toolCallId: string; state: "output-error"; input: unknown; errorText: string };

/** One message, by provider. */
export interface Messages {
  "openai-chat": OpenaiChatMessage;
  "openai-responses": OpenaiResponsesItem;
  anthropic: AnthropicMessage;
  gemini: { role: "model" | "user"; parts: GeminiPart[] };
  ollama: OllamaMessage;
  "ai-sdk": { id: string; role: "assistant"; metadata?: unknown; parts: UiPart[] };
}

export type MessageProvider = keyof Messages;
