import * as offThread from "json-sluice/worker";
import { runCoreSuite } from "./core-suite.js";
import { run } from "./entry.js";
import { exerciseWorker } from "./exercise-worker.js";

export default {
  async fetch(request) {
    const server = new URL(request.url).searchParams.get("server");
    return Response.json(
      server && {
        page: await run(server),
        core: await runCoreSuite(server),
        offThread: await exerciseWorker(offThread, server),
      },
    );
  },
};
