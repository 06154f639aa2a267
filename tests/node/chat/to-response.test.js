// The client is the transport and the chat class that Vercel's `useChat` is made of, or `readChat` itself.

import { readFileSync } from "node:fs";
import { readChat, toResponse } from "json-sluice/chat";
import { afterEach, describe, expect, test, vi } from "vitest";
import { hasData } from "../../support/data.js";
import { collect, decode, split } from "../../support/streams.js";
import { captures, summarise } from "./captures.js";
import { askChat, eventsOf, openChat, VERSIONS } from "./clients.js";
import { answer, anthropic, callChunk, chunk, read } from "./events.js";

const relay = (source, options) => toResponse(readChat(source), options);
const programLines = (name) =>
  readFileSync(new URL(`./programs/${name}.ndjson`, import.meta.url), "utf8").split(/(?<=\n)/);

/** What the client of each version makes of a response. They must agree. */
async function useChat(response) {
  const body = await response.text();
  const [newest, ...older] = await Promise.all(VERSIONS.map(({ ai }) => askChat(ai, new Response(body))));
  const summaryOf = ({ parts, toRun, error }) => [
    parts.map(({ type, text, state }) => [type, text, state]),
    toRun,
    error,
  ];
  for (const other of older) expect(summaryOf(other)).toEqual(summaryOf(newest));
  return newest;
}

afterEach(() => vi.useRealTimers());

describe.skipIf(!hasData)("recorded streams", () => {
  describe.each(captures.filter(({ failure }) => !failure))("$name", ({ events }) => {
    async function original() {
      const { state } = await read(events);
      return {
        outcome: state.outcome,
        ...summarise({ ...state, parts: state.parts.filter((part) => !part.subagent) }),
      };
    }

    test("comes through to readChat", async () => {
      const { text, reasoning, refusal, calls, results, outcome } = await original();
      const { state, error } = await read(relay(events));
      expect(error).toBeUndefined();
      expect(summarise(state)).toMatchObject({ text, reasoning, refusal, results });
      // A call that had no id is given one.
      expect(summarise(state).calls).toEqual(calls.map((call) => ({ ...call, id: call.id ?? expect.any(String) })));
      expect(state.outcome).toBe(outcome);
    });

    test("comes through to useChat", async () => {
      const { text, reasoning, refusal, calls } = await original();
      const { parts, error } = await useChat(relay(events));
      const standing = parts.filter(({ providerMetadata }) => !providerMetadata?.["json-sluice"]?.withdrawn);
      const textOf = (type) => standing.flatMap((part) => (part.type === type ? part.text : [])).join("");
      const tools = parts.filter(({ type }) => type.startsWith("tool-"));
      expect(error).toBeUndefined();
      expect([textOf("text"), textOf("reasoning")]).toEqual([text + refusal, reasoning]);
      // A call that was cut off has its text in place of an input.
      expect(tools.map(({ type, input }) => [type, typeof input === "string" ? undefined : input])).toEqual(
        calls.map(({ name, input }) => [`tool-${name}`, input]),
      );
      expect(parts.filter(({ state }) => state?.endsWith("streaming"))).toEqual([]);
    });
  });
});

test("it sends only what is new", async () => {
  const pieces = [callChunk('{"a":', { id: "k", name: "run" }), callChunk("[1,"), callChunk("2]}")];
  const thoughts = ["H", "m"].map((reasoning) => chunk({ reasoning }));
  const events = await eventsOf(
    relay([...thoughts, ...answer(["He", "llo"]).slice(0, 2), ...pieces, chunk({}, "stop")]),
  );
  const deltas = events.flatMap((event) => event.delta ?? event.inputTextDelta ?? []);
  expect(deltas).toEqual(["H", "m", "He", "llo", '{"a":', "[1,", "2]}"]);
  expect(events.at(-1)).toEqual({ type: "finish", finishReason: "tool-calls" });
});

test("the response grows in step with the answer", async () => {
  const sizeOf = async (length) => (await relay(answer(split("x".repeat(length), 4))).text()).length;
  expect(await sizeOf(8000)).toBeLessThan(4.1 * (await sizeOf(2000)));
});

test("states that a program has copied are sent too", async () => {
  const states = await collect(readChat(answer(["He", "llo"])));
  async function* copies() {
    yield* structuredClone(states);
  }
  expect((await eventsOf(toResponse(copies()))).flatMap((event) => event.delta ?? [])).toEqual(["He", "llo"]);
});

