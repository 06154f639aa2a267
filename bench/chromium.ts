// Chromium under its debugger, which can open new renderers and weigh a heap.

import { type Browser, type CDPSession, chromium } from "@playwright/test";
import { CHROMIUM_FLAGS, findProgram } from "../scripts/programs.mjs";

export function launchChromium(...flags: string[]): Promise<Browser> {
  const args = [...CHROMIUM_FLAGS, ...flags];
  // Playwright would answer SIGTERM by closing the browser alone, and the run would wait for its report for ever.
  return chromium.launch({ executablePath: findProgram("chromium"), args, handleSIGTERM: false });
}

/** Only a heap snapshot counts the text of the strings that `TextDecoder` makes. Taking one collects garbage. */
async function weighHeap(session: CDPSession): Promise<number> {
  let text = "";
  const append = ({ chunk }: { chunk: string }): void => {
    text += chunk;
  };
  session.on("HeapProfiler.addHeapSnapshotChunk", append);
  await session.send("HeapProfiler.takeHeapSnapshot");
  session.off("HeapProfiler.addHeapSnapshotChunk", append);
  const { snapshot, nodes }: { snapshot: { meta: { node_fields: string[] } }; nodes: number[] } = JSON.parse(text);
  const fields = snapshot.meta.node_fields;
  return nodes.reduce((sum, number, index) => (fields[index % fields.length] === "self_size" ? sum + number : sum), 0);
}

/** Opens a page that can call `weighHeap`. */
export async function openWeighingPage(url: string): Promise<{ close(): Promise<void> }> {
  const browser = await launchChromium();
  const page = await browser.newPage();
  const session = await page.context().newCDPSession(page);
  await page.exposeFunction("weighHeap", () => weighHeap(session));
  await page.goto(url);
  return browser;
}
