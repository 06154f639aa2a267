// Applications that read by hand, on the page's thread.

import * as loops from "../../suites/loops.js";
import type { Contender } from "../task.js";
import { fetchBody, keepRows } from "./keep.js";

export const loop: Contender = (task) => keepRows(task, async (keep) => loops.splitLoop(await fetchBody(task), keep));

export const indexOfLoop: Contender = (task) =>
  keepRows(task, async (keep) => loops.indexOfLoop(await fetchBody(task), keep));

export const loopWhere: Contender = (task) =>
  keepRows(task, async (keep) => loops.splitLoop(await fetchBody(task), (row) => task.passes(row) && keep(row)));
