// A Web Worker on a thread of Node.js's, which has real cloning, transfer and termination.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { root } from "../../../scripts/run.mjs";

export const scriptOf = (name) => `import(${JSON.stringify(pathToFileURL(join(root, "dist", name)))})`;

const PARSE_WORKER = scriptOf("json-sluice-parse-worker.js");

export class ThreadWorker {
  /** What it has posted, as the page got it. */
  messages = [];
  hasEnded = false;
  #thread;

  /** `script` is an expression, which may give a promise. */
  constructor(script = PARSE_WORKER) {
    const source = `
      const { parentPort } = require("node:worker_threads");
      globalThis.self = { postMessage: (data, options) => parentPort.postMessage(data, options?.transfer) };
      Promise.resolve(${script}).then(() => parentPort.on("message", (data) => self.onmessage?.({ data })));`;
    this.#thread = new Worker(source, { eval: true });
    this.#thread.on("message", (data) => {
      this.messages.push(structuredClone(data));
      if (!this.hasEnded) this.onmessage({ data });
    });
    this.#thread.on("error", (error) => this.onerror({ message: error.message, preventDefault() {} }));
  }

  postMessage(data, transfer) {
    this.#thread.postMessage(data, transfer);
  }

  terminate() {
    this.hasEnded = true;
    this.#thread.terminate();
  }
}
