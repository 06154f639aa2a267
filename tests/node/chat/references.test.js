// Random valid streams, read by each protocol's own code and by ours: directly, and through `toResponse`.

import { HttpAgent } from "@ag-ui/client";
import Anthropic from "@anthropic-ai/sdk";
import fc from "fast-check";
import { readChat, toMessages, toResponse } from "json-sluice/chat";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { askChat, uiMessageOf, VERSIONS } from "./clients.js";
import { read, sse } from "./events.js";
import {
  agUiEvents,
  aiSdkEvents,
  anthropicEvents,
  blocks,
  chatCompletionEvents,
  interleave,
  responsesEvents,
  turns,
} from "./scripts.js";

const check = (...property) =>
  fc.assert(fc.asyncProperty(...property), {
    seed: Number(process.env.CHAT_SEED ?? 23),
    numRuns: Number(process.env.CHAT_RUNS ?? 40),
  });

const [{ ai: newestAi }] = VERSIONS;
const respond = (body) => new Response(body, { headers: { "content-type": "text/event-stream" } });
const callsOf = ({ parts }) => parts.filter(({ type }) => type === "tool-call");
const readyOf = (state) => callsOf(state).flatMap(({ status, input }) => (status === "ready" ? [input] : []));

/** What every reader must agree on, in order: `[kind, text]` and `["call", name, input]`. */
const outlineOf = ({ parts }) =>
  parts.flatMap(({ type, text, name, input, subagent }) => {
    if (subagent) return [];
    return type === "tool-call" ? [["call", name, input]] : text ? [[type, text]] : [];
  });

const uiOutlineOf = (parts) =>
  parts.flatMap(({ type, text, toolCallId, toolName = type.slice("tool-".length), input }) =>
    toolCallId ? [["call", toolName, input]] : text ? [[type, text]] : [],
  );

/** An event at a time and all at once, which gives `toResponse` many states or one. */
const waysOf = (events) => [events, sse(events)];

/** `toRun` is the inputs of the calls that are the caller's. No state, and no client, may be offered any other. */
async function expectAgreement(events, outline, toRun) {
  for (const source of waysOf(events)) {
    const relay = () => toResponse(readChat(source), { resetSteps: true });
    for (const { states, state, error } of [await read(source), await read(relay())]) {
      expect([error, state.unread, outlineOf(state), readyOf(state)]).toEqual([undefined, undefined, outline, toRun]);
      expect(states.filter(({ done }) => !done).flatMap(readyOf)).toEqual([]);
    }
    const client = await askChat(newestAi, relay());
    expect([client.error, uiOutlineOf(client.parts), client.toRun]).toEqual([undefined, outline, toRun]);
  }
}

