// The files of a drop, with those in its folders.

import { checkFileCount, couldBeLog, HEAD_BYTES, isHidden } from "./folder.js";

export interface Dropped {
  files: File[];
  /** The names of the files in folders that are no logs. */
  leftOut: string[];
}

/** A browser gives a folder's entries about a hundred at a time. */
async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (more.length === 0) return entries.sort((one, other) => one.name.localeCompare(other.name));
    entries.push(...more);
  }
}

/** The file under its path, since services' logs are often all called "app.log". Nothing is copied. */
async function logAt(entry: FileSystemFileEntry, name: string): Promise<File | undefined> {
  const file = await new Promise<File>((resolve, reject) => entry.file(resolve, reject));
  const head = new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer());
  return couldBeLog(head) ? new File([file], name, { lastModified: file.lastModified }) : undefined;
}

async function walk(folder: FileSystemDirectoryEntry, prefix: string, dropped: Dropped): Promise<void> {
  for (const entry of await entriesOf(folder)) {
    if (isHidden(entry.name)) continue;
    const name = prefix + entry.name;
    if (entry.isDirectory) {
      await walk(entry as FileSystemDirectoryEntry, `${name}/`, dropped);
    } else {
      const file = await logAt(entry as FileSystemFileEntry, name).catch(() => undefined);
      if (file) dropped.files.push(file);
      else dropped.leftOut.push(name);
      checkFileCount(dropped.files.length + dropped.leftOut.length);
    }
  }
}

/** Call it during the event, after which a browser empties `transfer`. */
export async function readDrop(transfer: DataTransfer): Promise<Dropped> {
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const dropped: Dropped = { files: [], leftOut: [] };
  for (const { entry, file } of items) {
    if (entry?.isDirectory)
      await walk(entry as FileSystemDirectoryEntry, items.length > 1 ? `${entry.name}/` : "", dropped);
    else if (file) dropped.files.push(file);
  }
  if (dropped.files.length === 0) throw new TypeError("What was dropped has no text or gzip file that can be read.");
  return dropped;
}
