"use client";

// Next.js also renders this on the server, where importing the package must be harmless.

import { openLog } from "json-sluice/log";
import * as offThread from "json-sluice/worker";
import { useEffect } from "react";
import { run } from "../entry.js";
import { exerciseLog } from "../exercise-log.js";
import { exerciseWorker } from "../exercise-worker.js";
import { report } from "../report.js";

export default function Page() {
  useEffect(() => {
    report(async (server) => ({
      page: await run(server),
      log: await exerciseLog(openLog, server),
      offThread: await exerciseWorker(offThread, server),
    }));
  }, []);
  return <p>Reading</p>;
}
