// Which files of a folder are opened. The rules are the same for a dropped folder and for one given to the command.

import { counted, digits, titleOf } from "./format.js";

/** How much of a file's start is looked at. */
export const HEAD_BYTES = 512;
const MAX_FILES = 1000;

export const isHidden = (name: string): boolean => name.startsWith(".");

export const isText = (head: Uint8Array): boolean => !head.subarray(0, HEAD_BYTES).includes(0);

/** A folder such as /var/log also holds databases and archives, whose bytes would be rows of noise. */
export const couldBeLog = (head: Uint8Array): boolean => isText(head) || (head[0] === 0x1f && head[1] === 0x8b);

/** Throws a RangeError past the limit, so that a home folder named by mistake is not read through. */
export function checkFileCount(count: number): void {
  if (count > MAX_FILES) throw new RangeError(`There are over ${digits(MAX_FILES)} files, so choose fewer.`);
}

export const leftOutText = (names: readonly string[]): string =>
  `Left out ${counted(names.length, "file")} that could not be read as text or gzip: ${titleOf(names)}.`;