test("useChat runs a call once, and never one that must not be run", async () => {
  const calling = (reason) => [
    anthropic.start(),
    ...anthropic.call(0, '{"a":1}'),
    anthropic.stop(0),
    ...anthropic.end(reason),
  ];
  expect((await useChat(relay(calling("tool_use")))).toRun).toEqual([{ a: 1 }]);
  expect((await useChat(relay(calling("schema_enforcement_failed")))).toRun).toEqual([]);
  expect((await useChat(relay(programLines("codex-retry")))).toRun).toEqual([]);
});

test.each(VERSIONS)("a tool round in useChat of ai $version stays one message", async ({ ai }) => {
  const withId = (id, events) => relay(events.map((event) => ({ id, ...event })));
  const calling = [callChunk("{}", { id: "k", name: "run" }), chunk({}, "tool_calls")];
  const responses = [withId("first", calling), withId("second", answer(["Low."]))];
  const chat = openChat(ai, () => responses.shift());
  await chat.sendMessage({ text: "Tide?" });
  await chat.addToolOutput({ tool: "run", toolCallId: "k", output: 0 });
  await chat.sendMessage();
  expect(chat.messages.map(({ parts }) => parts.map(({ type }) => type))).toEqual([
    ["text"],
    ["step-start", "tool-run", "step-start", "text"],
  ]);
});

test("a command's output is sent once, not again for each piece", async () => {
  const note = (method, params) => ({ method, params });
  const item = { type: "commandExecution", id: "c", command: "make" };
  const events = await eventsOf(
    relay([
      note("item/started", { item }),
      ...["a", "b"].map((delta) => note("item/commandExecution/outputDelta", { itemId: "c", delta })),
      note("item/completed", { item: { ...item, status: "completed" } }),
      note("turn/completed", { turn: { status: "completed" } }),
    ]),
  );
  expect(events.flatMap((event) => event.output ?? [])).toEqual(["ab"]);
});

test("what is taken back is removed by readChat, and marked for useChat", async () => {
  expect((await read(relay(programLines("claude-retry")))).state.parts).toEqual([
    { type: "text", text: "Second try." },
  ]);
  expect((await read(relay(programLines("claude-retry-call")))).state.parts.map(({ type }) => type)).toEqual([
    "text",
    "text",
  ]);
  expect((await useChat(relay(programLines("claude-retry")))).parts).toMatchObject([
    { text: "Half a sen", providerMetadata: { "json-sluice": { withdrawn: true } } },
    { text: "Second try." },
  ]);
});

test("a conversation that is reset is emptied for readChat, calls and results too", async () => {
  const { state } = await read(relay([...programLines("claude-schema"), ...programLines("claude-clear")]));
  expect(state.parts).toMatchObject([{ type: "text", text: "Second." }]);
});

test("a call is sent once it has its name", async () => {
  const { parts } = await useChat(relay([callChunk('{"a"', { id: "k" }), callChunk(":1}", { name: "run" }), "[DONE]"]));
  expect(parts).toMatchObject([{ type: "tool-run", input: { a: 1 } }]);
});

test("data parts, and text that looks like SSE, stay as they are", async () => {
  const text = "\n\ndata: [DONE]\n\n";
  const provider = (event, chat) => {
    chat.data("sources", event);
    chat.text(text);
    chat.finish();
  };
  const { state } = await read(toResponse(readChat([{ page: 1 }], { provider })));
  expect(state.parts).toEqual([
    { type: "data", name: "sources", value: { page: 1 } },
    { type: "text", text },
  ]);
});

test("a backend's result comes before the answer that follows from it", async () => {
  const provider = (_event, chat) => {
    chat.toolCall("k", "tide");
    chat.toolResult("k", "low");
    chat.text("Low.");
    chat.finish();
  };
  for (const { ai } of VERSIONS) {
    const { all, toRun } = await askChat(ai, toResponse(readChat([{}], { provider })));
    const prompt = await ai.convertToModelMessages([{ role: "assistant", parts: all }]);
    expect([prompt.map(({ role }) => role), toRun]).toEqual([["assistant", "tool", "assistant"], []]);
  }
});

