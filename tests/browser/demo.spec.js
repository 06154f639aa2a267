import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { expectStatus, press, startDemo, useSite, watchProblems } from "../support/demo.js";

const site = useSite();

test("the server allows no eval, and names an endpoint that does not exist", async () => {
  const policy = (await fetch(site.url)).headers.get("content-security-policy");
  expect(policy).toContain("script-src 'self' 'wasm-unsafe-eval';");
  const missing = await fetch(`${site.url}api/nothing`);
  expect([missing.status, await missing.json()]).toEqual([404, { error: "There is no endpoint api/nothing." }]);
});

test("a PORT that is taken or is no port gets a message", async () => {
  await expect(startDemo(new URL(site.url).port)).rejects.toThrow(/Cannot listen on port \d+.*Set PORT/);
  await expect(startDemo("eighty")).rejects.toThrow("PORT must be a number");
});

test("the chosen theme follows the visitor to the next page", async ({ page }) => {
  await page.goto(site.url);
  await press(page, "Switch between light and dark");
  await page.getByRole("link", { name: "Chat" }).click();
  await expect(page.getByRole("link", { name: "Chat" })).toHaveAttribute("aria-current", "page");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(13, 18, 23)");
});

/** Brings each page to a state with results in it. */
const PAGES = {
  async "index.html"(page) {
    await press(page, "Broken stream");
    await page.getByText("Schema, SSE and limits").click();
    await expectStatus(page, "Failed");
  },
  async "table.html"(page) {
    await page.getByLabel("Size").selectOption("100000");
    await press(page, "Compare all");
    await expectStatus(page, "Columns: 100,000 rows.");
  },
  async "chat.html"(page) {
    await press(page, "Run out of tokens");
    await expectStatus(page, /cut off/);
    await page.getByLabel("Provider").selectOption("own-ollama");
  },
  async "logs.html"(page) {
    await page.getByLabel("Size").selectOption("1");
    await press(page, "Generate");
    await page.getByRole("listbox").getByRole("option").nth(2).click({ timeout: 30_000 });
  },
  async "bench.html"(page) {
    await page.getByRole("button", { name: /^Run: SSE/ }).click();
    await expectStatus(page, "Finished.", 60_000);
    await page.getByText("Speeds in MB/s").click();
  },
};

for (const [path, fill] of Object.entries(PAGES)) {
  test(`${path} passes axe and fits the screen, wide and light, and narrow and dark`, async ({ page }) => {
    const problems = watchProblems(page);
    await page.goto(site.url + path);
    await fill(page);
    for (const [width, colorScheme] of [
      [1280, "light"],
      [320, "dark"],
    ]) {
      await page.setViewportSize({ width, height: 800 });
      await page.emulateMedia({ colorScheme });
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
    expect(problems).toEqual([]);
  });
}
