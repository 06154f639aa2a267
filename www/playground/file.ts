// A run's values as a file. A run keeps only its latest values, so its source is read once more, at full speed.

import { JsonStringifyStream, type OutgoingEvent } from "json-sluice";
import { type Item, readItems } from "./description.js";
import type { Run } from "./run.js";

export const FILE_FORMATS = ["ndjson", "sse", "json-seq", "json"] as const;

export interface FileOptions {
  format: (typeof FILE_FORMATS)[number];
  /** Only SSE has a place for an event's name and id, so the other formats then get `{ event, id, value }`. */
  keepsEventFields: boolean;
  /** Write `null` for NaN and Infinity, which JSON cannot hold. */
  writesNull?: boolean;
}

function finiteOrNull(value: unknown): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(finiteOrNull);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, finiteOrNull(member)]));
}

function toOutgoing(item: Item, previous: Item | undefined, options: FileOptions): OutgoingEvent {
  const { name, path, event, id } = item;
  const bare = options.writesNull ? finiteOrNull(item.value) : item.value;
  const value = name === undefined ? bare : { name, path, value: bare };
  if (options.format !== "sse")
    return { value: options.keepsEventFields ? { event, id: id || undefined, value } : value };
  if (!options.keepsEventFields) return { value };
  // An id holds until the next one.
  const isNewId = id !== (previous?.id ?? "");
  return { value, event: event === "message" ? undefined : event, id: isNewId ? id : undefined };
}

/** As many values as the run had, so that one which stopped or failed gives the values that it showed. */
async function writeValues(run: Run, writer: WritableStreamDefaultWriter, options: FileOptions): Promise<void> {
  let left = run.valueCount;
  let previous: Item | undefined;
  for await (const items of readItems(() => run.source.open(), run.description, { onError: () => {} })) {
    for (const item of items) {
      await writer.write(toOutgoing(item, previous, options)).catch((error: Error) => {
        throw new TypeError(`The value from line ${item.line} cannot be saved. ${error.message}`);
      });
      previous = item;
      if (--left === 0) return writer.close();
    }
  }
  throw new Error("The source has changed since the run. Run it again.");
}

export async function toFile(run: Run, options: FileOptions): Promise<File> {
  const { readable, writable } = new JsonStringifyStream({ format: options.format, meta: true });
  const bytes = new Response(readable).blob();
  // When a body fails, a Response says only "Failed to fetch". The writer gets the real error.
  bytes.catch(() => {});
  await writeValues(run, writable.getWriter(), options);
  return new File([await bytes], `values.${options.format}`);
}
