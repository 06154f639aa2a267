// Applications that use the package on the page's thread.

import * as sluice from "json-sluice";
import { readEach } from "../../suites/input.js";
import type { Contender } from "../task.js";
import { fetchBody, keepBatches, keepRows, respond } from "./keep.js";
import { keepTables } from "./tables.js";

export const parse: Contender = (task) =>
  keepRows(task, async (keep) => {
    for await (const row of sluice.parse(respond(task))) keep(row);
  });

/** Like the pipe, it gets the browser's own chunks, where a Response is read into one buffer. */
export const parseBody: Contender = (task) =>
  keepRows(task, async (keep) => {
    for await (const row of sluice.parse(await fetchBody(task))) keep(row);
  });

export const batch: Contender = (task) => keepBatches(task, sluice.parse(respond(task), { batch: true }));

export const copyStrings: Contender = (task) =>
  keepBatches(task, sluice.parse(respond(task), { batch: true, copyStrings: true }));

export const where: Contender = (task) =>
  keepBatches(task, sluice.parse(respond(task), { batch: true, where: task.where }));

export const pipe: Contender = (task) =>
  keepRows(task, async (keep) => {
    for await (const row of (await fetchBody(task)).pipeThrough(new sluice.JsonParseStream())) keep(row);
  });

export const pipeReader: Contender = (task) =>
  keepRows(task, async (keep) => readEach((await fetchBody(task)).pipeThrough(new sluice.JsonParseStream()), keep));

export const pipeBatch: Contender = (task) =>
  keepRows(task, async (keep) =>
    readEach((await fetchBody(task)).pipeThrough(new sluice.JsonParseStream({ batch: true })), (rows) => {
      for (const row of rows) keep(row);
    }),
  );

export const columns: Contender = (task) =>
  keepTables(task, sluice.parseColumns(respond(task), { columns: task.columns }));
