/** What `copyOf` last read. It is stored so that no optimiser drops the read. */
const lastRead = new Uint16Array(1);

/**
 * A part of a text, as a string that does not keep the text alive, as a substring would. Joining two pieces only links
 * them, and reading a character of the result then makes the engine copy them into one.
 */
export function copyOf(text: string, start: number, end: number): string {
  if (end - start < 2) return text.substring(start, end);
  const copy = text.charAt(start) + text.substring(start + 1, end);
  lastRead[0] = copy.charCodeAt(1);
  return copy;
}
