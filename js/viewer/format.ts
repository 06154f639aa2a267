// Short text for counts, sizes and values. However large a value is, only a little of it is looked at.

const PREVIEW_CHARACTERS = 400;
const TITLE_NAMES = 5;
const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];

export const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

export const digits = (amount: number): string => amount.toLocaleString("en");

/** "1 row", "2,048 rows". */
export const counted = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${digits(amount)} ${amount === 1 ? noun : plural}`;

/** "a.log, b.log, c.log and 4 more". */
export function titleOf(names: readonly string[]): string {
  const listed = names.slice(0, TITLE_NAMES).join(", ");
  return names.length > TITLE_NAMES ? `${listed} and ${digits(names.length - TITLE_NAMES)} more` : listed;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(bytes || 1) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${BYTE_UNITS[power]}`;
}

/** A percentile is known to within 1%, so more digits would be noise. */
export const formatEstimate = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export function clip(text: string, length = PREVIEW_CHARACTERS): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export const formatScalar = (value: unknown): string => (Object.is(value, -0) ? "-0" : String(value));

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/**
 * Characters that draw nothing: controls other than white space, those that change the direction of text, and those of
 * no width. Joiners are not among them, since emoji and several scripts need them.
 */
export const HIDDEN_CHARACTER = /([^\P{Cc}\t\n\r]|[\p{Bidi_Control}\u200b\u2028\u2029\u2060\ufeff])/gu;

export const codeOf = (character: string): string =>
  `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;

/** For where there can be no markup, such as a tooltip. */
export const showHidden = (text: string): string => text.replace(HIDDEN_CHARACTER, (found) => `‹${codeOf(found)}›`);

/** A scalar or an empty container, under its dotted name. That of a value which is one itself is "". */
export interface Pair {
  field: string;
  value: unknown;
  text: string;
}

/** About a line's worth of a value's pairs, without the fields that `isHidden` picks. */
export function pairsOf(value: unknown, isHidden?: (field: string) => boolean): Pair[] {
  const pairs: Pair[] = [];
  let length = 0;
  const add = (field: string, member: unknown, text: string): void => {
    pairs.push({ field, value: member, text });
    length += field.length + text.length + "=  ".length;
  };
  const visit = (member: unknown, field: string): void => {
    if (field && isHidden?.(field)) return;
    if (!isContainer(member)) {
      add(field, member, clip(formatScalar(member)));
      return;
    }
    let isEmpty = true;
    for (const key in member) {
      if (length > PREVIEW_CHARACTERS || field.length > PREVIEW_CHARACTERS) return;
      isEmpty = false;
      visit(member[key], field ? `${field}.${key}` : key);
    }
    if (isEmpty) add(field, member, Array.isArray(member) ? "[]" : "{}");
  };
  visit(value, "");
  return pairs;
}

/** `a.b=1  c=two`. */
export function preview(value: unknown): string {
  const pairs = pairsOf(value).map(({ field, text }) => (field ? `${clip(field)}=${text}` : text));
  return clip(pairs.join("  "));
}
