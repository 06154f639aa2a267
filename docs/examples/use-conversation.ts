// The state of a conversation in React: send, stop, retry, history, approvals, and tools that run in the page.
// react-chat.tsx is an interface for it.

import {
  type ChatState,
  StreamError,
  type ToolCallPart,
  type ToolDecision,
  type ToolResult,
  toMessages,
} from "json-sluice/chat";
import { useEffect, useRef, useState } from "react";

/** One response, and this page's answers to its calls. A turn has one more step for each round of tools. */
export interface Step {
  chat: ChatState;
  results: (ToolResult | ToolDecision)[];
}

/** A call that waits for the user's word. */
export interface Question {
  call: ToolCallPart;
  decide(approved: boolean): void;
}

export interface Turn {
  id: number;
  prompt: string;
  backend: string;
  steps: Step[];
  status: "waiting" | "streaming" | "running tools" | "needs approval" | "done" | "stopped" | "failed";
  question?: Question;
  /** Why a turn that is done did not end well. */
  problem?: string;
  error?: unknown;
  /** The answer that this turn is a retry of. It stands until a retry ends well. */
  kept?: Turn;
}

export interface Backend {
  /** Turns go back only to the backend of the same name: one vendor's messages are not another's. */
  name: string;
  /** Requests the next step of the last turn. Give the options to `readChat`. */
  ask(turns: Turn[], options: { signal: AbortSignal; from?: ChatState }): AsyncIterable<ChatState>;
  /** `input` is whatever the model wrote, so a tool must check it. */
  tools?: Record<string, (input: unknown, signal: AbortSignal) => unknown>;
}

/** A model can go on calling tools for ever. */
const MAX_ROUNDS = 5;
/** The providers whose requests `toMessages` knows. */
const KNOWN_REQUESTS = ["openai-chat", "openai-responses", "anthropic", "gemini", "ollama", "ai-sdk"];

export const isBusy = ({ status }: Turn): boolean => !["done", "stopped", "failed"].includes(status);

const callsOf = (chat: ChatState): ToolCallPart[] => chat.parts.filter((part) => part.type === "tool-call");

const hasAnswer = ({ steps }: Turn): boolean => steps.some(({ chat }) => chat.text.trim() || callsOf(chat).length > 0);

/** A call's `status`, brought up to date with what this page has done about it. */
export function statusOf(call: ToolCallPart, { results }: Step): ToolCallPart["status"] | "approved" {
  if (results.some((result) => "output" in result && result.call === call)) return "done";
  const decisions = results.filter((result) => "approved" in result);
  const decision = decisions.find((other) => other.call.approval?.id === call.approval?.id);
  if (!decision || call.status === "done") return call.status;
  if (!decision.approved) return "denied";
  return call.status === "needs-approval" ? "approved" : call.status;
}

/** A stream can end without an error, and still not be a good answer. */
function problemOf(chat: ChatState | undefined): string | undefined {
  if (!chat) return "ended with no answer";
  const { outcome, finishReason, parts, text } = chat;
  const has = (type: string): boolean => parts.some((part) => part.type === type);
  if (outcome === "length") return "cut off at the token limit";
  if (outcome === "refusal") return has("refusal") || finishReason === "refusal" ? "refused" : "stopped by a filter";
  if (outcome === "other") return "ended for another reason";
  if (callsOf(chat).some((call) => call.status === "failed")) return "ended with a broken call";
  // A vendor's own kinds of call, such as OpenAI's shell, are `other` parts.
  if (outcome === "tool-calls" && !callsOf(chat).some((call) => call.approval)) return "ended with an unknown call";
  if (text.trim()) return undefined;
  return has("reasoning") ? "ended with reasoning, but no answer" : "ended with no answer";
}

/** What a server has refused, as too large or by a filter, would have every later request refused too. */
export function isLeftOut(turn: Turn): boolean {
  if (turn.error instanceof StreamError && turn.error.status === 413) return true;
  return !hasAnswer(turn) && (turn.status === "failed" || turn.steps.at(-1)?.chat.outcome === "refusal");
}

function toStepMessages(step: Step): unknown[] {
  const { chat } = step;
  const results = [...step.results];
  // Vendors refuse a whole call that has no answer, as a turn that was stopped may leave.
  for (const call of callsOf(chat)) {
    const status = statusOf(call, step);
    if (status === "needs-approval") results.push({ call, approved: false, reason: "The user did not answer." });
    if (status === "ready" || (status === "streaming" && call.complete)) {
      results.push({ call, output: "The call was interrupted.", isError: true });
    }
  }
  if (KNOWN_REQUESTS.includes(chat.provider ?? "")) return toMessages(chat, results);
  // Any other format is your own server's, and so is the shape of its requests.
  return chat.text || results.length > 0 ? [{ role: "assistant", content: chat.text, results }] : [];
}

