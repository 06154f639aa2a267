// The chat page against a visitor's own server.

import { expect, test } from "@playwright/test";
import { testConversation } from "../support/chat-ui.js";
import { expectStatus, press, useSite } from "../support/demo.js";
import { assistant, callDelta, modelServer, user } from "../support/model-server.js";
import { listen } from "../support/page.js";

const site = useSite();
let model;
let mock;

test.beforeEach(async ({ page }) => {
  model = modelServer();
  mock = await listen(model.handle);
  await page.goto(`${site.url}chat.html`);
  await connect(page, "own-openai", "/v1");
});
test.afterEach(async ({ page }) => {
  await mock.close();
  expect(await page.pageErrors()).toEqual([]);
});

async function connect(page, provider, path) {
  await page.getByLabel("Provider").selectOption(provider);
  await page.getByLabel("URL").fill(mock.url + path);
}

async function say(page, message) {
  await page.getByLabel("Message").fill(message);
  await page.keyboard.press("Enter");
  return model.next();
}

const lastTurn = (page) => page.getByRole("article").last();

testConversation(say, () => model);

for (const [provider, path, endpoint] of [
  ["own-openai", "/v1/", "/v1/chat/completions"],
  ["own-openai", "/v1/chat/completions", "/v1/chat/completions"],
  ["own-ollama", "", "/api/chat"],
]) {
  test(`${provider} at "${path}" gets the conversation and the key, which is stored nowhere`, async ({ page }) => {
    await connect(page, provider, path);
    await page.getByLabel("API key").fill("made-up-key");
    (await say(page, "Hi")).answer("Hello");
    await expectStatus(page, "done");
    expect(await say(page, "Again")).toMatchObject({
      url: endpoint,
      key: "Bearer made-up-key",
      body: { stream: true, messages: [user("Hi"), assistant("Hello"), user("Again")] },
    });
    const stored = await page.evaluate(() =>
      JSON.stringify([localStorage, sessionStorage, document.cookie, location.href, history.state]),
    );
    expect(stored).not.toContain("made-up-key");
  });
}

test("one mode's key is not sent to the other mode's server", async ({ page }) => {
  await page.getByLabel("API key").fill("made-up-key");
  await connect(page, "own-ollama", "");
  expect((await say(page, "Hi")).key).toBeUndefined();
  await page.getByLabel("Provider").selectOption("own-openai");
  expect(await say(page, "Hi")).toMatchObject({ url: "/v1/chat/completions", key: "Bearer made-up-key" });
});

test("a changed URL does not get the old key, in a retry or a new message", async ({ page }) => {
  await page.getByLabel("API key").fill("made-up-key");
  const first = await say(page, "Hi");
  expect(first.key).toBe("Bearer made-up-key");
  first.answer("Hello");
  await expectStatus(page, "done");
  await page.getByLabel("URL").fill(`${mock.url}/other`);
  await expect(page.getByLabel("API key")).toHaveValue("");
  await press(page, "Retry");
  expect(await model.next()).toMatchObject({ url: "/other/chat/completions", key: undefined });
  expect((await say(page, "Again")).key).toBeUndefined();
});

test("the conversation scrolls after text that is still being shown when the answer ends", async ({ page }) => {
  (await say(page, "Hi")).answer(`${"line\n".repeat(80)}The end`);
  await page.getByRole("article").getByText("The end").waitFor();
  await expect(page.getByRole("status")).toBeInViewport();
});

test("a refusal, and a URL with no scheme or with a password, each say what is wrong", async ({ page }) => {
  (await say(page, "Hi")).response.writeHead(401).end('{"error":"Bring a key"}');
  await expect(lastTurn(page)).toContainText(/401.*Bring a key/);
  for (const [start, message] of [
    ["", "starting with http://"],
    ["http://me:hunter2@", "Take the password out"],
  ]) {
    await page.getByLabel("URL").fill(mock.url.replace("http://", start));
    await press(page, "Retry");
    await expect(lastTurn(page)).toContainText(message);
  }
  await expect(lastTurn(page)).not.toContainText("hunter2");
});

