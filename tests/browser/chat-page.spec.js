// The chat page's scripts, and the page as it plays them.

import { expect, test } from "@playwright/test";
import { readChat } from "json-sluice/chat";
import { FORMATS } from "../../www/api/chat/formats.ts";
import { PLAYERS } from "../../www/api/chat/play.ts";
import { AFTER_DENIAL, AFTER_TOOL, ERROR_MESSAGE, NO_APPROVALS, SCRIPTS } from "../../www/api/chat/scripts.ts";
import { expectStatus, press, useSite } from "../support/demo.js";

const site = useSite();
const TRIP = "Plan a day in Seoul";
const ASK = "Ask me first";
const HTML = "Write HTML in Korean";

async function readAll(response, options) {
  let state;
  try {
    for await (state of readChat(response, options));
    return { state };
  } catch (failure) {
    return { state, failure };
  }
}

for (const [format, { hasWholeCalls, hasApprovals, canSend = () => true, provider }] of Object.entries(FORMATS)) {
  test(`every script in the ${format} format reads back as itself`, async () => {
    for (const script of [...SCRIPTS.values(), AFTER_TOOL].filter(canSend)) {
      if (script.approval && !hasApprovals) continue;
      const { state, failure } = await readAll(PLAYERS[format](script, 0), { provider, json: script.isJson });
      const ofType = (type) => state.parts.filter((part) => part.type === type);
      expect(state.text).toBe(script.text);
      if (!provider) expect(state.provider).toBe(format);
      expect(state.object).toEqual(script.isJson && JSON.parse(script.text));
      expect(ofType("reasoning")[0]?.text).toBe(script.reasoning);
      if (script.ending === "error")
        expect(failure).toMatchObject({ code: "provider", message: expect.stringContaining(ERROR_MESSAGE) });
      else expect(failure).toBeUndefined();
      if (script.ending === "limit") {
        expect(ofType("tool-call")).toMatchObject(hasWholeCalls ? [] : [{ complete: false }]);
        expect(state.outcome).toBe(format === "codex" ? "other" : "length");
      } else if (script.approval) {
        const input = JSON.parse(script.toolArguments);
        expect(ofType("tool-call")).toMatchObject([
          { status: "needs-approval", input, approval: { reason: script.approval } },
        ]);
      } else if (script.toolArguments)
        expect(ofType("tool-call")).toMatchObject([{ complete: true, input: JSON.parse(script.toolArguments) }]);
    }
  });
}

test("the server plays the script that a prompt names in every format", async () => {
  const play = async ([format, { provider }]) => {
    const response = fetch(`${site.url}api/chat/${format}`, { method: "POST", body: HTML });
    expect((await readAll(response, { provider })).state).toMatchObject({ text: SCRIPTS.get(HTML).text, done: true });
  };
  await Promise.all(Object.entries(FORMATS).map(play));
});

test.describe("the page", () => {
  test.beforeEach(({ page }) => page.goto(`${site.url}chat.html`));

  test("says that it is scripted, and shows markup as text in every format", async ({ page }) => {
    test.slow();
    await expect(page.getByText("No model is running")).toBeVisible();
    for (const [format, { name }] of Object.entries(FORMATS)) {
      await page.getByLabel("Provider").selectOption(format);
      await press(page, HTML);
      await expect(page.getByRole("article").last()).toContainText(name);
      await expectStatus(page, "done");
      await expect(page.getByRole("article").last()).toContainText(SCRIPTS.get(HTML).text);
    }
    await expect(page.locator("article :is(h1, img)")).toHaveCount(0);
  });

  test("shows a tool call beside the raw bytes, runs it, and gets the next answer", async ({ page }) => {
    await press(page, TRIP);
    const card = page.getByRole("figure");
    await expectStatus(page, "done");
    await expect(card).toContainText(/done.*Rent a bike for the sunset 🚲/);
    await expect(page.getByRole("article")).toContainText(`Tool result"The plan is saved."${AFTER_TOOL.text}`);
    await expect(page.getByRole("region", { name: "Raw bytes" })).toContainText("data: [DONE]");
    const reasoning = page.getByText(SCRIPTS.get(TRIP).reasoning);
    await expect(reasoning).toBeHidden();
    await page.getByText("Reasoning", { exact: true }).click();
    await expect(reasoning).toBeVisible();
  });

  test("does not run a call that the agent ran itself", async ({ page }) => {
    await page.getByLabel("Provider").selectOption("codex-exec");
    await press(page, TRIP);
    await expectStatus(page, "done");
    await expect(page.getByText("Tool result")).toHaveCount(1);
  });

  for (const format of ["ai-sdk", "ag-ui"]) {
    test(`asks before a call that needs approval, in the ${format} format`, async ({ page }) => {
      await page.getByLabel("Provider").selectOption(format);
      for (const [button, badge, script, results] of [
        ["Deny", "denied", AFTER_DENIAL, 0],
        ["Allow", "done", AFTER_TOOL, 1],
      ]) {
        await press(page, ASK);
        await expectStatus(page, "needs approval");
        await expect(page.getByRole("group", { name: "Allow plan_trip?" })).toContainText(SCRIPTS.get(ASK).approval);
        await expect(page.getByText("Tool result")).toHaveCount(0);
        await press(page, button);
        await expectStatus(page, "done");
        const turn = page.getByRole("article").last();
        await expect(turn).toContainText(script.text);
        await expect(turn.getByRole("figure").locator(".badge")).toHaveText(badge);
        await expect(page.getByText("Tool result")).toHaveCount(results);
      }
    });
  }

  test("says which providers can ask for approval", async ({ page }) => {
    await press(page, ASK);
    await expect(page.getByRole("article")).toContainText(NO_APPROVALS.text);
  });

  test("shows structured output as fields", async ({ page }) => {
    await press(page, "Answer as JSON");
    await expectStatus(page, "done");
    await expect(page.getByRole("figure", { name: "Structured output" })).toContainText(/complete.*budget85000/);
  });

  test("warns of an answer and of arguments that a token limit cut off", async ({ page }) => {
    await press(page, "Run out of tokens");
    await expectStatus(page, "cut off at the token limit");
    await expect(page.getByRole("status")).toHaveClass("badge warn");
    await expect(page.getByRole("figure")).toContainText("not run");
  });

  test("has its message box in view at 1280×800", async ({ page }) => {
    await page.setViewportSize({ width: 1280, height: 800 });
    await press(page, "Run out of tokens");
    await expectStatus(page, /cut off/);
    for (const provider of ["text", "own-openai"]) {
      await page.getByLabel("Provider").selectOption(provider);
      await page.evaluate(() => scrollTo(0, 0));
      await expect(page.getByLabel("Message")).toBeInViewport({ ratio: 1 });
    }
  });
});
