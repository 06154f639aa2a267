// Holds the async iterator of JsonParseStream's readable to the platform's own, on seeded scripts of writes, reads,
// breaks, aborts and errors. It needs no test framework, so that every engine can run it.

import { JsonParseStream } from "json-sluice";
import { assertSame } from "./cases.js";
import { seeded } from "./streams.js";

/** Where streams have no iterator, as in older Safari: the steps that the Streams standard gives for one. */
function standardValues({ preventCancel }) {
  const reader = this.getReader();
  let isFinished = false;
  let ongoing;
  const finish = () => {
    isFinished = true;
    reader.releaseLock();
  };
  const after = (steps) => {
    const result = ongoing ? ongoing.then(steps, steps) : steps();
    const clear = () => {
      if (ongoing === result) ongoing = undefined;
    };
    result.then(clear, clear);
    ongoing = result;
    return result;
  };
  const next = async () => {
    if (isFinished) return { done: true };
    const result = await reader.read().catch((error) => {
      finish();
      throw error;
    });
    if (result.done) finish();
    return result;
  };
  const leave = async (value) => {
    if (!isFinished) {
      const cancelled = preventCancel || reader.cancel(value);
      finish();
      await cancelled;
    }
    return { value, done: true };
  };
  return { next: () => after(next), return: (value) => after(() => leave(value)) };
}

/** workerd's own iterator departs from the standard: it keeps its lock when the stream fails. */
const platformValues = (!("WebSocketPair" in globalThis) && ReadableStream.prototype.values) || standardValues;

/** A message, since browsers hold nested timers back for 4 ms each. workerd has no channels. */
const nextTask = () =>
  new Promise((resolve) => {
    if (typeof MessageChannel !== "function") return void setTimeout(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });

/** What a script can do. `note` records how a promise ends, and when. */
function actionsOn(iterate, note) {
  const aborter = new AbortController();
  const { readable, writable } = new JsonParseStream({ signal: aborter.signal, yieldEvery: Infinity });
  const writer = writable.getWriter();
  note("writer", writer.closed);
  let iterator;
  let count = 0;
  const write = (text) => writer.write(text).catch(() => {});
  const lines = (length) => Array.from({ length }, () => `${count++}\n`).join("");
  const next = () => note("next", iterator.next());
  const leave = () => note("return", iterator.return("left"));
  // Calls overlap only within one action. The platform's iterators forget their queue when its first call settles, so a
  // call that joins later jumps it, and Node.js then fails an assertion of its own.
  let isBusy = false;
  const whenIdle = (calls) => async () => {
    if (isBusy || !iterator) return;
    isBusy = true;
    await calls();
    isBusy = false;
  };
  return {
    readable,
    writeOne: () => write(lines(1)),
    writeMany: () => write(lines(40)),
    writeNull: () => write(`null\n${lines(2)}`),
    writeBad: () => write(`${lines(3)}{bad\n`),
    close: () => writer.close().catch(() => {}),
    breakSource: () => writer.abort("broken").catch(() => {}),
    abort: () => aborter.abort("aborted"),
    iterate() {
      iterator = iterate.call(readable, { preventCancel: false });
    },
    iterateAndKeep() {
      iterator = iterate.call(readable, { preventCancel: true });
    },
    next: whenIdle(next),
    nextAtOnce: whenIdle(() => Promise.all([next(), next(), next()])),
    nextInLoop: whenIdle(async () => {
      for (let taken = 0; taken < 25; taken++) await next();
    }),
    leave: whenIdle(leave),
    nextAndLeave: whenIdle(() => Promise.all([next(), leave(), next()])),
    // A reader leaves values in the stream's queue or, if it gives up, a pull under way.
    read() {
      const reader = readable.getReader();
      note("read", reader.read()).then(() => reader.releaseLock());
    },
    readAndGiveUp() {
      const reader = readable.getReader();
      note("read", reader.read());
      // Not at once: whether a value is queued already, or only at hand, is the source's own affair.
      nextTask().then(() => reader.releaseLock());
    },
    cancel: () => note("cancel", readable.cancel("cancelled")),
    pipeTo: () => note("pipeTo", readable.pipeTo(new WritableStream({ write: (value) => note("piped", value) }))),
  };
}

/** Those that end the stream are rarer, so that most scripts get somewhere first. */
const COMMON =
  "writeOne writeMany writeMany writeNull iterateAndKeep next next nextAtOnce nextInLoop leave read readAndGiveUp";
const RARE = "writeBad close breakSource abort iterate iterate nextAndLeave cancel pipeTo";

function scriptOf(seed) {
  const random = seeded(seed);
  const choose = (names) => names[Math.floor(random() * names.length)];
  const steps = Array.from({ length: 16 }, () => choose((random() < 0.15 ? RARE : COMMON).split(" ")));
  const opening = ["writeMany", ...choose([[], ["read"], ["read", "read"]]), choose(["iterateAndKeep", "iterate"])];
  return [...opening, ...steps, "writeOne", "close", "leave", "pipeTo"];
}

/** For each step of a script: what was settled during it, and whether the stream was then locked. */
async function run(script, iterate) {
  const steps = [];
  const describe = (error) => error?.code ?? error?.name ?? error;
  let calls = 0;
  const note = (name, promise) => {
    const call = name === "piped" ? "piped" : `${name} ${calls++}`;
    const record = (outcome) => {
      steps.at(-1)[call] = `${steps.at(-1)[call] ?? ""} ${outcome}`;
    };
    return Promise.resolve(promise).then(
      (result) => record(JSON.stringify(result, ["value", "done"])),
      (error) => record(`failed: ${describe(error)}`),
    );
  };
  const actions = actionsOn(iterate, note);
  for (const name of script) {
    steps.push({});
    try {
      actions[name]();
    } catch (error) {
      steps.at(-1).threw = describe(error);
    }
    await nextTask();
    await nextTask();
    steps.at(-1).locked = actions.readable.locked;
  }
  return steps.map((step) => Object.entries(step).sort().join("; "));
}

export async function compareIterators(seed) {
  const script = scriptOf(seed);
  const expected = await run(script, platformValues);
  const actual = await run(script, function (options) {
    return this.values(options);
  });
  for (const [index, step] of expected.entries()) {
    assertSame(actual[index], step, `seed ${seed}, after ${script.slice(0, index + 1).join(" ")}`);
  }
}