test.describe("the history", () => {
  test("keeps a turn that was answered only by a tool call, with its result", async ({ page }) => {
    await page.getByLabel("Ask for").selectOption("tool");
    const first = await say(page, "Plan");
    expect(first.body.tools).toMatchObject([{ function: { name: "plan_trip" } }]);
    first.send(callDelta(0, "plan_trip", '{"city":"Oban"}'), "tool_calls");
    await model.next();
    await press(page, "Stop");
    expect((await say(page, "And?")).body.messages).toMatchObject([
      user("Plan"),
      { role: "assistant", tool_calls: [{ id: "call_0", function: { arguments: '{"city":"Oban"}' } }] },
      { role: "tool", tool_call_id: "call_0", content: "The plan is saved." },
      user("And?"),
    ]);
  });

  test("keeps the message of a turn that was stopped while reasoning", async ({ page }) => {
    (await say(page, "My name is Kim.")).send({ reasoning_content: "Hmm" });
    await page.getByText("Reasoning", { exact: true }).waitFor();
    await press(page, "Stop");
    expect((await say(page, "Who am I?")).body.messages).toEqual([user("My name is Kim.\n\nWho am I?")]);
  });

  test("leaves out scripted answers, and says so", async ({ page }) => {
    await page.getByLabel("Provider").selectOption("openai-chat");
    await press(page, "Write HTML in Korean");
    await expectStatus(page, "done");
    await page.getByLabel("Provider").selectOption("own-openai");
    await expect(page.getByText("Not sent to this server: 1 turn")).toBeVisible();
    expect((await say(page, "Hi")).body.messages).toEqual([user("Hi")]);
  });

  test("is emptied by New conversation", async ({ page }) => {
    (await say(page, "Hi")).answer("Hello");
    await expectStatus(page, "done");
    await press(page, "New conversation");
    await expect(page.getByRole("article")).toHaveCount(0);
    await expect(page.getByText("0 chunks")).toBeVisible();
    expect((await say(page, "Anew")).body.messages).toEqual([user("Anew")]);
  });
});

test("a server that goes quiet reads waiting, before its headers and after some text", async ({ page }) => {
  const request = await say(page, "Hi");
  await expectStatus(page, "waiting");
  request.send({ content: "Hello" });
  await expect(lastTurn(page)).toContainText(/Hellowaiting no byte for \d+ s/);
});

for (const [moment, begin] of [
  ["before its headers", () => {}],
  ["after its headers", ({ response }) => response.flushHeaders()],
]) {
  test(`a server that hangs ${moment} times out, and its connection is closed`, async ({ page }) => {
    await page.getByLabel("idleTimeout").fill("5");
    const request = await say(page, "Hi");
    begin(request);
    await expectStatus(page, "failed");
    await expect(lastTurn(page).locator("strong")).toHaveText("timeout");
    await expect.poll(() => request.isClosed).toBe(true);
  });
}

for (const [button, text, outcome] of [
  ["Stop", "Hello", /Hellostopped/],
  ["Stop", "", /Histopped/],
  ["Cut the connection", "Hello", /Hellotruncated.*failed/],
  ["Cut the connection", "", /network.*cut before the headers.*failed/],
]) {
  test(`"${button}" ${text ? "after some text" : "before the headers"} closes the connection`, async ({ page }) => {
    const request = await say(page, "Hi");
    if (text) request.send({ content: text });
    await expect(lastTurn(page)).toContainText(text);
    await press(page, button);
    await expect(lastTurn(page)).toContainText(outcome);
    await expect.poll(() => request.isClosed).toBe(true);
  });
}

test("a good answer stands until a retry succeeds", async ({ page }) => {
  (await say(page, "Hi")).answer("Good");
  await expectStatus(page, "done");
  await press(page, "Retry");
  const retry = await model.next();
  await expect(lastTurn(page)).toContainText("Good");
  retry.response.writeHead(503).end();
  await expectStatus(page, "failed");
  await expect(lastTurn(page)).toContainText(/Good.*The answer above stands\..*503/);

  await press(page, "Retry");
  (await model.next()).answer("");
  await expectStatus(page, "ended with no answer");

  const next = await say(page, "More");
  expect(next.body.messages).toEqual([user("Hi"), assistant("Good"), user("More")]);
  next.answer("Fine");
  await expectStatus(page, "done");
  await press(page, "Retry");
  (await model.next()).answer("Better");
  await expect(lastTurn(page)).toHaveText(/^MoreBetterdone/);
});

test("a message keeps its line breaks", async ({ page }) => {
  await page.getByLabel("Message").fill("one\n  two");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("three");
  await page.keyboard.press("Enter");
  expect((await model.next()).body.messages).toEqual([user("one\n  two\nthree")]);
  expect(await page.locator(".prompt").innerText()).toBe("one\n  two\nthree");
});

test("a tool call fills in as it arrives", async ({ page }) => {
  (await say(page, "Plan")).send(callDelta(0, "plan_trip", '{"budget":5,"city":"Ob'));
  await expect(page.getByRole("figure")).toHaveText("plan_trip()arrivingbudget5cityOb");
});

test("structured output is asked for in each server's own way, and fills in as it arrives", async ({ page }) => {
  await page.getByLabel("Ask for").selectOption("json");
  const request = await say(page, "Plan");
  expect(request.body.response_format.json_schema.schema.required).toEqual(["city", "stops"]);
  request.send({ content: '{"city":"Ob' });
  await expect(page.getByRole("figure")).toHaveText("objectarrivingcityOb");
  request.send({}, "length");
  await expect(lastTurn(page)).toContainText(/incomplete.*truncated/);

  await connect(page, "own-ollama", "");
  await page.getByLabel("Ask for").selectOption("json");
  expect((await say(page, "Plan")).body.format.required).toEqual(["city", "stops"]);
});
