// Saves the rows in the list as a file.

import type { LogView, Row } from "../../log/index.js";
import { counted } from "../format.js";
import { isMisread } from "../rows.js";
import type { Session } from "./session.js";

/** Long enough for a browser to have begun the download. */
const LINK_MILLISECONDS = 60_000;
const MAX_NAME_CHARACTERS = 60;
const PAGE_ROWS = 2000;

/** Whether a file saved now could be taken for all the matches, and not be. */
export const canExport = ({ search, loader, queryFailure }: Session): boolean =>
  !!search && !search.isIncomplete && !loader.loading && queryFailure === undefined;

function download(blob: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_MILLISECONDS);
}

/** A JSON record keeps its own text, with one more member. Any other row becomes a record, so that all of it is NDJSON. */
function lineWithSource({ raw, error, wrapper, time, level, message }: Row, source: string | undefined): string {
  const text = raw.trim();
  // The pieces of a record that Docker split are each an object on a line of its own.
  const isSplit = !!wrapper && text.includes("}\n{");
  if (!error && !isSplit && /^\{\s*"/.test(text)) {
    return `{"@source":${JSON.stringify(source)},${text.slice(1).replace(/[\r\n]\s*/g, "")}\n`;
  }
  const stamp = time === undefined ? undefined : new Date(time);
  return `${JSON.stringify({ "@source": source, time: stamp, level, message, raw: raw === message ? undefined : raw })}\n`;
}

/** Also counts the rows whose text is not all of their bytes: those that are not UTF-8, or are over the size limit. */
async function withSources(
  view: LogView,
  { loader: { names }, filter: { context } }: Session,
): Promise<{ blob: Blob; inexact: number }> {
  const pieces: Blob[] = [];
  let inexact = 0;
  // Rows that arrive meanwhile would move the others in a merged view, so this reads matches that are never updated.
  const frozen = await view.filter({ context });
  for (let start = 0; start < frozen.count; start += PAGE_ROWS) {
    const rows = await frozen.rows(start, start + PAGE_ROWS);
    pieces.push(new Blob([rows.map((row) => lineWithSource(row, names[row.source ?? 0])).join("")]));
    inexact += rows.filter((row) => row.error?.code === "limit" || isMisread(row)).length;
  }
  return { blob: new Blob(pieces, { type: "application/x-ndjson" }), inexact };
}

function fileNameOf({ name, loader, search }: Session): string {
  const stem =
    loader.names.length > 1 ? `${loader.names.length}-logs` : name.replace(/(\.(nd)?jsonl?|\.log)?(\.gz)?$/, "");
  return `${stem.slice(0, MAX_NAME_CHARACTERS)}-${search?.isFiltered ? "matches" : "rows"}.ndjson`;
}

/** What a saved file lacks, as the end of a sentence. */
function shortfallOf({ loader, search }: Session): string {
  const waiting = loader.feeder?.isPaused ? loader.feeder.waitingLines : 0;
  if (waiting > 0) return `, without the ${counted(waiting, "line")} waiting. Resume to export those too.`;
  if (loader.failure !== undefined) return ", from what was read before the failure.";
  if (loader.isPartial && !search?.isFiltered) return ": those that are loaded, and not the whole file.";
  return loader.liveState && loader.liveState !== "ended" ? ": those that had arrived." : ".";
}

/** Applies what has been typed, waits for its search to end, and saves the result. Resolves with what to tell the user. */
export async function exportRows(session: Session): Promise<string> {
  session.submit();
  const { search, loader } = session;
  const shown = search?.shown;
  await search?.update();
  if (!search || !shown || shown !== session.search?.shown || !canExport(session)) {
    return "Nothing was saved, since the search did not finish. Run it again, and then export.";
  }
  const { count } = shown;
  if (count === 0) return "Nothing was saved, since there are no rows in the list.";
  const { blob, inexact } =
    loader.names.length > 1 ? await withSources(shown, session) : { blob: await shown.toBlob(), inexact: 0 };
  download(blob, fileNameOf(session));
  const saved = `Saved ${counted(count, "row")}${shortfallOf(session)}`;
  if (inexact === 0) return saved;
  return `${saved} Of ${counted(inexact, "row")}, too long or not UTF-8, only an export of its file alone has every byte.`;
}
