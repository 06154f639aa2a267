// The demo's endpoints in commits c5835f9 and 9cbf4b5. Rows may be added here, never changed.

import { expect, test } from "vitest";
import { respond } from "../../../www/api/routes.ts";

const SAMPLES = "events tokens broken array parts filtered concatenated sequence messy";
const FORMATS =
  "openai-chat openai-responses anthropic gemini ollama claude-code codex codex-exec ai-sdk ag-ui in-house text";

test.each([
  ...SAMPLES.split(" ").map((id) => ["GET", `api/samples/${id}`]),
  ...FORMATS.split(" ").map((id) => ["POST", `api/chat/${id}`]),
  ["GET", "api/logs/live"],
])("%s %s still streams", async (method, path) => {
  const response = await respond(path, new Request(`http://127.0.0.1/${path}`, { method }));
  const reader = response.body.getReader();
  expect(response.status).toBe(200);
  expect((await reader.read()).value.length).toBeGreaterThan(0);
  await reader.cancel();
});
