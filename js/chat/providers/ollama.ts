// Ollama's /api/chat and /api/generate.

import { isString } from "../../options/check.js";
import { asObject, asObjects, typeOf } from "../wire.js";
import { openWriter } from "../writer.js";
import type { Provider } from "./provider.js";

const PLACED = [
  "model",
  "message",
  "response",
  "thinking",
  "done",
  "done_reason",
  "prompt_eval_count",
  "eval_count",
  "logprobs",
];

export const ollama: Provider = {
  recognises({ done, message, response }) {
    const { content, thinking, tool_calls } = asObject(message);
    return typeof done === "boolean" && (isString(response ?? content ?? thinking) || tool_calls);
  },

  open(transcript) {
    const chat = openWriter(transcript, { stop: "stop", length: "length" });
    return {
      read(event) {
        const { done, prompt_eval_count, eval_count, logprobs } = event;
        const message = asObject(event.message);
        if (done === false) transcript.begin();
        transcript.identify(undefined, event.model);
        chat.reasoning(message.thinking ?? event.thinking);
        chat.text(message.content ?? event.response);
        for (const call of asObjects(message.tool_calls)) {
          const { name, arguments: input, ...rest } = asObject(call.function);
          const live = chat.newCall(call.id, name).settle(input);
          live.keep({ ...call, function: rest }, ["id"], "merge").finish();
        }
        if (typeof done !== "boolean") {
          if (!event.message && !event.response) transcript.noteUnread(typeOf(event));
          return;
        }
        transcript.keep(event, PLACED);
        transcript.keep({ ...message, logprobs }, ["role", "content", "thinking", "tool_calls"], "extend");
        if (!done) return;
        chat.usage({
          inputTokens: prompt_eval_count,
          outputTokens: eval_count,
          raw: { prompt_eval_count, eval_count },
        });
        chat.finish(event.done_reason);
      },
    };
  },
};
