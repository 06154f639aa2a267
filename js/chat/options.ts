import {
  BOOLEAN,
  FUNCTION,
  formatRule,
  grammarRules,
  isObject,
  isString,
  type Rules,
  SCHEMA,
  STRINGS,
  sourceRules,
} from "../options/check.js";
import type { GrammarOptions, ParseOptions, Schema, SourceOptions } from "../options/types.js";
import { providerNames } from "./providers/index.js";
import type { ChatState, ProviderFunction, ProviderName, ThinkTags } from "./types.js";

export interface ChatReducerOptions extends GrammarOptions {
  /** Detected from the first event that tells, unless given. A function reads a format of your own. */
  provider?: ProviderName | ProviderFunction | undefined;
  /** The index of the choice, or candidate, to follow. Default 0. */
  choice?: number | undefined;
  /** Read the answer's text as JSON, into the state's `object`. */
  json?: boolean | undefined;
  /** As `json`, with a synchronous Standard Schema that checks and types the finished `object`. */
  schema?: Schema<unknown> | undefined;
  /** A leading `<think>…</think>` in the text is reasoning. */
  thinkTags?: boolean | ThinkTags | undefined;
  /** A state to go on from, as after an approval. Its parts come first. */
  from?: ChatState | undefined;
}

export interface ChatOptions
  extends ChatReducerOptions,
    SourceOptions,
    Pick<ParseOptions, "format" | "onError" | "events"> {}

function isThinkTags(value: unknown): boolean {
  if (!isObject(value)) return typeof value === "boolean";
  const { name = "think", opened = false, ...rest } = value;
  return isString(name) && /^[^<>\s]+$/.test(name) && typeof opened === "boolean" && Object.keys(rest).length === 0;
}

const isState = (value: unknown): boolean =>
  isObject(value) && isString(value.text) && Array.isArray(value.parts) && value.parts.every(isObject);

export function reducerRules(): Rules<ChatReducerOptions> {
  const names: unknown[] = [...providerNames(), "text"];
  return {
    provider: [
      (value) => typeof value === "function" || names.includes(value),
      `a function or one of ${JSON.stringify(names)}`,
    ],
    choice: [(value) => Number.isInteger(value) && (value as number) >= 0, "an integer from 0"],
    json: BOOLEAN,
    schema: SCHEMA,
    thinkTags: [isThinkTags, 'true, false, or an object such as { name: "thought", opened: true }'],
    from: [isState, "a state that readChat gave"],
    ...grammarRules(),
  };
}

export function chatRules(): Rules<ChatOptions> {
  return { ...reducerRules(), ...sourceRules(), format: formatRule(), onError: FUNCTION, events: STRINGS };
}
