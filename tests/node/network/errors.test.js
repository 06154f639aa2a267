// The words of `http` and `network` errors.

import { inspect } from "node:util";
import { fetchStream, parse, StreamError } from "json-sluice";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { readHttpError } from "../../../js/stream/response.ts";
import { printableUrl } from "../../../js/stream/secrets.ts";
import { listen } from "../../support/page.js";
import { encode, settle } from "../../support/streams.js";

const errorOf = async (values) => (await settle(values)).error;

async function messageOf(body, init) {
  const text = typeof body === "string" ? body : JSON.stringify(body, null, 2);
  return (await errorOf(parse(new Response(text, { status: 400, ...init })))).message;
}

describe("an http error", () => {
  test.each([
    ["OpenAI", { error: { message: "It is wrong.", type: "invalid_request_error", param: null } }],
    ["Gemini's array", [{ error: { code: 400, message: "It is wrong", status: "INVALID_ARGUMENT" } }]],
    ["Ollama", { error: "It is wrong" }],
    ["Fastify", { statusCode: 400, error: "Bad Request", message: "It is wrong" }],
    ["NestJS", { error: "Bad Request", message: ["It is wrong"] }],
    ["FastAPI", { detail: [{ loc: ["body"], msg: "It is wrong" }] }],
    ["problem details", { title: "Bad", detail: "It is wrong" }],
    ["GraphQL", { errors: [{ message: "It is wrong" }] }],
    ["OAuth", { error: "invalid_grant", error_description: "It is wrong" }],
    ["CouchDB", { error: "bad_request", reason: "It is wrong" }],
    ["Elasticsearch", { error: { root_cause: [], type: "parse_exception", reason: "It is wrong" }, status: 400 }],
    ["an empty message", { message: "", error: "It is wrong" }],
    ["S3", '<?xml version="1.0"?>\n<Error><Code>Bad</Code><Message>It is wrong</Message></Error>'],
    ["plain text", "\ufeff It is\r\n\twrong\n"],
  ])("gives the sentence of %s", async (_, body) => {
    expect(await messageOf(body)).toBe("The server answered 400: It is wrong. Correct the request.");
  });

  test.each([
    "",
    "<!doctype html><title>Bad gateway",
    "Warning: <b>no</b> such file",
    { error: { message: "upstream said <html><h1>502</h1></html>" } },
    "\x1f\x8b\x08\0\0",
  ])("quotes nothing of %j", async (body) => {
    expect(await messageOf(body)).toBe("The server answered 400. Correct the request.");
  });

  test("quotes JSON of an unknown shape, however deep", async () => {
    expect(await messageOf({ name: ["is required"] })).toContain('{ "name": [ "is required" ] }');
    expect(await messageOf("[".repeat(30_000) + "]".repeat(30_000))).toContain("[[[…");
  });

  test("keeps 500 characters whole, and cuts between characters after that", async () => {
    expect(await messageOf({ error: "😀".repeat(500) })).toContain(`: ${"😀".repeat(500)}. `);
    expect(await messageOf({ error: `a${"😀".repeat(500)}` })).toContain(`: a${"😀".repeat(499)}… `);
  });

  test("keeps the server's links and addresses, but no password", async () => {
    const rest = "See https://example.com/help?topic=1 or write to help@example.com.";
    expect(await messageOf(`No postgres://app:hunter2@db/main. ${rest}`)).toContain(`No postgres://db/main. ${rest}`);
  });

  test.each([
    [302, {}, "redirect"],
    [401, {}, "Check the credentials."],
    [403, {}, "permissions."],
    [404, {}, "Check the URL"],
    [429, { "retry-after": "7" }, "Wait and try again, or check your quota (Retry-After: 7 s)."],
    [503, { "retry-after": "Tue, 01 Jan 2030 00:01:00 GMT" }, "later (Retry-After: Tue, 01 Jan 2030 00:01:00 GMT)."],
  ])("says what to do for %i", async (status, headers, advice) => {
    expect(await messageOf("", { status, headers })).toContain(advice);
  });

  test("can be read from a response alone, whose endless body is then cancelled", async () => {
    const cancel = vi.fn();
    const body = new ReadableStream({ pull: (output) => output.enqueue(encode("no ".repeat(1000))), cancel });
    const error = await readHttpError(new Response(body, { status: 403 }), "app.log");
    expect(error).toMatchObject({ code: "http", message: expect.stringMatching(/^app\.log answered 403: no no/) });
    expect(cancel).toHaveBeenCalledOnce();
  });
});

