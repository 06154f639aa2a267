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

/** `a.b=1  c=two`, without the fields that `isHidden` picks. */
export function preview(value: unknown, isHidden?: (field: string, member: unknown) => boolean): string {
  let text = "";
  const visit = (member: unknown, name: string): void => {
    if (name && isHidden?.(name, member)) return;
    const label = name && `${clip(name)}=`;
    if (!isContainer(member)) {
      text += `${label}${clip(formatScalar(member))}  `;
      return;
    }
    let isEmpty = true;
    for (const key in member) {
      if (text.length > PREVIEW_CHARACTERS || name.length > PREVIEW_CHARACTERS) return;
      isEmpty = false;
      visit(member[key], name ? `${name}.${key}` : key);
    }
    if (isEmpty) text += `${label}${Array.isArray(member) ? "[]" : "{}"}  `;
  };
  visit(value, "");
  return clip(text.trimEnd());
}
