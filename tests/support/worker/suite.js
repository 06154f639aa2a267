// The tests of `json-sluice/worker`. They need no framework, so that every engine can run them.

import { parseColumns as columnsHere, parse as parseHere } from "json-sluice";
import { parseColumns as columnsInWorker, parse as parseInWorker, StreamError } from "json-sluice/worker";
import { assertSame, runParseCase } from "../cases.js";
import { collect, encode, settle, split, splitAtRandom, streamOf } from "../streams.js";

const range = (length, item) => Array.from({ length }, (_, index) => item(index));
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function assert(condition, message) {
  if (!condition) throw new Error(message);
}

function assertValues(values, texts) {
  assertSame(values.length, texts.length, "the count");
  for (const [index, text] of texts.entries()) assertSame(values[index], JSON.parse(text), `record ${index}`);
}

/** More keys, shapes and recurring strings than the core's caches hold, among records that stay the same. */
function overflowing(name) {
  const word = (n) => `"${name}${n}"`;
  const hot = range(300, (n) => `{"${name}":${n},"hot":{"id":"x","at":[${n}.5,1.5]}}`);
  const keys = range(6000, (n) => `{"id":${n},"${name}${n}":{"é${n}":"수문 ${n}"},"__proto__":1}`);
  const shapes = range(9000, (n) => `{"${name}${n % 97}":1,"b${n % 89}":2,"c${n % 83}":{"d${n % 7}":3}}`);
  const strings = range(7000, (n) => `[${range(10, () => word(n))},${word(n >> 1)}]`);
  return [...hot, ...keys, ...hot, ...shapes, ...hot, ...strings, ...hot];
}

function valueTests(parse) {
  return {
    async "caches that overflow"() {
      const texts = overflowing("a");
      assertValues(await collect(parse(new Blob([texts.join("\n")]))), texts);
    },
    async "two streams of different shapes at once, and one on the page"() {
      const texts = ["a", "b", "c"].map(overflowing);
      const chunks = texts.map((lines, seed) => splitAtRandom(encode(lines.join("\n")), seed, 30_000));
      const streams = [parse(chunks[0]), parse(new Blob(chunks[1])), parseHere(chunks[2])];
      const values = [[], [], []];
      // By turns and at different speeds, so that each reads tapes from before another emptied the caches.
      for (let isDone = false; !isDone; ) {
        isDone = true;
        for (const [index, stream] of streams.entries()) {
          for (let count = 0; count < 50 * 3 ** index; count++) {
            const { done, value } = await stream.next();
            if (done) break;
            values[index].push(value);
            isDone = false;
          }
        }
      }
      for (const [index, lines] of texts.entries()) assertValues(values[index], lines);
    },
    async "a filter, positions, a schema and bad records, over many slices"() {
      const line = (n) =>
        n % 1501 === 7 ? `{"n":${n},` : `{"n":${n},"keep":${n % 50},"s":"é${n}","t":"x${n}","d":${n}.5}`;
      const text = range(40_000, line).join("\n");
      const schema = {
        "~standard": { validate: (value) => (value.n % 7 ? { value } : { issues: [{ message: "7" }] }) },
      };
      const read = async (reader, more) => {
        const errors = [];
        const onError = (error) => errors.push(error.toJSON());
        const values = await collect(reader(new Blob([text]), { where: { keep: 3 }, onError, ...more }));
        assert(values.length > 600 && errors.length > 20, "too little was read");
        return { values, errors };
      };
      for (const more of [{}, { meta: true }, { schema, copyStrings: true }]) {
        assertSame(await read(parse, more), await read(parseHere, more));
      }
    },
    async "a record far larger than a parcel"() {
      const text = JSON.stringify({ text: "🦀é".repeat(300_000), items: range(200_000, (n) => n / 4) });
      assertValues(await collect(parse(text)), [text]);
    },
    async "batches and progress"() {
      const blob = new Blob(['{"n":1}\n'.repeat(100_000)]);
      for (const source of [blob, await blob.arrayBuffer()]) {
        const reports = [];
        const batches = await collect(parse(source, { batch: true, onProgress: (report) => reports.push(report) }));
        assert(batches.length > 1 && batches.every((batch) => batch.length > 0), "the batches");
        assertSame(batches.flat().length, 100_000);
        assertSame(reports.at(-1), { bytes: 800_000, values: 100_000, total: 800_000 });
      }
    },
  };
}

