// The types of events and items that Responses is known to send. tests/node/chat/known-types.test.js holds these lists
// against OpenAI's SDK.

import { asText, type WireObject } from "../wire.js";

/** The events that are read, as what follows `response.` in their type. */
const READ = [
  /^(created|queued|in_progress|completed|incomplete|failed)$/,
  /^output_item\.(added|done)$/,
  /^(output_text|refusal|reasoning_text|reasoning_summary_text|audio|audio\.transcript)\.(delta|done)$/,
  /^(function_call_arguments|custom_tool_call_input)\.(delta|done)$/,
  /^(output_text\.annotation\.added|image_generation_call\.partial_image)$/,
];

/** Progress of an item, whose last event has all of it. */
const HARMLESS = [
  /^(content_part|reasoning_summary_part)\.(added|done)$/,
  /^(code_interpreter_call_code|mcp_call_arguments|shell_call_command|shell_call_output_content)\.(added|delta|done)$/,
  /^\w+\.(in_progress|searching|interpreting|generating|compacting|completed|failed)$/,
];

export function isKnownEvent(type: unknown): boolean {
  const name = /^response\.(.*)/.exec(asText(type) ?? "")?.[1] ?? "";
  const fits = (pattern: RegExp): boolean => pattern.test(name);
  return READ.some(fits) || HARMLESS.some(fits);
}

/** The items that are kept whole, as `other` parts. */
export const OTHER_ITEMS = [
  "additional_tools",
  "apply_patch_call",
  "apply_patch_call_output",
  "clock_call",
  "clock_call_output",
  "code_interpreter_call",
  "compaction",
  "computer_call",
  "computer_call_output",
  "current_time_reminder",
  "custom_tool_call_output",
  "file_search_call",
  "function_call_output",
  "image_generation_call",
  "local_shell_call",
  "local_shell_call_output",
  "mcp_approval_request",
  "mcp_approval_response",
  "mcp_call",
  "mcp_list_tools",
  "program",
  "program_output",
  "reasoning_deadline",
  "shell_call",
  "shell_call_output",
  "tool_search_call",
  "tool_search_output",
  "video_metadata_call",
  "video_metadata_call_output",
  "video_read_call",
  "video_read_call_output",
  "web_search_call",
];

/** xAI reports the searches that it runs as calls to custom tools, which the request's `tools` do not have. */
export function isHostedSearch({ type, name, call_id }: WireObject, tools: WireObject[]): boolean {
  if (type !== "custom_tool_call" || tools.some((tool) => tool.type === "custom" && tool.name === name)) return false;
  return tools.some((tool) => tool.type === "x_search") || /^xs_/.test(asText(call_id) ?? "");
}
