import { statusOf } from "../call-status.js";
import { entry } from "../providers/provider.js";
import type { ChatState, Part, ToolCallPart } from "../types.js";
import type { WireObject } from "../wire.js";
import { toUiMessage } from "./ai-sdk.js";
import { toAnthropic } from "./anthropic.js";
import { toGemini } from "./gemini.js";
import { toOllama } from "./ollama.js";
import { toOpenaiChat } from "./openai-chat.js";
import { toOpenaiResponses } from "./openai-responses.js";
import type { Turn } from "./turn.js";
import type { MessageProvider, Messages, ToolDecision, ToolResult } from "./types.js";

type Answers = readonly (ToolResult | ToolDecision)[];

const WRITERS: Record<Exclude<MessageProvider, "ai-sdk">, (turn: Turn) => WireObject[]> = {
  "openai-chat": toOpenaiChat,
  "openai-responses": toOpenaiResponses,
  anthropic: toAnthropic,
  gemini: toGemini,
  ollama: toOllama,
};

/** A call that was taken from an earlier state is known by its id, or by its input, which keeps its identity. */
function matchAnswers<Answer extends { call: ToolCallPart }>(
  calls: ToolCallPart[],
  answers: Answer[],
): Map<ToolCallPart, Answer> {
  const byKey = new Map<unknown, ToolCallPart>();
  for (const call of calls) byKey.set(call, call).set(call.id ?? call.input, call);
  const matched = new Map<ToolCallPart, Answer>();
  for (const answer of answers) {
    const call = byKey.get(answer.call) ?? byKey.get(answer.call?.id ?? answer.call?.input);
    if (!call) throw new TypeError("A result's call must be a tool-call part of the state: { call, output }.");
    matched.set(call, { ...answer, call });
  }
  return matched;
}

function turnsOf(
  state: ChatState,
  results: Map<ToolCallPart, ToolResult>,
  decisions: Map<ToolCallPart, ToolDecision>,
): Turn[] {
  // A vendor refuses a call with no result, and one that has failed is not run.
  const goesBack = (part: Part): boolean =>
    part.type !== "tool-call" ||
    decisions.has(part) ||
    (part.complete && (statusOf(part) !== "failed" || results.has(part)));
  const steps = new Map<unknown, Part[]>();
  for (const part of state.parts.filter(goesBack)) entry(steps, part.step ?? 1, () => []).push(part);
  return [...steps.values()].map((parts, at) => {
    const calls = parts.filter((part) => part.type === "tool-call");
    return {
      state,
      isLast: at === steps.size - 1,
      parts,
      calls,
      results: calls.flatMap((call) => results.get(call) ?? []),
      decisions: calls.flatMap((call) => decisions.get(call) ?? []),
    };
  });
}

/**
 * What to append to the next request, in the provider's own shapes: each step of the answer, and then the results
 * of its calls. A call that needs approval takes `{ call, approved }` in place of a result. The type follows from `readChat`'s `provider`, or from a provider's name as the type
 * argument. With neither, it is not checked.
 *
 * @example
 * messages.push(...toMessages(state, [{ call, output: await run(call) }]));
 */
export function toMessages<Name extends MessageProvider>(state: ChatState<Name>, results?: Answers): Messages[Name][];
// biome-ignore lint/suspicious/noExplicitAny: a provider that was detected is not known until the program runs.
export function toMessages<Message extends object = any>(state: ChatState, results?: Answers): Message[];
export function toMessages<Name extends MessageProvider>(state: ChatState, results?: Answers): Messages[Name][];
export function toMessages(state: ChatState, results: Answers = []): object[] {
  const { provider = "" } = state;
  if (state.parts.length === 0 && results.length === 0) return [];
  if (provider !== "ai-sdk" && !Object.hasOwn(WRITERS, provider)) {
    const names = [...Object.keys(WRITERS), "ai-sdk"].join(", ");
    throw new TypeError(`toMessages knows the requests of ${names}. For another provider, build yours from the parts.`);
  }
  const calls = state.parts.filter((part) => part.type === "tool-call");
  const isDecision = (answer: Answers[number]): answer is ToolDecision => "approved" in answer && !("output" in answer);
  const outputs = matchAnswers(calls, results.filter((answer) => !isDecision(answer)) as ToolResult[]);
  const decisions = matchAnswers(calls, results.filter(isDecision));
  if ([...decisions.keys()].some((call) => !call.approval)) {
    throw new TypeError("Only a call with an approval takes { call, approved }. Give any other a result.");
  }
  if (provider === "ai-sdk") return [toUiMessage(state, outputs, decisions)];
  return turnsOf(state, outputs, decisions).flatMap(WRITERS[provider as keyof typeof WRITERS]);
}
