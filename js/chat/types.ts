import type { DeepPartial } from "../partial/parser.js";

export type ProviderName =
  | "openai-chat"
  | "openai-responses"
  | "anthropic"
  | "gemini"
  | "ollama"
  | "claude-code"
  | "codex"
  | "codex-exec"
  | "ai-sdk"
  | "ag-ui"
  | "text";

interface PartBase {
  /** The part's other members, such as signatures and citations, under the provider's own names. */
  providerData?: Record<string, unknown>;
  /** Set on a subagent's output: the id of the call that started it, of its thread, or of its run. */
  subagent?: string;
  /** The number of the model call that the part came in, if that is not the answer's first: 2, 3 and so on. */
  step?: number;
}

export type TextType = "text" | "reasoning" | "refusal";

export interface TextPart<Type extends TextType = TextType> extends PartBase {
  type: Type;
  text: string;
}

/** Whether a call may be run. Only a `"ready"` one may. */
export type CallStatus = "streaming" | "ready" | "needs-approval" | "denied" | "provider" | "done" | "failed";

/** A backend's request that the user allow a call. */
export interface Approval {
  id: string;
  /** Absent until the stream tells the answer. */
  approved?: boolean;
  /** The request's reason and, once it is answered, the answer's. */
  reason?: string;
}

export interface ToolCallPart extends PartBase {
  type: "tool-call";
  id?: string;
  name: string;
  /** Grows live, from `{}`. A custom tool's is a string. */
  input: unknown;
  /** Only a part that a program makes for itself may lack it. */
  status?: CallStatus;
  approval?: Approval;
  /** The arguments have arrived whole, and no approval is or may be lacking. `status` tells whether to run the call. */
  complete: boolean;
  /** The provider runs this tool itself. */
  providerExecuted?: true;
  /** Why the call has failed. */
  error?: string;
  /** If they are at fault: the arguments' text, as far as it came, and no further than `maxRecordBytes`. */
  rawInput?: string;
}

export interface ToolResultPart extends PartBase {
  type: "tool-result";
  id?: string;
  output: unknown;
  isError: boolean;
}

/** What a backend sends beside the answer, such as its sources. */
export interface DataPart extends PartBase {
  type: "data";
  name: string;
  value: unknown;
}

export interface OtherPart extends PartBase {
  type: "other";
  raw: unknown;
}

/** New types may be added. */
export type Part =
  TextPart<"text"> | TextPart<"reasoning"> | TextPart<"refusal"> | ToolCallPart | ToolResultPart | DataPart | OtherPart;

/** The provider's own counts. */
export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  /** Input that was read from a cache. */
  cachedTokens?: number;
  reasoningTokens?: number;
  /** All of the counts, under the provider's own names. */
  raw?: Record<string, unknown>;
}

/** Why an answer ended, in the same words for every provider. */
export type Outcome = "stop" | "tool-calls" | "length" | "refusal" | "other";

/** A state never changes. What changed since the last one has a new identity, and what did not keeps its own. */
export interface ChatState<Name extends ProviderName = ProviderName> {
  /** The text parts, joined, without those of subagents. */
  text: string;
  /** What `text` gained since the last state, or `null` if earlier text was taken back. */
  delta?: string | null;
  parts: Part[];
  /** An agent's stream has several turns: the latest has ended. */
  done: boolean;
  /** Set once `done`. */
  outcome?: Outcome;
  /** The provider's own word. */
  finishReason?: string;
  usage?: Usage;
  /** The provider's id for the response. */
  id?: string;
  model?: string;
  /** Absent if the provider is a function. */
  provider?: Name;
  /** Every member of the response that has no place of its own, under the provider's names. */
  providerData?: Record<string, unknown>;
  /** The types of any events and blocks that were not understood. */
  unread?: string[];
  /** With `json` or `schema`: the answer's text as a live partial value. */
  object?: unknown;
}

/** A state as the package gives it. Only one that a program makes for itself may lack `delta`. */
export interface StreamedState<Name extends ProviderName = ProviderName> extends ChatState<Name> {
  delta: string | null;
}

/** A state with structured output. A model that calls tools instead of answering gives no `object`. */
export type StructuredState<T, Name extends ProviderName = ProviderName> = StreamedState<Name> &
  (
    | { done: false; outcome?: undefined; object?: DeepPartial<T> }
    | { done: true; outcome: "tool-calls"; object?: T }
    | { done: true; outcome: "stop" | "other"; object: T }
  );

export interface ThinkTags {
  /** Default `"think"`. */
  name?: string | undefined;
  /** The prompt opened the tag, so the text starts as reasoning. */
  opened?: boolean | undefined;
}

/** What a provider writes to. */
export interface ChatWriter {
  text(piece: string | null | undefined): void;
  reasoning(piece: string | null | undefined): void;
  /** Starts a call. `providerExecuted` says that it is not the caller's to run. */
  toolCall(id: string, name: string, options?: { providerExecuted?: boolean | undefined }): void;
  /** Takes the next piece of a call's JSON text, or all of its arguments as an object. */
  toolInput(id: string, piece: string | object | null | undefined): void;
  toolEnd(id: string): void;
  /** Asks that the user allow a call or, with `approved`, tells the answer. */
  toolApproval(id: string, approval: Approval): void;
  toolResult(id: string, output: unknown, isError?: boolean): void;
  /** With an id, it replaces the earlier part of that name and id. */
  data(name: string, value: unknown, id?: string): void;
  /** What follows comes from another call to the model. */
  step(): void;
  /** Names a type of event that the provider does not know. */
  unread(type: string): void;
  /**
   * This format has no last event, so the end of the body finishes the answer, with the latest `reason`. `false` says
   * that an end just now would cut the answer off.
   */
  endsWithBody(reason?: string | false): void;
  /** Counts are running totals, so they overwrite. */
  usage(counts: { [Key in keyof Usage]?: Usage[Key] | undefined }): void;
  finish(reason?: string): void;
  /** Ends the chat with a `provider` error. */
  fail(message: string, body?: unknown): never;
}

/** Reads a format of your own. `name` is the SSE event's. Annotate `event` to give it a type. */
// biome-ignore lint/suspicious/noExplicitAny: as with JSON.parse, only the caller knows what an event holds.
export type ProviderFunction = (event: any, chat: ChatWriter, name: string | undefined) => void;
