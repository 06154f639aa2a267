import fc from "fast-check";
import { fieldOf, LEVELS, Log, termFor } from "json-sluice/log";
import { describe, expect, test } from "vitest";
import { linesOf, linesText, openText } from "./reference.js";

const SHOP = `${linesText([
  {
    time: "2026-05-01T22:02:59Z",
    level: 30,
    msg: "GET /api/cart",
    status: 200,
    tags: ["a", "b"],
    id: "9007199254740993",
  },
  {
    time: "2026-05-01T22:03:00Z",
    level: "WARNING",
    msg: "slow handle(req)",
    status: "404",
    method: "GET",
    took: "0.50",
  },
  {
    time: "2026-05-01T22:03:30Z",
    severity: "ERROR",
    message: "db.internal:5432 \x1b[31mtimed\x1b[0m out",
    status: "503",
  },
])}Error: disk \x1b[1mfull\x1b[0m at C:\\Users\n{"took":"long","error":"disk","first name":"Zoë"}\n`;

describe("a query", () => {
  test.each([
    ["", [1, 2, 3, 4, 5]],
    ["level:error", [3, 4]],
    ["level:ERR", [3, 4]],
    ["level:50", [3, 4]],
    ["level >= warn", [2, 3, 4]],
    ["level:info,warn", [1, 2]],
    ["level:(info OR warn)", [1, 2]],
    ["level!=error", [1, 2, 5]],
    ["-level:*", [5]],
    ['"level":30', [1]],
    ["severity:error", [3]],
    ['severity:"SEVERE"', []],
    ["status>=500", [3]],
    ["status:>=404", [2, 3]],
    ["status == 404", [2]],
    ["status: 404", [2]],
    ["status:4xx", [2]],
    ["status:200..404", [1, 2]],
    ["status:200,503", [1, 3]],
    ["status!=(200 OR 404)", [3, 5]],
    ["status!=200", [2, 3, 5]],
    ["took:.5", [2]],
    ["id:9007199254740993", [1]],
    ["id:9007199254740992", []],
    ["id>9007199254740992", [1]],
    ["tags:b", [1]],
    ["method:*", [2]],
    ["msg:GET*cart", [1]],
    ["msg~/api", [1]],
    ['message~"timed out"', [3]],
    ["message~disk", [4]],
    ['"first name":Zoë', [5]],
    ["time>2026-05-01 22:03:00", [3, 4]],
    ["time>=2026-05-01 22:03:00 status<500", [2]],
    ["time:2026-05-01 22:03", [2, 3, 4]],
    ["time<2026-05-02T00:03+02:00", [1]],
    ['time<"2026/05/01 22:03"', [1]],
    ["time>=22:03:30", [3, 4]],
    ["time>=1777673010", [3, 4]],
    ['"time">=2026-05-01 22:03:30', [3]],
    ['"timed out"', [3]],
    ["'disk full'", [4]],
    ["“DISK FULL”", [4]],
    ['"disk fu', [4]],
    ["error: disk", [4, 5]],
    ['"C:\\Users"', [4]],
    ["/timed\\sout/ OR /^error/i", [3, 4]],
    ["-/disk/", [1, 2, 3]],
    ["/api/cart", [1]],
    ["(handle(req) OR cart) AND NOT status:200", [2]],
    ["status:200 OR status:503 level:error", [1, 3]],
    ["-(cart || slow) level:*", [3, 4]],
    ["(cart OR", [1]],
    ["db.internal:5432", [3]],
  ])("%s keeps lines %j", async (query, lines) => {
    expect(await linesOf(await (await openText(SHOP)).filter({ query }))).toEqual(lines);
  });

  test.each([
    ["db.internal:5432", /No row has a field named db\.internal/],
    ["stauts>=500", /No row has a field named stauts/],
    ["level:eror", /"eror" is not a level/],
    ["level:error", /In 1 row, no level could be read/],
    ["time>yesterday", /"yesterday" could not be read as a time/],
    ["time>2026-02-31", /could not be read as a time/],
    ["time>22:03", /has no date/],
    ["method:get", /In 1 row, method differs only in letter case/],
    ["msg~CART", /differs only in letter case/],
    ["took>1", /In 1 row, took is not a number/],
    ["took>1x", /1x is not a number/],
    ["cart or slow", /write OR/],
    ["time*", /regular expression/],
    ["status:[500 TO 599]", /For a range/],
  ])("%s has a note", async (query, note) => {
    expect((await (await openText(SHOP)).filter({ query })).notes.join(" ")).toMatch(note);
  });

  test("hands its notes on to the matches of its matches", async () => {
    const matches = await (await openText(SHOP)).filter({ query: "level:eror" });
    expect((await matches.filter({ text: "a" })).notes).toEqual([expect.stringMatching(/not a level/)]);
  });

  test("that is understood has no note, and one that is not valid throws at once", async () => {
    const log = await openText(SHOP);
    expect((await log.filter({ query: "status>=500 OR cart" })).notes).toEqual([]);
    expect(() => log.select({ query: "/(/" })).toThrow(SyntaxError);
    expect(() => log.select({ query: "(".repeat(1e5) })).toThrow(/nests/);
  });

  test("works without a layout, on the fields of those names", async () => {
    const log = await openText(SHOP, { layout: undefined });
    expect(await linesOf(await log.filter({ query: 'level:warn OR time>2026-05-01 22:03:10 "timed out"' }))).toEqual([
      2, 3,
    ]);
    expect(() => log.select({ time: { from: 0 } })).toThrow(/layout/);
  });

  test("reads times in the layout's zone", async () => {
    const text = linesText([{ time: "2026-05-01T20:00:00Z", at: "2026-05-01 22:00:00" }]);
    const log = await openText(text, { layout: { timeZone: "Europe/Berlin" } });
    expect((await log.filter({ query: "time:2026-05-01 22:00 at:2026-05-01T20:00Z" })).count).toBe(1);
  });

  test("stops being text once a row has its field", async () => {
    const log = new Log({ layout: "auto" });
    const matches = log.select({ query: "port:80" });
    await log.append('{"msg":"port:80"}\n');
    await matches.update();
    expect([await linesOf(matches), matches.notes[0]]).toEqual([[1], expect.stringMatching(/searched as text/)]);
    await log.append(`${"{}\n".repeat(700_000)}{"port":80}\n`);
    await matches.update();
    expect([await linesOf(matches), matches.notes.join()]).toEqual([[700_002], expect.not.stringMatching(/as text/)]);
  });

  test("of any characters is read, or refused as a SyntaxError", async () => {
    const log = await openText(SHOP);
    const unit = fc.constantFrom(
      ...`()"'-!:<>=~*/,.\\ é1`,
      "OR",
      "NOT",
      "level",
      "time",
      "status",
      "message",
      "2026-05-01",
    );
    const property = fc.asyncProperty(fc.string({ unit, maxLength: 12 }), async (query) => {
      const outcome = await log.filter({ query }).catch((error) => error);
      expect(outcome instanceof SyntaxError || outcome.count <= log.count, String(outcome)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 1500 });
  });
});

describe("against a plain reference", () => {
  const NOON = Date.UTC(2026, 2, 9, 12);
  const amount = fc.integer({ min: -3, max: 3 });
  const word = fc.constantFrom("kiln", "clay", "glaze", 'a "b"', "é\n");
  const record = fc.record(
    {
      time: amount.map((seconds) => NOON + 1000 * seconds),
      level: fc.constantFrom(...LEVELS),
      n: fc.oneof(amount, amount.map(String)),
      user: fc.record({ name: word }),
    },
    { requiredKeys: [] },
  );
  const COMPARE = {
    ":": (a, b) => a === b,
    ">": (a, b) => a > b,
    ">=": (a, b) => a >= b,
    "<": (a, b) => a < b,
    "<=": (a, b) => a <= b,
  };
  const operator = fc.constantFrom(...Object.keys(COMPARE));
  const shown = (time) => new Date(time).toISOString().slice(0, 19).replace("T", " ");
  const rankOf = (level) => (level ? LEVELS.indexOf(level) : Number.NaN);

  /** Each is the text of a query, and the same test as a function. */
  const { query } = fc.letrec((tie) => ({
    query: fc.oneof(
      { maxDepth: 4 },
      fc.tuple(operator, amount).map(([op, n]) => [`n${op}${n}`, (row) => COMPARE[op](Number(row.n), n)]),
      fc
        .tuple(operator, amount)
        .map(([op, s]) => [`time${op}${shown(NOON + 1000 * s)}`, (row) => COMPARE[op](row.time, NOON + 1000 * s)]),
      fc
        .tuple(operator, fc.constantFrom(...LEVELS))
        .map(([op, level]) => [`level${op}${level}`, (row) => COMPARE[op](rankOf(row.level), rankOf(level))]),
      word.map((name) => [termFor("user.name", name), (row) => fieldOf(row, "user.name") === name]),
      word.map((text) => [JSON.stringify(text.toUpperCase()), (row) => row.user?.name === text]),
      tie("query").map(([text, keeps]) => [`-(${text})`, (row) => !keeps(row)]),
      fc.tuple(tie("query"), tie("query")).map(([a, b]) => [`(${a[0]}) (${b[0]})`, (row) => a[1](row) && b[1](row)]),
      fc.tuple(tie("query"), tie("query")).map(([a, b]) => [`${a[0]} OR ${b[0]}`, (row) => a[1](row) || b[1](row)]),
    ),
  }));

  test("a query keeps the same rows", async () => {
    const property = fc.asyncProperty(fc.array(record, { maxLength: 30 }), query, async (some, [text, keeps]) => {
      const values = [...some, { n: 0, user: { name: "kiln" } }];
      const matches = await (await openText(linesText(values))).filter({ query: text });
      expect(await linesOf(matches)).toEqual(values.flatMap((value, at) => (keeps(value) ? [at + 1] : [])));
    });
    await fc.assert(property, { seed: 2, numRuns: 400 });
  });
});
