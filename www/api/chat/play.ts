import { readChat, toResponse } from "json-sluice/chat";
import { pacedResponse } from "../paced.js";
import { anthropic, claudeCode } from "./anthropic.js";
import { agUi, inHouse, plainText } from "./backends.js";
import { FORMATS, type WireFormat } from "./formats.js";
import { openAiChat, openAiResponses } from "./openai.js";
import {
  AFTER_APPROVAL,
  AFTER_DENIAL,
  AFTER_TOOL,
  ERROR_MESSAGE,
  NO_APPROVALS,
  SCRIPTS,
  type Script,
  UNSCRIPTED,
} from "./scripts.js";
import { codex, codexExec, gemini, ollama } from "./whole-calls.js";

const SSE = "text/event-stream";
const NDJSON = "application/x-ndjson";
const TOKEN_MILLISECONDS = 35;

type Player = (script: Script, delay: number) => Response;

function paced(write: (script: Script) => Iterable<string>, contentType: string): Player {
  return (script, delay) => pacedResponse([...write(script)], { contentType, delay });
}

export const PLAYERS: Record<WireFormat, Player> = {
  "openai-chat": paced(openAiChat, SSE),
  "openai-responses": paced(openAiResponses, SSE),
  anthropic: paced(anthropic, SSE),
  gemini: paced(gemini, SSE),
  ollama: paced(ollama, NDJSON),
  "claude-code": paced(claudeCode, NDJSON),
  codex: paced(codex, NDJSON),
  "codex-exec": paced(codexExec, NDJSON),
  // As a product's backend would: it reads a vendor's stream, or an agent's, and relays it.
  "ai-sdk": (script, delay) => {
    const source = script.approval || script.hasResult ? "ag-ui" : "openai-chat";
    return toResponse(readChat(PLAYERS[source](script, delay)), { onError: () => ERROR_MESSAGE });
  },
  "ag-ui": paced(agUi, SSE),
  "in-house": paced(inHouse, SSE),
  text: paced(plainText, "text/plain; charset=utf-8"),
};

/** By the parameter that asks for each: the answers to a tool's result, and to the user's word on a call. */
const SEQUELS = { "after-tool": AFTER_TOOL, approved: AFTER_APPROVAL, denied: AFTER_DENIAL };

/** Plays the sequel that the URL names, or else the script whose prompt is the request's body. */
export async function playChat(format: WireFormat, request: Request): Promise<Response> {
  const { canSend, hasApprovals } = FORMATS[format];
  const { searchParams } = new URL(request.url);
  const sequel = Object.entries(SEQUELS).find(([name]) => searchParams.has(name))?.[1];
  let script = sequel ?? SCRIPTS.get(await request.text()) ?? UNSCRIPTED;
  if (script.approval && !hasApprovals) script = NO_APPROVALS;
  if (canSend?.(script) === false) script = UNSCRIPTED;
  return PLAYERS[format](script, TOKEN_MILLISECONDS);
}
