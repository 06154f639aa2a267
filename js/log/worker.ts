// A worker's entry. The first message is the compiled core, and every later one is an instruction.

import { init } from "../engine/index.js";
import { postableError } from "../worker/thread.js";
import { type Batch, type Instruction, type Reply, runBatch } from "./tasks.js";

const reply = (message: Reply): void => self.postMessage(message);

const running = new Map<number, AbortController>();

async function run(batch: Batch): Promise<void> {
  const { id } = batch;
  const controller = new AbortController();
  running.set(id, controller);
  try {
    reply({ id, outputs: await runBatch(batch, controller.signal) });
  } catch (error) {
    reply({ id, ...postableError(error) });
  }
  running.delete(id);
}

// What this throws reaches the page as an error event, and the page goes on without workers.
self.onmessage = ({ data }: MessageEvent<WebAssembly.Module | Instruction>): void => {
  if ("id" in data) void run(data);
  else if ("cancel" in data) running.get(data.cancel)?.abort();
  else init(data);
};

self.onmessageerror = (): never => {
  throw new Error("A message could not be read.");
};
