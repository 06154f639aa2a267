// Finds text in a segment's rows. The core rules most rows out by their bytes. It also has the last word on ASCII, while
// other letters and regular expressions need the host's knowledge of Unicode.

import { keepCandidates, keepHolding, type Rows, type SegmentText, searchableTexts } from "../../engine/log.js";

/**
 * Characters whose bytes the core cannot look for: those with a short escape, halves of a pair, the one that stands for
 * invalid bytes, and letters outside ASCII that have another case.
 */
const UNSEARCHABLE = /["\\/\p{Cc}\p{Cs}\ufffd]|(?![\0-\x7f])[\p{Cased}\p{Changes_When_Casemapped}]/u;
/** A longer needle rules out no more rows, and would make the worst case slower. */
const NEEDLE_CHARACTERS = 24;

function needleIn(text: string): string {
  const longest = text.split(UNSEARCHABLE).reduce((best, run) => (run.length > best.length ? run : best));
  return [...longest].slice(0, NEEDLE_CHARACTERS).join("").toLowerCase();
}

export function union(first: Rows, second: Rows): Rows {
  const both = new Uint32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both.sort().filter((row, at) => at === 0 || row !== both[at - 1]);
}

/** The rows that may hold one of `forms`. */
export function candidatesFor(text: SegmentText, rows: Rows, forms: readonly string[]): Rows {
  const needles = [...new Set(forms.map(needleIn))];
  return needles.includes("") ? rows : needles.map((needle) => keepCandidates(text, rows, needle)).reduce(union);
}

export function keepMatching(text: SegmentText, rows: Rows, regex: RegExp, removesColours: boolean): Rows {
  const texts = searchableTexts(text, rows, removesColours);
  // `search`, unlike `test`, keeps no state in a pattern with the g or y flag.
  return rows.filter((_, at) => (texts[at] as string).search(regex) >= 0);
}

export function keepWithText(text: SegmentText, rows: Rows, wanted: string, removesColours: boolean): Rows {
  // An accented letter can be one character, or a letter and a mark, as in file names from macOS.
  const forms = [...new Set([wanted, wanted.normalize("NFC"), wanted.normalize("NFD")])];
  const candidates = candidatesFor(text, rows, forms);
  if (/^\p{ASCII}*$/u.test(wanted)) return keepHolding(text, candidates, wanted.toLowerCase(), removesColours);
  // The core gives half of a surrogate pair as U+FFFD.
  const patterns = forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\p{Cs}/gu, "\ufffd"));
  return keepMatching(text, candidates, new RegExp(patterns.join("|"), "iu"), removesColours);
}
