// Does a worker's job on the calling thread. It brings the core, so it is imported only when it is needed.

import { nextTask } from "../next-task.js";
import { Job } from "./job.js";
import type { Channel, Report } from "./protocol.js";

export function connectHere(onReport: (report: Report) => void): Channel {
  const job = new Job({
    report: (report) => void Promise.resolve(report).then(onReport),
    gap: nextTask,
    describe: (thrown) => ({ thrown }),
  });
  return { isToWorker: false, send: (order) => job.obey(order) };
}
