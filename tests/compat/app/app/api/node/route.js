import * as offThread from "json-sluice/worker";
import { run } from "../../../entry.js";
import { exerciseWorker } from "../../../exercise-worker.js";

export async function GET(request) {
  const server = request.nextUrl.searchParams.get("server");
  return Response.json({ page: await run(server), offThread: await exerciseWorker(offThread, server) });
}
