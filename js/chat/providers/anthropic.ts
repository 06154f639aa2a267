// Anthropic's Messages.

import { StreamError } from "../../errors.js";
import { isObject } from "../../options/check.js";
import type { Transcript } from "../transcript.js";
import { asObject, asObjects, asText, type WireObject } from "../wire.js";
import { ANTHROPIC_OUTCOMES, BlockStream, noteUsage, SCHEMA_FAILURE, wasStoppedBy } from "./anthropic-blocks.js";
import { type EventReader, outcomeOf, type Provider } from "./provider.js";

const PLACED = ["type", "id", "role", "model", "content", "stop_reason", "usage", "delta"];

function open(transcript: Transcript): EventReader {
  let blocks = new BlockStream(transcript, true);
  let stopReason: string | undefined;

  function read(event: WireObject): void {
    const { type } = event;
    // An answer that was not streamed is one whole `message`.
    if (type === "message") start(event);
    if (type === "message_start") start(asObject(event.message));
    if (type === "message_delta") readNews({ ...event, ...asObject(event.delta) });
    blocks.read(event);
    if (type === "message" || type === "message_stop") stop();
  }

  function start(message: WireObject): void {
    blocks = new BlockStream(transcript, true);
    stopReason = undefined;
    transcript.calls.abandonUnended();
    transcript.begin();
    transcript.identify(message.id, message.model);
    readNews(message);
    for (const [index, block] of asObjects(message.content).entries()) blocks.start(index, block);
  }

  function readNews(members: WireObject): void {
    stopReason = asText(members.stop_reason) ?? stopReason;
    noteUsage(transcript, members.usage);
    transcript.keep(members, PLACED);
  }

  function stop(): void {
    blocks.stop(stopReason);
    if (stopReason === SCHEMA_FAILURE && transcript.structured) {
      throw new StreamError("schema", "The provider says that the answer does not fit its schema. Ask again.");
    }
    transcript.finish(stopReason, outcomeOf(ANTHROPIC_OUTCOMES, stopReason), wasStoppedBy(stopReason));
  }

  return { read };
}

export const anthropic: Provider = {
  recognises({ type, message, content_block, content, stop_reason }) {
    const { content: blocks, usage, model } = asObject(message);
    if (type === "message_start") return Array.isArray(blocks) || (usage && model);
    if (type === "content_block_start") return isObject(content_block);
    return type === "message" && Array.isArray(content) && stop_reason;
  },
  open,
};
