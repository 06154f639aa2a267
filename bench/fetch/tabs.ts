// Pages in which the stage can be called.
//
// Chromium's are driven over a bare socket of its debugger. Playwright would record each response's body on the page's
// thread and hold each new worker, and that would be measured.

import { once } from "node:events";
import { WebSocket } from "ws";
import { openPage } from "../../scripts/browsers.mjs";
import { freePort } from "../../scripts/processes.mjs";
import { bundleBeside } from "../bundle.js";
import { launchChromium } from "../chromium.js";
import type { Server } from "../server.js";
import type { Stage } from "./stage.js";

export type Engine = Parameters<typeof openPage>[0];

/** What only Chromium can tell. */
export interface Instruments {
  /** The milliseconds of CPU time so far: of the page's thread, and of all threads of its process, workers among them. */
  cpu(): Promise<{ page: number; all: number }>;
  collectGarbage(): Promise<void>;
  /** The bytes of the page's live objects, with their buffers and the text of their strings. */
  weigh(): Promise<number>;
  /** A CPU profile of the page's thread during some work. */
  profile(work: () => Promise<unknown>): Promise<Profile>;
}

export interface Profile {
  nodes: { hitCount: number; callFrame: { functionName: string } }[];
}

export interface Tab {
  call<Method extends keyof Stage>(method: Method, ...args: Parameters<Stage[Method]>): ReturnType<Stage[Method]>;
  instruments?: Instruments;
  close(): Promise<unknown>;
}

export interface Tabs {
  open(): Promise<Tab>;
  close(): Promise<void>;
}

type Send = <Result>(method: string, params?: object) => Promise<Result>;

/** Requests and their answers, in the form of Chromium's debugger. */
function requestsOver(socket: WebSocket): Send {
  const waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  socket.on("message", (data) => {
    const { id, result, error, method } = JSON.parse(String(data));
    if (method === "Inspector.targetCrashed") socket.close();
    if (error) waiting.get(id)?.reject(new Error(error.message));
    else waiting.get(id)?.resolve(result as never);
  });
  socket.on("close", () => {
    for (const { reject } of waiting.values()) reject(new Error("The page has gone."));
  });
  return (method, params) =>
    new Promise((resolve, reject) => {
      const id = waiting.size + 1;
      waiting.set(id, { resolve, reject });
      socket.send(JSON.stringify({ id, method, params }));
    });
}

async function evaluate(send: Send, expression: string): Promise<unknown> {
  const { result, exceptionDetails } = await send<{
    result: { value?: unknown };
    exceptionDetails?: { text: string };
  }>("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
  if (exceptionDetails) throw new Error(exceptionDetails.text);
  return result.value;
}

function instrumentsOf(send: Send): Instruments {
  return {
    async cpu() {
      const { metrics } = await send<{ metrics: { name: string; value: number }[] }>("Performance.getMetrics");
      const seconds = Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
      return { page: 1000 * Number(seconds.ThreadTime), all: 1000 * Number(seconds.ProcessTime) };
    },
    // The debugger's own collection also shrinks the heap and discards compiled code, which would leave the page cold.
    collectGarbage: async () => void (await evaluate(send, "gc()")),
    async weigh() {
      await send("HeapProfiler.collectGarbage");
      const usage = await send<{ usedSize: number; backingStorageSize: number }>("Runtime.getHeapUsage");
      return usage.usedSize + usage.backingStorageSize;
    },
    async profile(work) {
      await send("Profiler.enable");
      await send("Profiler.setSamplingInterval", { interval: 200 });
      await send("Profiler.start");
      await work();
      const { profile } = await send<{ profile: Profile }>("Profiler.stop");
      await send("Profiler.disable");
      return profile;
    },
  };
}

/** Each tab has a context, and so a renderer, of its own, with no cache of files or of compiled code. */
async function chromiumTabs(server: Server): Promise<Tabs> {
  const script = server.addScript("stage", await bundleBeside("fetch/stage.ts", "/dist"));
  const port = await freePort();
  const browser = await launchChromium(`--remote-debugging-port=${port}`, "--js-flags=--expose-gc");
  const session = await browser.newBrowserCDPSession();
  return {
    async open() {
      const context = await session.send("Target.createBrowserContext");
      const { targetId } = await session.send("Target.createTarget", { url: "about:blank", ...context });
      const socket = new WebSocket(`ws://127.0.0.1:${port}/devtools/page/${targetId}`);
      await once(socket, "open");
      const send = requestsOver(socket);
      await send("Page.navigate", { url: `${server.url}/stage` });
      await evaluate(send, `import("${script}").then(({ stage }) => void (globalThis.stage = stage))`);
      await send("Performance.enable");
      return {
        call: (method, ...args) => evaluate(send, `stage.${method}(...${JSON.stringify(args)})`) as never,
        instruments: instrumentsOf(send),
        close: () => session.send("Target.disposeBrowserContext", context),
      };
    },
    close: () => browser.close(),
  };
}

/** One page, which is loaded again for each tab. */
async function remoteTabs(engine: Engine, server: Server): Promise<Tabs> {
  let connected = server.nextSocket();
  const browser = await openPage(engine, `${server.url}/remote`);
  return {
    async open() {
      const socket = await connected;
      const send = requestsOver(socket);
      return {
        call: (method, ...args) => send(method, args) as never,
        close() {
          connected = server.nextSocket();
          socket.close();
          return connected;
        },
      };
    },
    close: () => browser.close(),
  };
}

export const launch = (engine: Engine, server: Server): Promise<Tabs> =>
  engine === "chromium" ? chromiumTabs(server) : remoteTabs(engine, server);
