// A terminal's escape codes in text, as spans with a colour and a weight. Every other code is dropped.

import Anser from "anser";
import ansiRegex from "ansi-regex";

const ESCAPE = "\u001b";
const ANY_CODE = new RegExp(`${ansiRegex().source}|${ESCAPE}(?:\\[[\\d;]*$)?`, "g");
const STYLE_CODE = new RegExp(`^${ESCAPE}\\[[\\d;]*m$`);

export interface Span {
  text: string;
  /** As CSS writes it. */
  colour: string | undefined;
  isBold: boolean;
}

export const hasAnsi = (text: string): boolean => text.includes(ESCAPE);

export function spansOf(text: string): Span[] {
  // Anser knows only the codes that style text. After another, or one that is cut off, it loses the colour or the text.
  const styled = text.replace(ANY_CODE, (code) => (STYLE_CODE.test(code) ? code : ""));
  return Anser.ansiToJson(styled, { remove_empty: true }).map(({ content, fg, decorations }) => ({
    text: content,
    colour: fg ? `rgb(${fg})` : undefined,
    isBold: decorations.includes("bold"),
  }));
}