test("calls that have no ids get different ones in each response", async () => {
  const idOf = async () => (await useChat(relay([callChunk("{}", { name: "run" }), "[DONE]"]))).parts[0].toolCallId;
  expect(await idOf()).not.toBe(await idOf());
});

test("a number that JSON cannot carry on spoils only its own part", async () => {
  const provider = (_event, chat) => {
    for (const [id, json] of Object.entries({ a: '{"n":1e400}', b: '{"n":1}', c: "{}" })) {
      chat.toolCall(id, "run");
      chat.toolInput(id, json);
    }
    chat.toolResult("c", Infinity);
    chat.data("size", Infinity);
    chat.finish();
  };
  const onError = vi.fn();
  const { parts, toRun, error } = await useChat(toResponse(readChat([{}], { provider }), { onError }));
  expect(parts.map(({ state }) => state)).toEqual(["output-error", "input-available", "output-error"]);
  expect([toRun, error, onError.mock.calls.length]).toEqual([[{ n: 1 }], undefined, 3]);
});

test("with nothing to resume, no client has a message or an error", async () => {
  const nothing = () => relay(new Response(null, { status: 204 }));
  expect(await read(nothing())).toEqual({ states: [] });
  for (const { ai } of VERSIONS) {
    const chat = openChat(ai, nothing);
    await chat.resumeStream();
    expect([chat.messages, chat.status]).toEqual([[], "ready"]);
  }
});

describe("a failure", () => {
  test("of a vendor that is busy tells the client how long to wait, and no other status is passed on", async () => {
    const refused = (status) => relay(new Response("Key sk-123", { status, headers: { "retry-after": "7" } }));
    expect((await useChat(refused(429))).error.message).toBe("The model is busy (429). Try again in 7 s.");
    const { error } = await read(refused(429));
    expect([error.status, error.headers.get("retry-after")]).toEqual([429, "7"]);
    expect((await read(relay([{ type: "error", error: { type: "overloaded_error" } }]))).error.status).toBe(503);
    expect(await refused(401).text()).not.toMatch(/401|sk-123/);
  });

  const failing = [chunk({ content: "Hi" }), { error: { message: "Key sk-123 is over its quota" } }];

  test("is sent in general words", async () => {
    expect(await relay(failing).text()).not.toContain("sk-123");
    const { state, error } = await read(relay(failing));
    expect([state.text, error.code]).toEqual(["Hi", "provider"]);
    expect((await useChat(relay(failing))).error.message).toBe("The answer failed. Try again.");
  });

  test("is sent in the words of onError", async () => {
    const onError = (error) => `Sorry (${error.code}).`;
    expect((await useChat(relay(failing, { onError }))).error.message).toBe("Sorry (provider).");
    expect((await read(relay(new Response("No", { status: 500 }), { onError }))).error.message).toContain(
      "Sorry (http).",
    );
  });

  test("is sent if the states stop early", async () => {
    async function* firstOnly() {
      yield (await read(answer(["Hi"]))).states[0];
    }
    expect((await read(toResponse(firstOnly()))).error.code).toBe("provider");
  });
});

test("silence is filled with comments, and a client that leaves cancels the source", async () => {
  vi.useFakeTimers();
  const [cancel, onError] = [vi.fn(), vi.fn()];
  const reader = relay(new ReadableStream({ cancel }), { heartbeat: 1000, onError }).body.getReader();
  const first = reader.read();
  await vi.advanceTimersByTimeAsync(1000);
  expect(decode((await first).value)).toBe(":\n\n");
  await reader.cancel();
  expect([cancel.mock.calls.length, onError.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0, 0]);
});

test("a bad argument is a TypeError", () => {
  expect(() => relay([], { heartbeat: 0 })).toThrow('"heartbeat"');
  expect(() => toResponse(new Response(""))).toThrow("readChat");
});

test("an event that the relay could not read is unread at the client too", async () => {
  const events = [anthropic.start(), ...anthropic.text(0, "Hi"), { type: "recall" }, ...anthropic.end("end_turn")];
  expect((await read(relay(events))).state).toMatchObject({ text: "Hi", unread: ["recall"], done: true });
  const { parts, error } = await useChat(relay(events));
  expect([parts.map(({ type }) => type).filter((type) => type !== "step-start"), error]).toEqual([["text"], undefined]);
});
