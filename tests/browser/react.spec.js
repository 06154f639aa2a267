// The stand-alone React example of docs/chat.md, rendered by React against a server that sends one event at a time.

import { expect, test } from "@playwright/test";
import { convertToModelMessages, jsonSchema, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { testConversation } from "../support/chat-ui.js";
import { expectStatus, press } from "../support/demo.js";
import { assistant, callDelta, modelServer, user } from "../support/model-server.js";
import { servePage } from "../support/page.js";

// Every render of a tool call's row stringifies its input, so a spy counts renders without touching the recipe.
const SOURCE = `
  import { createElement, StrictMode } from "react";
  import { createRoot } from "react-dom/client";
  import { Chat } from "../docs/examples/react-chat.tsx";

  const { stringify } = JSON;
  window.renders = {};
  JSON.stringify = (value, ...rest) => {
    if (value?.row) renders[value.row] = (renders[value.row] ?? 0) + 1;
    return stringify(value, ...rest);
  };
  window.sums = 0;
  const tools = {
    add({ a, b }) { sums++; return a + b; },
    fail() { throw new Error("No luck"); },
    slow: () => new Promise((resolve) => { window.finishSlow = resolve; }),
  };
  window.root = createRoot(document.body.appendChild(document.createElement("main")));
  root.render(createElement(StrictMode, {}, createElement(Chat, { url: "/chat", tools })));
`;

let server;
let model;

async function say(page, message) {
  await page.getByLabel("Message").fill(message);
  await press(page, "Send");
  return model.next();
}

const toolOutputs = ({ body }) => body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);

test.beforeEach(async ({ page }) => {
  model = modelServer();
  server = await servePage(SOURCE, model.handle);
  await page.goto(server.url);
});

test.afterEach(async ({ page }) => {
  await server.close();
  expect(await page.pageErrors()).toEqual([]);
});

testConversation(say, () => model);

test("a finished row does not render again while the next one grows", async ({ page }) => {
  const first = await say(page, "Hi");
  const rows = page.locator("pre");
  const renders = () => page.evaluate(() => window.renders);
  first.send({ content: "<b>Two calls</b>" });
  first.send(callDelta(0, "run", '{"row":"first"}'));
  first.send(callDelta(1, "run", '{"row":"second","text":"'));
  await expect(rows).toHaveText(['run {"row":"first"}', 'run {"row":"second","text":""}']);
  const before = await renders();
  expect(before.first).toBeGreaterThan(0);

  for (let length = 1; length <= 5; length++) {
    first.send({ tool_calls: [{ index: 1, function: { arguments: "x" } }] });
    await expect(rows.last()).toContainText(`"${"x".repeat(length)}"`);
  }
  // Strict mode renders twice.
  expect(await renders()).toEqual({ first: before.first, second: before.second + 2 * 5 });
  await expect(page.locator("p")).toHaveText("<b>Two calls</b>");
});

test("the next request holds the history, until a new conversation starts", async ({ page }) => {
  const first = await say(page, "Hi");
  await expectStatus(page, "waiting");
  first.answer("Hello");
  await expectStatus(page, "done");
  const second = await say(page, "More");
  expect(second.body.messages).toEqual([user("Hi"), assistant("Hello"), user("More")]);
  await press(page, "New conversation");
  await expect.poll(() => second.isClosed).toBe(true);
  expect((await say(page, "Anew")).body.messages).toEqual([user("Anew")]);
});

test("each call runs once, and its result or failure goes to the model", async ({ page }) => {
  const first = await say(page, "Hi");
  first.send(callDelta(0, "add", '{"a":2,"b":3}'));
  first.send(callDelta(1, "fail", "{}"));
  first.send(callDelta(2, "constructor", "{}"));
  first.send(callDelta(3, "add", '{"a":'), "tool_calls");
  const second = await model.next();
  expect(second.body.messages[1].tool_calls.map(({ id }) => id)).toEqual(["call_0", "call_1", "call_2"]);
  expect(toolOutputs(second)).toEqual([
    "5",
    expect.stringContaining("No luck"),
    expect.stringContaining("no tool named constructor"),
  ]);
  second.answer("Five");
  await expectStatus(page, "done");
  expect(await page.evaluate(() => window.sums)).toBe(1);
  expect((await say(page, "Thanks")).body.messages).toEqual([
    ...second.body.messages,
    assistant("Five"),
    user("Thanks"),
  ]);
});

