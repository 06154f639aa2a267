// Codex's items. The app-server spells their types and members in camel case, and `codex exec` in snake case.

import type { LivePart, LiveText } from "../live-part.js";
import type { ToolCall } from "../tool-call.js";
import type { Transcript } from "../transcript.js";
import type { OtherPart, ToolResultPart } from "../types.js";
import { asList, asObject, asText, type WireObject } from "../wire.js";
import { entry } from "./provider.js";

const PLACED_IN_TEXT = ["type", "id", "text", "summary", "content"];
const PLACED_IN_TOOL = [
  ...["type", "id", "tool", "command", "cwd", "changes", "arguments"],
  ...["aggregatedOutput", "aggregated_output", "error", "result", "contentItems"],
];
/** The items that are kept whole, as `other` parts. */
const OTHER_ITEMS = [
  ...["collabAgentToolCall", "collabToolCall", "contextCompaction", "enteredReviewMode", "error", "exitedReviewMode"],
  ...["hookPrompt", "imageGeneration", "imageView", "plan", "todoList", "webSearch"],
];

const camelCase = (word: string): string => word.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

/** The arguments of an item that is a tool call. */
function inputOf(type: string, { command, cwd, changes, arguments: input }: WireObject): unknown {
  if (type === "commandExecution") return cwd === undefined ? { command } : { command, cwd };
  if (type === "fileChange") return { changes };
  return type === "mcpToolCall" || type === "dynamicToolCall" ? (input ?? {}) : undefined;
}

export class CodexItems {
  readonly #transcript: Transcript;
  readonly #texts = new Map<unknown, LiveText>();
  readonly #calls = new Map<unknown, ToolCall>();
  readonly #results = new Map<unknown, LivePart<ToolResultPart>>();
  readonly #others = new Map<unknown, LivePart<OtherPart>>();

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
    transcript.calls.areRunElsewhere = true;
  }

  read(item: WireObject, isCompleted: boolean): void {
    const { id } = item;
    const type = camelCase(asText(item.type) ?? "");
    const input = inputOf(type, item);
    if (type === "agentMessage") {
      const live = this.text(id, "text").settle(item.text);
      if (live.isShown) live.keep(item, PLACED_IN_TEXT, "merge");
    } else if (type === "reasoning") {
      this.text(id, "summary").settle(item.text);
      for (const field of ["summary", "content"]) {
        for (const [index, text] of asList(item[field]).entries()) this.text(id, field, index).settle(text);
      }
    } else if (input !== undefined) {
      this.#readCall(item, input, isCompleted);
    } else if (type !== "userMessage") {
      entry(this.#others, this.#key(id), () => this.#transcript.other(item)).show({ raw: item });
      if (!OTHER_ITEMS.includes(type)) this.#transcript.noteUnread(item.type);
    }
  }

  /** `field` is "text" for a message, and for reasoning the list that `index` counts in. */
  text(id: unknown, field: string, index: unknown = 0): LiveText {
    return entry(this.#texts, `${this.#key(id)} ${field} ${index}`, () => {
      if (field === "text") this.#transcript.endAnswer();
      return this.#transcript.text(field === "text" ? "text" : "reasoning");
    });
  }

  appendOutput(id: unknown, piece: string): void {
    const result = this.#result(id);
    // The command is still running.
    this.#calls.get(this.#key(id))?.learn({ hasResult: false });
    result.show({ output: (asText(result.part.output) ?? "") + piece });
  }

  appendPlan(id: unknown, piece: string): void {
    const plan = entry(this.#others, this.#key(id), () => this.#transcript.other({ type: "plan", id }));
    const raw = asObject(plan.part.raw);
    plan.show({ raw: { ...raw, text: (asText(raw.text) ?? "") + piece } });
  }

  /** Forgets the items so far, whose ids will be used again. */
  clear(): void {
    for (const items of [this.#texts, this.#calls, this.#results, this.#others]) items.clear();
  }

  #readCall(item: WireObject, input: unknown, isCompleted: boolean): void {
    const { id, status, server } = item;
    const create = (): ToolCall => this.#transcript.toolCall(id, item.tool ?? item.type).show({ input });
    const call = entry(this.#calls, this.#key(id), create).keep({ server });
    call.finish();
    if (!isCompleted) return;
    const output = item.aggregatedOutput ?? item.aggregated_output ?? item.error ?? item.result ?? item.contentItems;
    const hasFailed = status === "failed" || status === "declined" || item.success === false;
    this.#result(id)
      .show({ output: output ?? undefined, isError: hasFailed || !!(item.exitCode ?? item.exit_code) })
      .keep(item, PLACED_IN_TOOL);
    call.learn({ hasResult: true });
    if (status === "declined") call.noteApproval(undefined, false, undefined);
  }

  #result(id: unknown): LivePart<ToolResultPart> {
    return entry(this.#results, this.#key(id), () => this.#transcript.toolResult(id, "", false));
  }

  #key(id: unknown): string {
    return `${this.#transcript.list.subagent} ${asText(id)}`;
  }
}
