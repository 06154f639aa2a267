// Has the rows written before the clock starts, by the server or else by a worker.

import type { Export } from "../api/table.js";
import { hasServer } from "../shared/endpoint.js";

export interface Body {
  source: URL | Blob;
  bytes: number;
}

async function fromServer({ rows, format }: Export, signal: AbortSignal): Promise<Body> {
  const source = new URL(`api/table?rows=${rows}&format=${format}`, location.href);
  const { ok, status, headers } = await fetch(source, { method: "HEAD", signal });
  if (!ok) throw new Error(`The server answered ${status}.`);
  return { source, bytes: Number(headers.get("content-length")) };
}

function fromWorker(wanted: Export, signal: AbortSignal): Promise<Body> {
  const worker = new Worker(new URL("./export-worker.ts", import.meta.url), { type: "module" });
  return new Promise<Body>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onmessage = ({ data }: MessageEvent<Blob>) => resolve({ source: data, bytes: data.size });
    worker.onerror = ({ message }) => reject(new Error(message ?? "The worker that writes the rows did not load."));
    worker.postMessage(wanted);
  }).finally(() => worker.terminate());
}

const ready = new Map<string, Body>();

export async function prepareBody(wanted: Export, signal: AbortSignal): Promise<Body> {
  const key = `${wanted.rows} ${wanted.format}`;
  const body = ready.get(key) ?? (await (hasServer ? fromServer : fromWorker)(wanted, signal));
  ready.set(key, body);
  return body;
}