test("a model that never stops calling tools is stopped", async ({ page }) => {
  const first = await say(page, "Hi");
  for (let round = 0; round < 5; round++) {
    (round === 0 ? first : await model.next()).send(callDelta(0, "add", '{"a":1,"b":1}'), "tool_calls");
  }
  await expect(page.getByRole("alert")).toContainText("after 5 rounds");
});

test("stopping during a tool runs no later one, and leaves a history that vendors accept", async ({ page }) => {
  const first = await say(page, "Hi");
  first.send(callDelta(0, "slow", "{}"));
  first.send(callDelta(1, "add", '{"a":1,"b":1}'), "tool_calls");
  await expectStatus(page, "running tools");
  await press(page, "Stop");
  await expectStatus(page, "stopped");
  await page.evaluate(() => window.finishSlow());
  const second = await say(page, "Never mind");
  expect(toolOutputs(second)).toEqual(Array(2).fill(expect.stringContaining("interrupted")));
  expect(second.body.messages.at(-1)).toEqual(user("Never mind"));
  expect(await page.evaluate(() => window.sums)).toBe(0);
});

test("a message sent during an answer stops it, and keeps what it said", async ({ page }) => {
  const first = await say(page, "Hi");
  first.send({ content: "Half" });
  await expect(page.locator("p")).toHaveText("Half");
  expect((await say(page, "Wait")).body.messages).toEqual([user("Hi"), assistant("Half"), user("Wait")]);
  await expect(page.getByRole("status")).toHaveText(["stopped", "waiting"]);
  await expect.poll(() => first.isClosed).toBe(true);
});

test("a reply that stops early keeps its text and shows the error, until a retry succeeds", async ({ page }) => {
  const first = await say(page, "Hi");
  first.send({ content: "Half" });
  first.response.end();
  await expect(page.locator("p")).toHaveText(["Half", /ended before the answer did/]);
  await press(page, "Retry");
  const second = await model.next();
  expect(second.body.messages).toEqual([user("Hi")]);
  await expect(page.locator("p").first()).toHaveText("Half");
  second.answer("Whole");
  await expect(page.locator("p")).toHaveText(["Whole"]);
});

test("stopping after a whole call does not run it, and leaves a history that vendors accept", async ({ page }) => {
  const first = await say(page, "Hi");
  first.send(callDelta(0, "add", '{"a":1,"b":1}'));
  first.send(callDelta(1, "add", '{"a":'));
  await expect(page.locator("figcaption")).toHaveText(["streaming", "streaming"]);
  await press(page, "Stop");
  const second = await say(page, "Never mind");
  expect(second.body.messages[1].tool_calls).toMatchObject([{ id: "call_0" }]);
  expect(toolOutputs(second)).toEqual([expect.stringContaining("interrupted")]);
  expect(await page.evaluate(() => window.sums)).toBe(0);
});

test("a turn whose tool gave too much to send does not go with the next", async ({ page }) => {
  (await say(page, "Hi")).send(callDelta(0, "add", '{"a":1,"b":1}'), "tool_calls");
  (await model.next()).response.writeHead(413).end();
  await expectStatus(page, "failed");
  expect((await say(page, "Short")).body.messages).toEqual([user("Short")]);
});

