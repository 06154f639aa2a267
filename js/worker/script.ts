// The worker's own script. What it throws reaches the page as an error event, and the page then ends it.

import { columnEngine } from "../engine/columns.js";
import { PROTOCOL, warmUp } from "../engine/index.js";
import { Job } from "./job.js";
import type { Report, ToPage, ToWorker } from "./protocol.js";
import { postableError } from "./thread.js";

/** A page can show nothing more often than once a frame. */
const GAP_MILLISECONDS = 16;

const jobs = new Map<number, Job>();

const post = (message: ToPage, transfer: ArrayBuffer[] = []): void => self.postMessage(message, { transfer });

function startJob(id: number): Job {
  const job = new Job({
    report: (report: Report, transfer) => post({ id, report }, transfer),
    gap: () => new Promise((resolve) => setTimeout(resolve, GAP_MILLISECONDS)),
    describe: postableError,
  });
  jobs.set(id, job);
  return job;
}

self.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  if (data === "ping") return void post({ protocol: PROTOCOL });
  const { id, order } = data;
  (jobs.get(id) ?? startJob(id)).obey(order);
  // The page ends every stream so, however it went.
  if (order === "cancel") jobs.delete(id);
};

self.onmessageerror = (): never => {
  throw new Error("a message to it could not be read");
};

// The page would not hear of this, and would wait for good.
self.onunhandledrejection = ({ reason }: PromiseRejectionEvent): never => {
  throw reason;
};

// This compiles the core. If a policy forbids that here, the page must learn it before it sends any work.
columnEngine.postableCode();
post({ protocol: PROTOCOL });
warmUp(columnEngine);