describe("a network error", () => {
  test("before the headers gives the runtime's reason, and names CORS", async () => {
    const site = await listen((request) => request.socket.destroy());
    onTestFinished(site.close);
    expect((await errorOf(fetchStream(site.url))).message).toMatch(/other side closed.*CORS/);
  });

  test.each(["secret…", "secret\nkey"])("from the header %j names the cause, and not the value", async (key) => {
    const site = await listen((_, response) => response.end());
    onTestFinished(site.close);
    const error = await errorOf(parse(fetch(site.url, { headers: { authorization: key } })));
    expect(error.message).toContain("a header has a character");
    expect(inspect(error)).not.toContain("secret");
  });

  test("midway does not blame CORS", async () => {
    const site = await listen((_, response) => response.write("1\n", () => response.socket.destroy()));
    onTestFinished(site.close);
    const { message } = await errorOf(fetchStream(site.url));
    expect(message).toContain("lost midway");
    expect(message).not.toContain("CORS");
  });
});

describe("a URL's secrets", () => {
  // `fetch` refuses each of these before it connects, and quotes it.
  describe.each([
    "http://ann:hunter2@127.0.0.1/feed",
    "http://ann:a b/c#d@hunter2@127.0.0.1/feed",
    "/feed?signature=hunter2",
  ])("in %s", (url) => {
    test.each([
      ["parse", () => parse(fetch(url))],
      ["fetchStream", () => fetchStream(url, { reconnect: true })],
      ["fetchStream with a fetch of its own", () => fetchStream(url, { fetch: (...given) => fetch(...given) })],
    ])("are nowhere in the error of %s", async (_, read) => {
      const error = await errorOf(read());
      expect(error.message).toContain("/feed");
      expect(inspect(error, { depth: 9 })).not.toContain("hunter2");
    });
  });

  test.each([
    ["https://ann:pw@logs.example:8443/a.log?sig=1#top", "https://logs.example:8443/a.log"],
    ["https://token@logs.example/a.log", "https://logs.example/a.log"],
    ["https://logs.example:8443/@team/a.log?by=ann@example.com&sig=1", "https://logs.example:8443/@team/a.log"],
    ["https://logs.example?by=ann@example.com&sig=1", "https://logs.example"],
    ["https://ann:p w/?@logs.example/a.log", "https://logs.example/a.log"],
    ['/a.log?name=a (b) "c"&sig=1', "/a.log"],
  ])("%s is printed as %s", (url, printed) => {
    expect(printableUrl(url)).toBe(printed);
  });
});

describe("an error as plain data", () => {
  const issue = { message: "No", code: "custom", path: [{ key: "a" }, 0], check() {} };
  const schema = { "~standard": { validate: () => ({ issues: [issue] }) } };
  const refused = new TypeError("fetch failed", { cause: new Error("refused") });
  const headers = { "retry-after": "3", "set-cookie": "secret=1" };

  describe.each([
    ["postMessage", (error) => structuredClone(error.toJSON())],
    ["JSON", (error) => JSON.parse(JSON.stringify(error))],
  ])("through %s", (_, send) => {
    async function sent(values) {
      const error = await errorOf(values);
      const copy = StreamError.from(send(error));
      expect(copy).toBeInstanceOf(StreamError);
      expect([copy.code, copy.message, Object.keys(copy).sort()]).toEqual([
        error.code,
        error.message,
        Object.keys(error).sort(),
      ]);
      return copy;
    }

    test("keeps a record's place and text", async () => {
      expect(await sent(parse("1\n{x\n"))).toMatchObject({ line: 2, offset: 2, raw: "{x" });
    });

    test("keeps a response's status, body and headers, but for cookies", async () => {
      const error = await sent(parse(new Response('{"error":"Slow"}', { status: 429, headers })));
      expect(error).toMatchObject({ status: 429, body: { error: "Slow" } });
      expect([error.headers.get("Retry-After"), error.headers.get("set-cookie")]).toEqual(["3", null]);
    });

    test("keeps issues that hold functions", async () => {
      expect((await sent(parse("1", { schema }))).issues).toEqual([{ message: "No", code: "custom", path: ["a", 0] }]);
    });

    test("keeps a cause's name and words", async () => {
      const { cause } = await sent(parse(Promise.reject(refused)));
      expect([cause instanceof Error, cause.name, cause.message]).toEqual([true, "TypeError", "fetch failed"]);
    });

    test("keeps a cause that is a StreamError", () => {
      const error = new StreamError("network", "Outer", { cause: new StreamError("timeout", "Inner") });
      expect(StreamError.from(send(error)).cause).toEqual(new StreamError("timeout", "Inner"));
    });
  });

  test("says what to post, if the error itself was posted", () => {
    expect(() => StreamError.from(structuredClone(new StreamError("http", "No")))).toThrow(/toJSON/);
  });
});
