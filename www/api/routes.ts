// The demo's endpoints. They use only web APIs, so the server and the static site run the same code.

import { FORMATS, type WireFormat } from "./chat/formats.js";
import { playChat } from "./chat/play.js";
import { liveLog } from "./live-log.js";
import { playSample, SAMPLES } from "./samples.js";
import { tableExport } from "./table.js";

type Handler = (request: Request) => Response | Promise<Response>;
type Route = [path: string, handler: Handler];

const ROUTES = new Map<string, Handler>([
  ...Object.entries(SAMPLES).map(([id, sample]): Route => [`api/samples/${id}`, () => playSample(sample)]),
  ...Object.keys(FORMATS).map((id): Route => [`api/chat/${id}`, (request) => playChat(id as WireFormat, request)]),
  ["api/logs/live", liveLog],
  ["api/table", tableExport],
]);

/** Answers a request for `path`, which is relative to the site's root. */
export async function respond(path: string, request: Request): Promise<Response> {
  return ROUTES.get(path)?.(request) ?? Response.json({ error: `There is no endpoint ${path}.` }, { status: 404 });
}
