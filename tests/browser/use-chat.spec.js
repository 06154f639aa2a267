// The `useChat` recipe of docs/chat.md, as the page prints it, with the real hook and an AG-UI backend.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { transformSync } from "esbuild";
import { expectStatus, press } from "../support/demo.js";
import { modelServer } from "../support/model-server.js";
import { servePage } from "../support/page.js";
import { modulesOf } from "../support/type-check.js";

const manual = readFileSync(new URL("../../docs/chat.md", import.meta.url), "utf8");
const recipe = modulesOf("chat.md", manual).find(({ name }) => name.endsWith(".tsx"));

// The page stores the conversation as each message is sent, as a backend would.
const SOURCE = `
  ${transformSync(recipe.code, { loader: "tsx" }).code}
  import { createElement as h } from "react";
  import { createRoot } from "react-dom/client";

  function App() {
    const chat = useAgent("trip", JSON.parse(sessionStorage.messages ?? "[]"));
    if (chat.status === "submitted") sessionStorage.messages = JSON.stringify(chat.messages);
    const button = (name, onClick) => h("button", { onClick }, name);
    const decide = ({ approval }, approved) => () => chat.addToolApprovalResponse({ id: approval.id, approved });
    const describe = (part) => part.text ?? [part.state, JSON.stringify(part.input), part.output].join(" ").trim();
    const parts = chat.messages.flatMap((message) => message.parts).filter((part) => part.type !== "step-start");
    const asking = parts.find((part) => part.state === "approval-requested");
    return h(
      "div",
      { "data-messages": chat.messages.length },
      ...parts.map((part) => h("p", {}, describe(part))),
      asking && button("Allow", decide(asking, true)),
      asking && button("Deny", decide(asking, false)),
      button("Send", () => chat.sendMessage({ text: "Refund me" })),
      h("output", {}, chat.error?.message ?? chat.status),
    );
  }
  createRoot(document.body.appendChild(document.createElement("main"))).render(h(App));
`;

const RUN = { threadId: "trip", runId: "run" };
const STARTED = { type: "RUN_STARTED", ...RUN };
const FINISHED = { type: "RUN_FINISHED", ...RUN };
const text = (delta) => ({ type: "TEXT_MESSAGE_CHUNK", messageId: "m", role: "assistant", delta });
const ASKING = [
  STARTED,
  { type: "TOOL_CALL_START", toolCallId: "k", toolCallName: "refund" },
  { type: "TOOL_CALL_ARGS", toolCallId: "k", delta: '{"usd":500}' },
  { type: "TOOL_CALL_END", toolCallId: "k" },
  { ...FINISHED, outcome: { type: "interrupt", interrupts: [{ id: "ask", reason: "tool_call", toolCallId: "k" }] } },
];
const RESULT = { type: "TOOL_CALL_RESULT", messageId: "r", toolCallId: "k", content: "Paid" };

let server;
let model;

async function nextResume() {
  const request = await model.next();
  expect(request.url).toBe("/chat/trip/stream");
  return request;
}

/** Opens the page, finds nothing to resume, and sends a message. */
async function send(page) {
  await page.goto(server.url);
  const answered = page.waitForResponse(/stream$/);
  (await nextResume()).response.writeHead(204).end();
  await answered;
  await expectStatus(page, "ready");
  await press(page, "Send");
  return model.next();
}

test.beforeEach(async () => {
  model = modelServer();
  server = await servePage(SOURCE, model.handle);
});

test.afterEach(async ({ page }) => {
  await server.close();
  expect(model.waiting).toEqual([]);
  expect(await page.pageErrors()).toEqual([]);
});

for (const [button, approved, events, shown] of [
  ["Allow", true, [RESULT], 'output-available {"usd":500} Paid'],
  ["Deny", false, [], 'approval-responded {"usd":500}'],
]) {
  test(`a call waits for approval, and "${button}" goes to the backend`, async ({ page }) => {
    (await send(page)).emit(...ASKING).end();
    await expect(page.locator("p")).toHaveText(["Refund me", 'approval-requested {"usd":500}']);
    await expectStatus(page, "ready");
    expect(model.waiting).toEqual([]);

    await press(page, button);
    const second = await model.next();
    expect(second.body.messages[1].parts.at(-1)).toMatchObject({
      type: "tool-refund",
      input: { usd: 500 },
      approval: { id: "ask", approved },
    });
    second.emit(STARTED, ...events, text("Noted"), FINISHED).end();
    await expect(page.locator("p")).toHaveText(["Refund me", shown, "Noted"]);
    await expectStatus(page, "ready");
    await expect(page.locator("[data-messages]")).toHaveAttribute("data-messages", "2");
  });
}

test("a reload resumes the answer, and one after its end adds nothing", async ({ page }) => {
  const first = await send(page);
  first.emit(STARTED, text("One, "));
  await expect(page.locator("p")).toHaveText(["Refund me", "One,"]);

  await page.reload();
  const resumed = await nextResume();
  resumed.emit(STARTED, text("One, "), text("two, "));
  await expect(page.locator("p")).toHaveText(["Refund me", "One, two,"]);
  await expectStatus(page, "streaming");
  resumed.emit(text("three."), FINISHED).end();
  await expect(page.locator("p")).toHaveText(["Refund me", "One, two, three."]);
  await expectStatus(page, "ready");

  await page.reload();
  const last = await nextResume();
  // The recipe's `fetch` returns before the headers have come, so the hook is waiting already.
  await expectStatus(page, "submitted");
  last.response.writeHead(204).end();
  await expectStatus(page, "ready");
  await expect(page.locator("[data-messages]")).toHaveAttribute("data-messages", "1");
});

test("a reload after an approval resumes from a replay of both runs, and does not ask again", async ({ page }) => {
  (await send(page)).emit(...ASKING).end();
  await press(page, "Allow");
  await model.next();
  await page.reload();
  (await nextResume()).emit(...ASKING, STARTED, RESULT, text("Noted"), FINISHED).end();
  await expect(page.locator("p")).toHaveText(["Refund me", 'output-available {"usd":500} Paid', "Noted"]);
  await expectStatus(page, "ready");
});

test("a backend that is busy is an error that says when to try again", async ({ page }) => {
  (await send(page)).response.writeHead(429, { "retry-after": "7" }).end();
  await expectStatus(page, /busy \(429\).*7 s/);
});
