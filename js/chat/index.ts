export { StreamError, type StreamErrorCode } from "../errors.js";
export type { DeepPartial } from "../partial/parser.js";
export { bedrock } from "./formats/bedrock.js";
export { langGraph } from "./formats/lang-graph.js";
export { toMessages } from "./messages/to-messages.js";
export type { MessageProvider, Messages, ToolDecision, ToolResult } from "./messages/types.js";
export type { ChatOptions, ChatReducerOptions } from "./options.js";
export { readChat } from "./read-chat.js";
export { ChatReducer } from "./reducer.js";
export { type ResponseOptions, toResponse } from "./response/to-response.js";
export type { ChatSource } from "./source.js";
export type {
  Approval,
  CallStatus,
  ChatState,
  ChatWriter,
  DataPart,
  OtherPart,
  Outcome,
  Part,
  ProviderFunction,
  ProviderName,
  StreamedState,
  StructuredState,
  TextPart,
  ToolCallPart,
  ToolResultPart,
  Usage,
} from "./types.js";