function columnTests(parseColumns) {
  const columns = {
    n: "int32",
    big: "int64",
    x: "float64",
    at: "time",
    ok: "boolean",
    text: "string",
    kind: "category",
  };
  function line(n) {
    const record = {
      n,
      big: `${2n ** 60n + BigInt(n)}`,
      at: n * 1000,
      ok: n % 2 === 0,
      text: `é${n}`,
      kind: `k${n % 5000}`,
    };
    if (n % 3001 === 5) return "{";
    return JSON.stringify({ ...record, x: n % 1009 === 9 ? "none" : n % 7 ? n / 4 : null });
  }
  function rowsOf({ length, columns, valid }) {
    const isValid = (name, row) => !valid[name] || (valid[name][row >> 3] >> (row & 7)) & 1;
    const cell = (column, row) => (column.codes ? column.values[column.codes[row]] : column[row]);
    return range(length, (row) =>
      Object.entries(columns).map(([name, column]) => (isValid(name, row) ? cell(column, row) : null)),
    );
  }
  async function read(reader, source, options) {
    const errors = [];
    const onError = options.skips && ((error) => errors.push(error.toJSON()));
    const { skips, ...rest } = options;
    const { values: tables, error } = await settle(reader(source, { columns, onError, ...rest }));
    return { rows: (options.accumulate ? tables.slice(-1) : tables).flatMap(rowsOf), errors, error: error?.toJSON() };
  }
  return {
    async "columns, their gaps and their errors are those of the main entry"() {
      const blob = new Blob([range(12_000, line).join("\n")]);
      const variants = [
        [{ skips: true }, 11_984],
        [{ skips: true, accumulate: true }, 11_984],
        [{}, 5],
        [{ skips: true, where: { n: { $lt: 3 } }, columns: { n: "int32", absent: "int32" } }, 3],
      ];
      for (const [options, count] of variants) {
        const expected = await read(columnsHere, blob, options);
        assertSame(expected.rows.length, count);
        for (const source of [blob, blob.stream()]) assertSame(await read(parseColumns, source, options), expected);
      }
    },
    async "columns end at an end marker, though the source goes on"() {
      let isCancelled = false;
      const source = new ReadableStream({
        start: (controller) => controller.enqueue('data: {"n":7}\n\ndata: [DONE]\n\n'),
        cancel: () => (isCancelled = true),
      });
      const tables = await collect(parseColumns(source, { columns: { n: "int32" } }));
      assertSame([tables.flatMap(rowsOf), isCancelled], [[[7]], true]);
    },
  };
}

function chunkTests(parse) {
  return {
    async "a source keeps its buffers, and may reuse them"() {
      const buffer = new Uint8Array(8);
      function* chunks() {
        for (const piece of split(encode("[1,22]\n[333]\n"), 4)) {
          buffer.set(piece, 2);
          yield buffer.subarray(2, 2 + piece.length);
        }
      }
      assertSame(await collect(parse(chunks())), [[1, 22], [333]]);
      assertSame(buffer.length, 8);
    },
    async "text and bytes may take turns"() {
      assertSame(await collect(parse(["1\n", '"\ud83e', "\udd80", encode('"\n3'), "4"])), [1, "🦀", 34]);
    },
    async "a source's own error comes as it is, after its values"() {
      const thrown = { cannotBeCloned() {} };
      async function* chunks() {
        yield* ["1\n", "2\n3"];
        throw thrown;
      }
      const { values, error } = await settle(parse(chunks()));
      assertSame(values, [1, 2]);
      assert(error === thrown, `another error: ${error}`);
    },
    async "a bad source or chunk is a TypeError"() {
      const { error: early } = await settle(
        (async function* () {
          yield parse(5);
        })(),
      );
      const { values, error } = await settle(parse(["1\n", 5]));
      assertSame([early?.name, values, error?.name], ["TypeError", [1], "TypeError"]);
    },
    async "a slow reader slows a source of chunks, and leaving cancels it"() {
      let sent = 0;
      let isCancelled = false;
      const chunk = encode('{"n":1.5,"text":"the sluice is open"}\n'.repeat(1000));
      function* chunks() {
        for (; sent < 200e6; sent += chunk.length) yield chunk;
      }
      const values = parse(streamOf(chunks(), { onCancel: () => (isCancelled = true) }));
      await values.next();
      for (let before = -1; before !== sent; await sleep(300)) before = sent;
      assert(sent < 8e6, `${sent} bytes were read ahead`);
      await values.return();
      assert(isCancelled, "the source was not cancelled");
    },
    async "a silent source of chunks times out after its values"() {
      const source = new ReadableStream({ start: (controller) => controller.enqueue("1\n") });
      const { values, error } = await settle(parse(source, { idleTimeout: 100 }));
      assertSame([values, error.code], [[1], "timeout"]);
    },
  };
}