test.describe("an `ai` backend", () => {
  const START = { type: "start-step" };
  const FINISH = { type: "finish" };
  const add = (toolCallId) => ({ type: "tool-input-available", toolCallId, toolName: "add", input: { a: 1, b: 2 } });
  const asking = (id) => [add(id), { type: "tool-approval-request", toolCallId: id, approvalId: `ask-${id}` }];
  const saying = (delta) =>
    ["start", "delta", "end"].map((stage) => ({ type: `text-${stage}`, id: "t", ...(stage === "delta" && { delta }) }));
  const callsIn = ({ body }) => body.messages.flatMap(({ parts = [] }) => parts.filter((part) => part.toolCallId));
  const sums = (page) => page.evaluate(() => window.sums);

  test("has only its ready call run: not one that it took back, runs itself or has answered", async ({ page }) => {
    const own = { ...add("own"), providerExecuted: true };
    const answered = [add("answered"), { type: "tool-output-available", toolCallId: "answered", output: 7 }];
    (await say(page, "Hi")).emit(START, add("gone"), { type: "reset-step" }, own, ...answered, add("k"), FINISH).end();
    expect(callsIn(await model.next())).toMatchObject([
      { toolCallId: "own", state: "input-available" },
      { toolCallId: "answered", output: 7 },
      { toolCallId: "k", output: 3 },
    ]);
    expect(await sums(page)).toBe(1);
  });

  test("gets the user's word on each call that needs approval, and its reply goes on from there", async ({ page }) => {
    (await say(page, "Hi")).emit(START, add("free"), ...asking("yes"), ...asking("no"), FINISH).end();
    await expectStatus(page, "needs approval");
    await press(page, "Allow");
    await expect(page.locator("figcaption")).toHaveText(["done", "approved", "needs-approval"]);
    // The second click of a double click is no answer to the next question.
    await page.getByRole("button", { name: "Allow" }).dispatchEvent("click", { detail: 2 });
    expect(model.waiting).toEqual([]);
    await press(page, "Deny");
    const second = await model.next();
    expect(callsIn(second)).toMatchObject([
      { toolCallId: "free", output: 3 },
      { state: "approval-responded", approval: { id: "ask-yes", approved: true } },
      { state: "approval-responded", approval: { id: "ask-no", approved: false } },
    ]);
    const outputs = [
      { type: "tool-output-available", toolCallId: "yes", output: 9 },
      { type: "tool-output-denied", toolCallId: "no" },
    ];
    second.emit(...outputs, START, ...saying("Nine"), FINISH).end();
    await expectStatus(page, "done");
    await expect(page.locator("figcaption")).toHaveText(["done", "done", "denied"]);
    expect(callsIn(await say(page, "Thanks"))).toMatchObject([
      { output: 3 },
      { output: 9 },
      { state: "output-denied" },
    ]);
    expect(await sums(page)).toBe(1);
  });

  test("that is the real `streamText` runs a call only once it is allowed", async ({ page }) => {
    const finish = (unified) => ({
      type: "finish",
      finishReason: { unified },
      usage: { inputTokens: {}, outputTokens: {} },
    });
    const calling = (toolCallId) => [
      { type: "tool-call", toolCallId, toolName: "erase", input: "{}" },
      finish("tool-calls"),
    ];
    const steps = [calling("a"), calling("b"), [...saying("Erased one."), finish("stop")]];
    const erased = [];
    const execute = (_, { toolCallId }) => erased.push(toolCallId);
    const backend = {
      model: new MockLanguageModelV3({ doStream: async () => ({ stream: ReadableStream.from(steps.shift()) }) }),
      tools: { erase: tool({ inputSchema: jsonSchema({}), needsApproval: true, execute }) },
    };
    async function respond({ body, response }) {
      const history = body.messages.map((message) => ({
        parts: [{ type: "text", text: message.content }],
        ...message,
      }));
      const messages = await convertToModelMessages(history);
      streamText({ ...backend, messages }).pipeUIMessageStreamToResponse(response);
    }

    await respond(await say(page, "Erase two"));
    for (const button of ["Deny", "Allow"]) {
      await expectStatus(page, "needs approval");
      expect(erased).toEqual([]);
      await press(page, button);
      await respond(await model.next());
    }
    await expectStatus(page, "done");
    await expect(page.locator("figcaption")).toHaveText(["denied", "done"]);
    expect(erased).toEqual(["b"]);
  });

  test("is told no if the user writes on instead of answering", async ({ page }) => {
    (await say(page, "Hi")).emit(START, ...asking("k"), FINISH).end();
    await expectStatus(page, "needs approval");
    expect(callsIn(await say(page, "Wait"))).toMatchObject([{ approval: { approved: false } }]);
    await expect(page.getByRole("button", { name: "Allow" })).toHaveCount(0);
    expect(await sums(page)).toBe(0);
  });
});

test("unmounting closes the connection", async ({ page }) => {
  const first = await say(page, "Hi");
  first.send({ content: "Half" });
  await expect(page.locator("p")).toHaveText("Half");
  await page.evaluate(() => window.root.unmount());
  await expect.poll(() => first.isClosed).toBe(true);
});
