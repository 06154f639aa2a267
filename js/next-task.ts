/** Cloudflare Workers. Its clock stands still while code runs, and its messages do not turn the event loop. */
export const isWorkerd = (): boolean => "WebSocketPair" in globalThis;

/** Jest's and Vitest's fake timers, which would never fire. */
const isFake = (timer: object): boolean => "clock" in timer || "mock" in timer;

/** Returns false where there is no MessageChannel, as in Jest's jsdom, or one that throws, as in Vercel's edge runtime. */
function postTask(task: () => void): boolean {
  try {
    // A new channel each time: Node.js reads on from one that is busy, and its timers would starve.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      task();
    };
    port2.postMessage(undefined);
    return true;
  } catch {
    return false;
  }
}

/** Resolves in a later task. A message, unlike a timer, is not slowed in a hidden tab or held by a test's fake timers. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    // Bun delivers about ten messages in a row before it looks at its timers.
    if ("Bun" in globalThis && !isFake(setImmediate)) setImmediate(resolve);
    else if (!isWorkerd() && postTask(resolve)) return;
    else if (isFake(setTimeout)) resolve();
    else setTimeout(resolve);
  });
}
