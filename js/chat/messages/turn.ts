import { isString } from "../../options/check.js";
import { toJsonText } from "../../write/text.js";
import type { ChatState, Part, TextType, ToolCallPart } from "../types.js";
import { asText, type WireObject } from "../wire.js";
import type { ToolDecision, ToolResult } from "./types.js";

/** What goes back to a provider of one step of an answer. */
export interface Turn {
  state: ChatState;
  /** Most of the state's `providerData` tells of its last step alone. */
  isLast: boolean;
  /** The step's parts, without the calls that cannot go back. */
  parts: Part[];
  calls: ToolCallPart[];
  /** In the order of the calls. */
  results: ToolResult[];
  decisions: ToolDecision[];
}

/** Some vendors refuse a member that they do not know, even if it is empty. */
export const defined = (members: WireObject): WireObject =>
  Object.fromEntries(Object.entries(members).filter(([, value]) => value !== undefined));

export const textOf = (parts: Part[], type: TextType): string =>
  parts.map((part) => (part.type === type ? part.text : "")).join("");

export const outputValue = ({ output }: ToolResult): unknown =>
  output instanceof Error ? output.message : (output ?? null);

export function outputText(result: ToolResult): string {
  const output = outputValue(result);
  return isString(output) ? output : toJsonText(output);
}

/** For vendors whose results have no flag for a failure. */
export const flaggedOutputText = (result: ToolResult): string => (result.isError ? "Error: " : "") + outputText(result);

/** The model's own text, where that was kept. */
export const argumentsOf = (call: ToolCallPart): string =>
  asText(call.providerData?.arguments) ?? toJsonText(call.input);

/** Anthropic and OpenAI refuse reasoning that nothing follows, which is what a stopped answer may leave. */
export function withoutLastReasoning(items: WireObject[], types: unknown[]): WireObject[] {
  return items.slice(0, items.findLastIndex(({ type }) => !types.includes(type)) + 1);
}
