import { readFileSync } from "node:fs";
import { readChat } from "json-sluice/chat";
import { describe, expect, test } from "vitest";
import { encode, settle, split } from "../../support/streams.js";

const cases = ["chat", "chat-status"]
  .flatMap((name) =>
    readFileSync(new URL(`../../cases/${name}.ndjson`, import.meta.url), "utf8")
      .trim()
      .split("\n"),
  )
  .map((line) => JSON.parse(line));

const callsOf = ({ parts }) => parts.filter((part) => part.type === "tool-call");
const summaryOf = ({ name, input }) => ({ name, input });
const readyOf = (state) =>
  callsOf(state)
    .filter(({ status }) => status === "ready")
    .map(summaryOf);
const runnableOf = (state) =>
  callsOf(state)
    .filter(({ complete }) => complete)
    .map(summaryOf);

describe.each(cases)("$name", ({ input, options, expected }) => {
  test.each([
    ["whole", (bytes) => [bytes]],
    ["a byte at a time", (bytes) => split(bytes, 1)],
  ])("%s", async (_way, cut) => {
    const { values: states, error } = await settle(readChat(cut(encode(input)), options));
    const { throws, reasoning, runnable, statuses, keeps = [], ...members } = expected;
    const state = states.at(-1) ?? { text: "", parts: [] };
    if (!throws) expect(error).toBeUndefined();
    if (throws) expect(error.message.toLowerCase()).toContain(throws.says);
    if (throws?.code) expect(error.code).toBe(throws.code);
    expect(state).toMatchObject(members);
    const thoughts = state.parts.filter((part) => part.type === "reasoning");
    if (reasoning) expect(thoughts.map((part) => part.text).join("")).toBe(reasoning);
    for (const kept of keeps) expect(JSON.stringify(state)).toContain(kept);
    if (runnable) expect(runnableOf(state)).toEqual(runnable);
    if (statuses) expect(callsOf(state).map(({ status }) => status)).toEqual(statuses);
    // A program may run a call as soon as it is ready, or complete, so no earlier state may offer any other.
    for (const call of states.flatMap(readyOf)) expect(readyOf(state)).toContainEqual(call);
    if (runnable) for (const call of states.flatMap(runnableOf)) expect(runnable).toContainEqual(call);
    const rebuilt = states.reduce((text, now) => (now.delta === null ? now.text : text + now.delta), "");
    expect(rebuilt).toBe(state.text);
  });
});