describe.each(VERSIONS)("readUIMessageStream of ai $version", ({ version, ai }) => {
  const settled = ["done", "provider", "error", ...(version > 6 ? ["approved", "denied", "invalid"] : [])];
  const step = (fates) =>
    fc.record({
      list: blocks(fates, ["text", "reasoning", "data"]),
      discarded: version > 6 ? fc.option(blocks([...settled, "ready"]), { freq: 2 }) : fc.constant(null),
      turns,
    });

  function eventsOf(steps) {
    const ofStep = ({ list, discarded, turns }, number) => {
      // A step that is run again uses its ids again.
      const attempt = (blocks) =>
        interleave(
          blocks.map((block, at) => aiSdkEvents(block, `${number}-${at}`)),
          turns,
        );
      const first = discarded ? [...attempt(discarded).slice(0, turns.length + 1), { type: "reset-step" }] : [];
      return [{ type: "start-step" }, ...first, ...attempt(list), { type: "finish-step" }];
    };
    return [{ type: "start" }, ...steps.flatMap(ofStep), { type: "finish", finishReason: "stop" }];
  }

  /** What the next request's model is told. It shows the steps, the results and the approvals. */
  async function promptOf(parts) {
    const messages = await ai.validateUIMessages({ messages: [{ id: "m", role: "assistant", parts }] });
    const prompt = await ai.convertToModelMessages(messages);
    // The text of arguments that were refused stands for their value.
    const plain = (key, value) => {
      if (key === "input" && typeof value === "string") return JSON.parse(value || "{}");
      return key === "providerExecuted" ? value || undefined : value;
    };
    return JSON.parse(JSON.stringify(prompt, plain));
  }

  const dataOf = (parts) => parts.filter(({ type }) => type === "data-note").map(({ id, data }) => [id, data]);
  const dynamicOf = (parts) => parts.filter(({ type }) => type === "dynamic-tool").map(({ toolCallId }) => toolCallId);
  const factsOf = async (parts) => [await promptOf(parts), dataOf(parts), dynamicOf(parts)];

  test("agrees with the state, with toMessages and with what toResponse sends", () =>
    check(fc.array(step(settled), { maxLength: 2 }), step([...settled, "ready", "asked"]), async (earlier, last) => {
      const events = eventsOf([...earlier, last]);
      const { parts } = await uiMessageOf(ai, events);
      const toRun = parts.filter(({ state }) => state === "input-available").map(({ input }) => input);
      for (const source of waysOf(events)) {
        const { states, state } = await read(source, { provider: "ai-sdk" });
        expect([outlineOf(state), readyOf(state)]).toEqual([uiOutlineOf(parts), toRun]);
        expect(states.filter(({ done }) => !done).flatMap(readyOf)).toEqual([]);
        expect(await factsOf(toMessages(state)[0].parts)).toEqual(await factsOf(parts));
        const client = await askChat(ai, toResponse(readChat(source)));
        expect([client.error, client.toRun]).toEqual([undefined, toRun]);
        expect(await factsOf(client.all)).toEqual(await factsOf(parts));
        const relayed = (await read(toResponse(readChat(source)))).state;
        const statusesOf = (now) => callsOf(now).map(({ status, providerExecuted }) => [status, providerExecuted]);
        expect(statusesOf(relayed)).toEqual(statusesOf(state));
      }
    }));
});

test("@ag-ui/client agrees on the calls that are left to the caller, a subagent's too", () => {
  const list = blocks(["ready", "done"]);
  return check(list, list, async (parents, helpers) => {
    const ids = { threadId: "t", runId: "r" };
    const events = [
      { type: "RUN_STARTED", ...ids },
      { type: "SUBAGENT_STARTED", subagentRunId: "helper", name: "Helper" },
      ...helpers.flatMap((block, at) => agUiEvents(block, `helper-${at}`, "helper", false)),
      { type: "SUBAGENT_FINISHED", subagentRunId: "helper" },
      ...parents.flatMap((block, at) => agUiEvents(block, `main-${at}`, undefined, false)),
      { type: "RUN_FINISHED", ...ids },
    ];
    const pending = [];
    const agent = new HttpAgent({ url: "http://127.0.0.1/", fetch: async () => respond(sse(events)) });
    await agent.runAgent(
      {},
      { onRunFinishedEvent: ({ pendingToolCallIds }) => void pending.push(...pendingToolCallIds) },
    );
    for (const source of waysOf(events).flatMap((way) => [way, toResponse(readChat(way))])) {
      const ready = callsOf((await read(source)).state).filter(({ status }) => status === "ready");
      expect(ready.map(({ id }) => id).sort()).toEqual(pending.toSorted());
    }
  });
});