/** The messages of the next request. Gemini and an `ai` backend want a user's text in `parts`, not `content`. */
export function toHistory(turns: Turn[]): unknown[] {
  const messages: unknown[] = [];
  let unanswered: string[] = [];
  for (const turn of turns) {
    const messagesOfAnswer = turn.steps.flatMap(toStepMessages);
    // Some models refuse two user's messages in a row, so a prompt that got no answer goes with the next.
    unanswered.push(turn.prompt);
    if (messagesOfAnswer.length === 0 && turn !== turns.at(-1)) continue;
    messages.push({ role: "user", content: unanswered.join("\n\n") }, ...messagesOfAnswer);
    unanswered = [];
  }
  return messages;
}

/** A tool's failure goes to the model, which can often do something about it. */
async function runCall({ tools = {} }: Backend, call: ToolCallPart, signal: AbortSignal): Promise<ToolResult> {
  try {
    const tool = Object.hasOwn(tools, call.name) ? tools[call.name] : undefined;
    if (!tool) throw new Error(`There is no tool named ${call.name}.`);
    return { call, output: (await tool(call.input, signal)) ?? null };
  } catch (error) {
    return { call, output: String(error), isError: true };
  }
}

/** Answers a turn, and reports each change to it. Returns the last response. */
async function answer(
  backend: Backend,
  turnsWith: (steps: Step[]) => Turn[],
  update: (change: Partial<Turn>) => void,
  signal: AbortSignal,
): Promise<ChatState | undefined> {
  const askUser = (call: ToolCallPart): Promise<ToolDecision> =>
    new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      update({ status: "needs approval", question: { call, decide: (approved) => resolve({ call, approved }) } });
    });

  let steps: Step[] = [];
  /** The reply to an approval goes on from the step that asked for it, and takes that step's place. */
  let resumed: Step | undefined;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const earlier = steps.filter((other) => other !== resumed);
    let step: Step | undefined;
    update({ status: "waiting" });
    for await (const chat of backend.ask(turnsWith(steps), { signal, from: resumed?.chat })) {
      step = { chat, results: resumed?.results ?? [] };
      update({ status: "streaming", steps: [...earlier, step] });
    }
    if (!step) return undefined;

    const known = step.results.length;
    for (const call of callsOf(step.chat)) {
      const status = statusOf(call, step);
      if (status !== "ready" && status !== "needs-approval") continue;
      signal.throwIfAborted();
      update({ status: "running tools" });
      const result = await (status === "ready" ? runCall(backend, call, signal) : askUser(call));
      step = { chat: step.chat, results: [...step.results, result] };
      update({ steps: [...earlier, step], question: undefined });
    }
    signal.throwIfAborted();
    if (step.results.length === known) return step.chat;
    steps = [...earlier, step];
    resumed = step.results.some((result) => "approved" in result) ? step : undefined;
  }
  throw new Error(`The model was still calling tools after ${MAX_ROUNDS} rounds. Send a message to go on.`);
}

export function useConversation(backend: Backend) {
  const [turns, setTurns] = useState<Turn[]>([]);
  const running = useRef<AbortController>(undefined);
  const lastId = useRef(0);
  useEffect(() => () => running.current?.abort(), []);

  function stop(): void {
    running.current?.abort();
    setTurns((all) => all.map((turn) => (isBusy(turn) ? { ...turn, status: "stopped", question: undefined } : turn)));
  }

  async function start(earlier: Turn[], prompt: string, kept?: Turn): Promise<void> {
    stop();
    const controller = new AbortController();
    running.current = controller;
    const turn: Turn = { id: ++lastId.current, prompt, backend: backend.name, steps: [], status: "waiting", kept };
    const history = earlier
      .map((past) => past.kept ?? past)
      .filter((past) => past.backend === backend.name && !isLeftOut(past));
    function update(change: Partial<Turn>): void {
      if (controller.signal.aborted) return;
      setTurns((all) => all.map((other) => (other.id === turn.id ? { ...other, ...change } : other)));
    }
    setTurns((all) => [...all.slice(0, earlier.length), turn]);
    try {
      const last = await answer(backend, (steps) => [...history, { ...turn, steps }], update, controller.signal);
      const problem = problemOf(last);
      // A flawed answer can replace only another that is flawed.
      const wasGood = kept?.status === "done" && !kept.problem;
      update({ status: "done", problem, kept: problem && (wasGood || !last?.text.trim()) ? kept : undefined });
    } catch (error) {
      update({ status: "failed", error });
    }
    // After a timeout, this is what closes the request.
    controller.abort();
  }

  return {
    turns,
    stop,
    send: (prompt: string): Promise<void> => start(turns, prompt),
    /** Asks the last prompt again, and runs its tools again. */
    retry(): void {
      const last = turns.at(-1);
      if (!last || isBusy(last)) return;
      start(turns.slice(0, -1), last.prompt, last.kept ?? (hasAnswer(last) && !isLeftOut(last) ? last : undefined));
    },
    clear(): void {
      stop();
      setTurns([]);
    },
  };
}
