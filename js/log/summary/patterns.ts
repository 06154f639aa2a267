// Kinds of message. The core masks each row's message, as `src/logs/pattern.rs` describes. Here the segments are added up,
// and patterns that differ in one word, such as a user's name, are joined as Drain joins them.
//
// A pattern's query must keep exactly the rows that it counts. A joined pattern has `**` for its word, which stands for any,
// so it takes in every pattern that it fits, or else is not made.

import { levelOf, patternsOf, timeOf } from "../../engine/log.js";
import { type Part, readText, rowsOf } from "../index/segment.js";
import type { Read } from "../source/bytes.js";
import { LEVELS, type Pattern } from "../types.js";
import { Commonest } from "./count-by.js";

interface Sum {
  pattern: string;
  count: number;
  /** The number of the gravest level, or 0. */
  level: number;
  first: number;
  last: number;
}

const MAX_PATTERNS = 20_000;
const ANY_WORD = "**";
/** Only so many of a pattern's words are tried as the variable one. */
const MAX_WORDS = 24;
/** Fewer different words are more likely to be a list of things that can happen. */
const MIN_JOINED = 10;
const MIN_FIXED_WORDS = 3;
/** The word after one of these says what was done, as in "failed to connect". */
const BEFORE_VERB = /^(to|not|cannot|can't|couldn't)$/i;
const PARTICIPLE = /(ed|ing)\W*$/;

const emptySum = (pattern: string): Sum => ({ pattern, count: 0, level: 0, first: Infinity, last: -Infinity });

function add(sum: Sum, count: number, level: number, first: number, last: number): void {
  sum.count += count;
  if (level > sum.level) sum.level = level;
  if (first < sum.first) sum.first = first;
  if (last > sum.last) sum.last = last;
}

const addSum = (sum: Sum, { count, level, first, last }: Sum): void => add(sum, count, level, first, last);

/** The task that sums up one segment's rows. */
export async function sumPatterns({ part }: { part: Part }, read: Read): Promise<Sum[]> {
  const { segment } = part;
  const rows = rowsOf(part);
  const { patterns, places } = patternsOf(await readText(segment, rows, read), rows);
  const sums = patterns.map(emptySum);
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] as number;
    const place = places[at] as number;
    const time = timeOf(segment, row);
    if (place < sums.length) add(sums[place] as Sum, 1, levelOf(segment, row), time, time);
  }
  return sums;
}

/** The joined pattern that has `**` for the word at `place`. */
const withAnyWord = (words: readonly string[], place: number): string =>
  [...words.slice(0, place), ANY_WORD, ...words.slice(place + 1)].join(" ");

interface Member {
  sum: Sum;
  words: string[];
}

/** Whether patterns that differ only in the word at `place` are one message to a person. */
function areOneMessage(members: readonly Member[], place: number): boolean {
  const [{ words, sum }] = members as [Member];
  const fixedWords = words.filter((word, at) => at !== place && !word.includes("*"));
  const participles = members.filter((member) => PARTICIPLE.test(member.words[place] as string));
  return (
    fixedWords.length >= MIN_FIXED_WORDS &&
    !BEFORE_VERB.test(words[place - 1] as string) &&
    participles.length < members.length / 2 &&
    members.every((member) => member.sum.level === sum.level)
  );
}

function joinSimilar(sums: readonly Sum[]): Sum[] {
  const all = sums.map((sum) => ({ sum, words: sum.pattern.split(" ") }));
  const candidates: [pattern: string, members: Member[]][] = [];
  // The first word says what a message is about.
  for (let place = 1; place < MAX_WORDS; place++) {
    const groups = new Map<string, Member[]>();
    for (const member of all.filter(({ words }) => place < words.length)) {
      const pattern = withAnyWord(member.words, place);
      if (!groups.has(pattern)) groups.set(pattern, []);
      groups.get(pattern)?.push(member);
    }
    for (const group of groups) {
      if (group[1].length >= MIN_JOINED && areOneMessage(group[1], place)) candidates.push(group);
    }
  }
  const result = new Set(sums);
  for (const [pattern, members] of candidates.sort((a, b) => b[1].length - a[1].length)) {
    if (!members.every(({ sum }) => result.has(sum))) continue;
    const joined = emptySum(pattern);
    for (const { sum } of members) {
      addSum(joined, sum);
      result.delete(sum);
    }
    result.add(joined);
  }
  return [...result];
}

/** Runs the task on every segment, and hands over each one's output. */
type Scan = (onOutput: (sums: Sum[]) => void) => Promise<void>;

/** Counts these patterns from the start. */
async function recount(patterns: readonly string[], scan: Scan): Promise<Sum[]> {
  const totals = new Map(patterns.map((pattern) => [pattern, emptySum(pattern)]));
  const places = [...new Set(patterns.map((pattern) => pattern.split(" ").indexOf(ANY_WORD)))];
  await scan((sums) => {
    for (const sum of sums) {
      const words = sum.pattern.split(" ");
      for (const place of places.filter((each) => each < words.length)) {
        const total = totals.get(place < 0 ? sum.pattern : withAnyWord(words, place));
        if (total) addSum(total, sum);
      }
    }
  });
  return [...totals.values()].filter(({ count }) => count > 0);
}

export async function findPatterns(scan: Scan, limit: number): Promise<Pattern[]> {
  const commonest = new Commonest<Sum>(MAX_PATTERNS);
  await scan((sums) => {
    for (const sum of sums) {
      const total = commonest.get(sum.pattern);
      if (total) addSum(total, sum);
      else commonest.add(sum.pattern, sum);
    }
  });
  let sums = joinSimilar(commonest.entries);
  // A pattern that was forgotten and came back has lost its first rows.
  if (commonest.hasForgotten)
    sums = await recount(
      sums.map(({ pattern }) => pattern),
      scan,
    );
  return sums
    .sort((a, b) => b.count - a.count)
    .slice(0, limit)
    .map(({ pattern, count, level, first, last }) => ({
      pattern: pattern.replace(ANY_WORD, "*"),
      count,
      ...(level > 0 && { level: LEVELS[level - 1] as (typeof LEVELS)[number] }),
      ...(first <= last && { first, last }),
      query: `@pattern:${JSON.stringify(pattern)}`,
    }));
}