test("@ag-ui/client agrees, with a subagent at work between the parent's events", () => {
  return check(
    blocks(["ready", "done"]),
    blocks(["done"]),
    turns,
    fc.boolean(),
    async (parents, helpers, choices, asChunks) => {
      const lane = (own, agent) =>
        own.map((block, at) => agUiEvents(block, `${agent ?? "main"}-${at}`, agent, asChunks));
      const helper = [
        { type: "SUBAGENT_STARTED", subagentRunId: "helper", name: "Helper" },
        ...lane(helpers, "helper").flat(),
        { type: "SUBAGENT_FINISHED", subagentRunId: "helper" },
      ];
      // Messages in full may overlap. Those in chunks have one cursor for each agent.
      const lanes = asChunks ? [lane(parents).flat()] : lane(parents);
      const ids = { threadId: "t", runId: "r" };
      const events = [
        { type: "RUN_STARTED", ...ids },
        ...interleave([...lanes, helper], choices),
        { type: "RUN_FINISHED", ...ids },
      ];
      const agent = new HttpAgent({ url: "http://127.0.0.1/", fetch: async () => respond(sse(events)) });
      const { newMessages } = await agent.runAgent();
      const outline = (messages) =>
        messages.flatMap(({ role, content, toolCalls = [] }) => [
          ...(content && role !== "tool" ? [[role === "assistant" ? "text" : role, content]] : []),
          ...toolCalls.map(({ function: call }) => ["call", call.name, JSON.parse(call.arguments)]),
        ]);
      const own = newMessages.filter(({ subagentRunId }) => !subagentRunId);
      const isOpen = ({ id }) => !own.some(({ toolCallId }) => toolCallId === id);
      const toRun = own.flatMap(({ toolCalls = [] }) => toolCalls.filter(isOpen));
      await expectAgreement(
        events,
        outline(own),
        toRun.map(({ function: call }) => JSON.parse(call.arguments)),
      );
      const { parts } = (await read(events)).state;
      const helped = parts.filter(({ subagent }) => subagent).map(({ subagent: _, ...part }) => part);
      expect(outlineOf({ parts: helped })).toEqual(outline(newMessages.filter(({ subagentRunId }) => subagentRunId)));
    },
  );
});

function clientOptions(events) {
  const body = events.map((event) => (event.type ? `event: ${event.type}\n` : "") + sse([event])).join("");
  return { apiKey: "unused", baseURL: "http://127.0.0.1", maxRetries: 0, fetch: async () => respond(body) };
}

const inputsOf = (outline) => outline.flatMap(([kind, , input]) => (kind === "call" ? [input] : []));

test("Anthropic's accumulator agrees, but for the calls of a model that declined", () =>
  check(blocks(["ready", "ready", "provider", "declined"]), async (list) => {
    const events = anthropicEvents(list);
    const request = { model: "m", max_tokens: 1, messages: [] };
    const { content } = await new Anthropic(clientOptions(events)).beta.messages.stream(request).finalMessage();
    const fallbackAt = content.findLastIndex(({ type }) => type === "fallback");
    const standing = content.filter(({ type }, at) => at > fallbackAt || type !== "tool_use");
    const outline = standing.flatMap(({ type, text, thinking, name, input }) => {
      if (name) return [["call", name, input]];
      return text || thinking ? [[type === "text" ? type : "reasoning", text ?? thinking]] : [];
    });
    const toRun = standing.filter(({ type }) => type === "tool_use").map(({ input }) => input);
    await expectAgreement(events, outline, toRun);
  }));

test("OpenAI's accumulator of Chat Completions agrees", () =>
  check(blocks(["ready"], ["text"]), turns, async (list, choices) => {
    const events = chatCompletionEvents(list, choices);
    const stream = new OpenAI(clientOptions(events)).chat.completions.stream({ model: "m", messages: [] });
    const { content, tool_calls = [] } = await stream.finalMessage();
    const calls = tool_calls.map(({ function: call }) => ["call", call.name, JSON.parse(call.arguments)]);
    await expectAgreement(events, [...(content ? [["text", content]] : []), ...calls], inputsOf(calls));
  }));

test("OpenAI's accumulator of Responses agrees", () =>
  check(blocks(["ready"]), async (list) => {
    const events = responsesEvents(list);
    const stream = new OpenAI(clientOptions(events)).responses.stream({ model: "m", input: "" });
    const outline = (await stream.finalResponse()).output.map((item) => {
      if (item.name) return ["call", item.name, item.input ?? JSON.parse(item.arguments)];
      return item.summary ? ["reasoning", item.summary[0].text] : ["text", item.content[0].text];
    });
    await expectAgreement(events, outline, inputsOf(outline));
  }));
