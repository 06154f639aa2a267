// Checks that the stand-alone React example and the demo's chat page must both pass.

import { expect, test } from "@playwright/test";
import { expectStatus, press } from "./demo.js";
import { assistant, callDelta, user } from "./model-server.js";

/** Answers that end with no error and yet are no good: the words for each, its last delta, and its finish reason. */
const BAD_ENDINGS = [
  ["stopped by a filter", { content: "Half" }, "content_filter"],
  ["refused", { refusal: "I cannot help." }, "stop"],
  ["ended with no answer", { content: "\n" }, "stop"],
  ["ended with reasoning, but no answer", { reasoning_content: "Hmm" }, "stop"],
  ["ended with a broken call", callDelta(0, "add", '{"a":,}'), "tool_calls"],
  ["cut off at the token limit", { content: "Half" }, "length"],
  ["ended for another reason", { content: "Half" }, "something_new"],
];

/** `say(page, message)` sends a message and returns its request. `getModel()` gives the test's model server. */
export function testConversation(say, getModel) {
  test("each bad ending is told, and does not replace a good answer", async ({ page }) => {
    (await say(page, "Hi")).answer("Good");
    await expectStatus(page, "done");
    for (const [words, delta, reason] of BAD_ENDINGS) {
      await press(page, "Retry");
      (await getModel().next()).send(delta, reason);
      await expectStatus(page, words);
      await expect(page.getByText("Good", { exact: true })).toBeVisible();
    }
    expect((await say(page, "More")).body.messages).toEqual([user("Hi"), assistant("Good"), user("More")]);
  });

  test("a spoiled call says why it is not run", async ({ page }) => {
    (await say(page, "Hi")).send(callDelta(0, "add", '{"a":'), "tool_calls");
    await expectStatus(page, "ended with a broken call");
    await expect(page.getByRole("figure")).toContainText(/not run.*The arguments are cut off/i);
  });

  test("an event that is not understood is named", async ({ page }) => {
    (await say(page, "Hi")).emit({ type: "start-step" }, { type: "hologram" }, { type: "finish" }).end();
    await expect(page.getByText(/not understood.*hologram/i)).toBeVisible();
  });

  test("a double click on Stop does not retry", async ({ page }) => {
    const request = await say(page, "Hi");
    request.send({ content: "Half" });
    await page.getByText("Half", { exact: true }).waitFor();
    await page.getByRole("button", { name: "Stop" }).dblclick({ delay: 50 });
    await expect.poll(() => request.isClosed).toBe(true);
    await expect(page.getByRole("status")).toHaveText(["stopped"]);
    expect(getModel().waiting).toEqual([]);
  });

  for (const [how, refuse] of [
    ["as too large", ({ response }) => response.writeHead(413).end()],
    ["by a filter", ({ send }) => send({}, "content_filter")],
  ]) {
    test(`a prompt that was refused ${how} does not go with the next, and the page says so`, async ({ page }) => {
      refuse(await say(page, "A whole book"));
      await expect(page.getByText("will not be sent with later ones")).toBeVisible();
      expect((await say(page, "Short")).body.messages).toEqual([user("Short")]);
    });
  }

  test("the message box grows with lines that wrap, up to a limit, and shrinks once they are sent", async ({
    page,
  }) => {
    const box = page.getByLabel("Message");
    const measure = () => box.evaluate((area) => [area.offsetHeight, area.scrollHeight > area.clientHeight]);
    const [empty] = await measure();
    await box.fill("word ".repeat(50));
    const [grown, isScrolling] = await measure();
    expect(grown).toBeGreaterThan(1.5 * empty);
    expect(isScrolling).toBe(false);
    await box.fill("line\n".repeat(500));
    expect((await measure())[0]).toBeLessThan(page.viewportSize().height / 2);
    await press(page, "Send");
    expect(await measure()).toEqual([empty, false]);
  });

  test("a burst of text is shown over many frames, in whole characters, and only once", async ({ page }) => {
    const burst = "🌊 wave".repeat(100);
    const request = await say(page, "Hi");
    await page.evaluate(() => {
      window.shown = new Set();
      new MutationObserver(() => {
        const text = [...document.querySelectorAll("article p")].find((p) =>
          p.textContent.startsWith("🌊"),
        )?.textContent;
        if (text) window.shown.add(text);
      }).observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    request.answer(burst);
    await page.getByRole("article").getByText(burst).waitFor();
    const shown = await page.evaluate(() => [...window.shown].map((text) => [text.length, text.isWellFormed()]));
    const gains = shown.map(([length], at) => length - (shown[at - 1]?.[0] ?? 0));
    expect(Math.max(...gains)).toBeLessThan(burst.length / 10);
    expect(shown.filter(([, isWhole]) => !isWhole)).toEqual([]);

    await page.evaluate(() => window.shown.clear());
    await press(page, "Retry");
    await getModel().next();
    expect(await page.evaluate(() => [...window.shown])).toEqual([burst]);
  });
}