function requestTests(parse, server) {
  const urlOf = (path) => new URL(`${server}/worker/${path}`);
  const stateOf = async (name) => (await fetch(urlOf(`watch/${name}`))).json();
  async function until(name, test) {
    for (let tries = 0; !test(await stateOf(name)); tries++) {
      assert(tries < 400, `the request "${name}" stays ${JSON.stringify(await stateOf(name))}`);
      await sleep(50);
    }
  }
  const closed = (name) => until(name, (state) => state?.isClosed);
  return {
    async "a response's type decides the format"() {
      const expected = [{ value: 5, line: 1, offset: 0, event: "a", id: "1" }];
      for (const source of [urlOf("events"), fetch(urlOf("events"))]) {
        assertSame(await collect(parse(source, { meta: true, sniff: false })), expected);
      }
    },
    async "a Request keeps its method, headers and body"() {
      const request = new Request(urlOf("echo"), { method: "POST", headers: { "x-token": "t" }, body: "é" });
      assertSame(await collect(parse(request)), [{ body: "é", token: "t" }]);
    },
    async "a failing status is a whole http error"() {
      const { error } = await settle(parse(urlOf("busy")));
      assert(error instanceof StreamError, `not a StreamError: ${error}`);
      const { code, status, body, headers } = error;
      assertSame([code, status, body, headers.get("retry-after")], ["http", 429, { error: "busy" }, "7"]);
    },
    async "a failing status closes the request"() {
      assertSame((await settle(parse(urlOf("endless?status=500&watch=failing")))).error.status, 500);
      await closed("failing");
    },
    async "break closes the request"() {
      for await (const _ of parse(urlOf("endless?watch=left"))) break;
      await closed("left");
    },
    async "what onError or onProgress throws closes the request"() {
      const onProgress = () => assert(false, "enough");
      assertSame((await settle(parse(urlOf("endless?watch=thrown"), { onProgress }))).error.message, "enough");
      await closed("thrown");
    },
    async "an abort throws its reason and closes the request, answered or not"() {
      // The end of an idle worker would close them too.
      const bystander = parse(urlOf("stalled"));
      await bystander.next();
      for (const path of ["stalled", "no-answer"]) {
        for (const via of ["option", "request"]) {
          const name = `${path}-${via}`;
          const controller = new AbortController();
          const [url, init] = [urlOf(`${path}?watch=${name}`), { signal: controller.signal }];
          const outcome = settle(via === "option" ? parse(url, init) : parse(new Request(url, init)));
          await until(name, Boolean);
          controller.abort("enough");
          assertSame((await outcome).error, "enough", name);
          await closed(name);
        }
      }
      await bystander.return();
    },
    async "a silent server times out after its values"() {
      const { values, error } = await settle(parse(urlOf("stalled?watch=silent"), { idleTimeout: 1500 }));
      assertSame([values, error.code], [[1, 2], "timeout"]);
      await closed("silent");
    },
    async "a lost connection is an error after its values"() {
      const values = parse(urlOf("broken"));
      assertSame([(await values.next()).value, (await values.next()).value], [1, 2]);
      await fetch(urlOf("cut"), { method: "POST" });
      assertSame((await settle(values)).error?.code, "network");
    },
    async "a slow reader slows a response, where the engine's own fetch does"() {
      async function isHeldBack(name) {
        let sent = 0;
        for (let before = -1; before !== sent; sent = (await stateOf(name)).sent) {
          before = sent;
          await sleep(500);
        }
        return sent < 40e6;
      }
      const reader = (await fetch(urlOf("endless?watch=plain"))).body.getReader();
      await reader.read();
      const canHoldBack = await isHeldBack("plain");
      await reader.cancel();
      const values = parse(urlOf("endless?watch=slow"), { batch: true });
      await values.next();
      assert(!canHoldBack || (await isHeldBack("slow")), "the response was read ahead");
      await values.return();
    },
  };
}

/**
 * Pairs of a name and a test. `server` has the routes of routes.js, `cases` are those for `parse` in tests/cases, and
 * `settings` are options for every stream.
 */
export function workerTests(server, cases, settings) {
  const parse = (source, options) => parseInWorker(source, { ...options, ...settings });
  const parseColumns = (source, options) => columnsInWorker(source, { ...options, ...settings });
  const read = (chunks, options) => settle(parse(chunks, options));
  return [
    ...Object.entries({
      ...valueTests(parse),
      ...columnTests(parseColumns),
      ...chunkTests(parse),
      ...requestTests(parse, server),
    }),
    ...cases.map((item) => [item.name, () => runParseCase(item, read)]),
  ];
}

/** A setting under which a stream fails if it has no worker. */
export function onFallback(reason) {
  throw reason;
}
