// The messages that Codex's app-server sends. The first thread is the main one; any other counts as a subagent.

import { isObject } from "../../options/check.js";
import { providerError } from "../provider-error.js";
import type { Transcript } from "../transcript.js";
import { asObject, asText, type WireObject } from "../wire.js";
import { AgentApprovals } from "./agent-approvals.js";
import { CodexItems } from "./codex-items.js";
import { type EventReader, outcomeOf, type Provider } from "./provider.js";

/**
 * The methods about items that are read, or that change nothing in the answer, such as requests for the client to
 * answer. The app-server has many others, which tell of the thread, the account and its servers.
 */
const ITEM_METHODS = [
  ...["started", "completed", "agentMessage/delta", "plan/delta", "mcpToolCall/progress"],
  ...["reasoning/summaryPartAdded", "reasoning/summaryTextDelta", "reasoning/textDelta"],
  ...["commandExecution/outputDelta", "commandExecution/requestApproval", "commandExecution/terminalInteraction"],
  ...["fileChange/outputDelta", "fileChange/patchUpdated", "fileChange/requestApproval"],
  ...["autoApprovalReview/started", "autoApprovalReview/completed"],
  ...["permissions/requestApproval", "tool/call", "tool/requestUserInput"],
].map((name) => `item/${name}`);

function open(transcript: Transcript): EventReader {
  const items = new CodexItems(transcript);
  const approvals = new AgentApprovals(transcript);
  let mainThread: string | undefined;
  let isInTurn = false;

  /** During a turn, an error response answers some other request of the client's. */
  function outlivesErrors(): boolean {
    return isInTurn;
  }

  function read(message: WireObject): void {
    const params = asObject(message.params ?? message.result);
    const thread = asText(params.threadId ?? asObject(params.thread).id);
    mainThread ??= thread;
    transcript.list.subagent = thread === mainThread ? undefined : thread;
    if (message.type) transcript.noteUnread(message.type);
    readItemNews(asText(message.method) ?? "", params);
    readApprovalNews(message, params);
    if (transcript.list.subagent) return;
    if (params.thread) transcript.identify(undefined, params.model);
    readTurnNews(message, params);
  }

  function readTurnNews(message: WireObject, params: WireObject): void {
    const method = asText(message.method) ?? "";
    const turn = asObject(params.turn);
    if (method === "turn/started") {
      isInTurn = true;
      transcript.begin();
    }
    // Beside the turn itself, this keeps its latest plan and diff.
    if (method.startsWith("turn/")) {
      transcript.identify(turn.id);
      transcript.keep({ ...params, ...turn }, ["turn", "turnId", "id", "items", "status"]);
    }
    if (method === "turn/completed") {
      approvals.closeTurn();
      if (turn.status === "failed") throw providerError(message, asObject(turn.error).message);
      isInTurn = false;
      transcript.finish(turn.status, outcomeOf({ completed: "stop" }, turn.status));
    } else if (method === "thread/tokenUsage/updated") {
      const { inputTokens, outputTokens, cachedInputTokens, reasoningOutputTokens } = asObject(
        asObject(params.tokenUsage).total,
      );
      transcript.usage({
        inputTokens,
        outputTokens,
        cachedTokens: cachedInputTokens,
        reasoningTokens: reasoningOutputTokens,
        raw: params.tokenUsage,
      });
    } else if (method === "error" && !params.willRetry) {
      throw providerError(message, asObject(params.error).message);
    }
  }

  function readApprovalNews({ method, id }: WireObject, params: WireObject): void {
    if (method === "item/commandExecution/requestApproval" || method === "item/fileChange/requestApproval") {
      approvals.ask(method, id, params.itemId, params.reason);
    } else if (method === "serverRequest/resolved") {
      approvals.close(params.requestId);
    }
  }

  function readItemNews(method: string, params: WireObject): void {
    const { itemId } = params;
    const delta = asText(params.delta);
    if (method === "item/started" || method === "item/completed") {
      items.read(asObject(params.item), method === "item/completed");
    }
    if (method.startsWith("item/") && !ITEM_METHODS.includes(method)) transcript.noteUnread(method);
    if (!delta) return;
    if (method === "item/agentMessage/delta") items.text(itemId, "text").append(delta);
    if (method === "item/reasoning/summaryTextDelta") items.text(itemId, "summary", params.summaryIndex).append(delta);
    if (method === "item/reasoning/textDelta") items.text(itemId, "content", params.contentIndex).append(delta);
    if (method === "item/commandExecution/outputDelta") items.appendOutput(itemId, delta);
    if (method === "item/plan/delta") items.appendPlan(itemId, delta);
  }

  return { outlivesErrors, read };
}

export const codex: Provider = {
  recognises: ({ method, params, result }) =>
    (/^(thread\/|turn\/|item\/|error$)/.test(asText(method) ?? "") && isObject(params)) ||
    asObject(asObject(result).thread).id,
  open,
};
