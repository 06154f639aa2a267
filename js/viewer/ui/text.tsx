/** @jsxImportSource preact */

// Text from a log. Whatever it holds, it stays text, and it cannot change how the text beside it reads.

import { hasAnsi, spansOf } from "../ansi.js";
import { codeOf, HIDDEN_CHARACTER } from "../format.js";

/** Splitting at a pattern with a group puts what it matched at the odd places. */
const withMarks = (text: string) =>
  text.split(HIDDEN_CHARACTER).map((piece, at) => (at % 2 === 0 ? piece : <mark>{codeOf(piece)}</mark>));

const withColours = (text: string) =>
  spansOf(text).map((span) => (
    <span class="ansi" style={{ "--ansi": span.colour, fontWeight: span.isBold ? "bold" : undefined }}>
      {withMarks(span.text)}
    </span>
  ));

/**
 * Without `<bdi>`, Hebrew or Arabic would draw the number after it to its other side. With `isRaw`, a terminal's codes
 * are shown and not obeyed.
 */
export function Text({ text, isRaw }: { text: string; isRaw?: boolean | undefined }) {
  return <bdi>{hasAnsi(text) && !isRaw ? withColours(text) : withMarks(text)}</bdi>;
}
