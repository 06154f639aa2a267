/** @jsxImportSource preact */

// What stands under the query: failures, and whatever could make the rows mislead.

import { useState } from "preact/hooks";
import { isTransient } from "../../fetch/backoff.js";
import type { LogView } from "../../log/index.js";
import { counted, formatBytes, messageOf, showHidden } from "../format.js";
import { isMisread } from "../rows.js";
import { readRows } from "../state/large-rows.js";
import type { Session } from "../state/session.js";
import { labelOf } from "./filters.js";
import { useDerived } from "./use-view.js";

const SAMPLE_ROWS = 200;
const NOT_UTF_8 =
  "Some lines are not UTF-8, so letters such as é show as �. If the file is Windows-1252, convert it: " +
  "iconv -f windows-1252 -t utf-8";

type Sentence = string | false | undefined;

/** The library's advice names its `layout` option, which here is a button. */
const inViewersWords = (note: string): string =>
  note
    .replace("set layout.timeZone", "set the zone under Layout")
    .replace("set layout.time", "set the field under Layout")
    .replace(/in layout\.\w+/, "under Layout");

async function hasOtherEncoding(view: LogView): Promise<boolean> {
  return (await readRows(view, 0, SAMPLE_ROWS)).some(isMisread);
}

/** What a failure of the source means for the rows. */
function aftermathOf({ loader }: Session): string {
  const { log, names, tail, failure } = loader;
  if (names.length === 1 && !tail && isTransient(failure) && (!log || loader.remote)) return "Trying again…";
  if (!log?.count) return "";
  return names.length > 1 ? "Only a file that failed lacks rows." : "The rows below are those read until then.";
}

/** What holds for the moment, and goes away by itself. */
function warningsOf({ search, loader }: Session): Sentence[] {
  const { tail, feeder } = loader;
  return [
    search?.isStopped && "The search was stopped, so matches may be missing. Enter runs it again.",
    tail?.trouble,
    feeder?.isPaused && feeder.isFull && "No more lines are read until you resume.",
  ];
}

/** What has been lost of a live log. */
function lossesOf({ loader }: Session): Sentence[] {
  const { log, tail, maxLiveBytes } = loader;
  const dropped = tail && log && "dropped" in log ? log.dropped : 0;
  return [
    !!tail?.gaps && `Reconnected ${counted(tail.gaps, "time")}. Lines sent meanwhile may be missing or repeated.`,
    dropped > 0 && `${counted(dropped, "old row")} dropped, to keep the latest ${formatBytes(maxLiveBytes)}.`,
  ];
}

/** A search of a large remote file downloads it, and so waits for the user. */
function Offer({ session }: { session: Session }) {
  const { offered, typed, filter, queryFailure, loader } = session;
  const size = formatBytes(loader.remote?.size ?? 0);
  const isTyped = session.needsEnter && typed !== filter.query && queryFailure === undefined;
  if (!offered && !isTyped) return null;
  const kept = offered?.chips.length ? ` for ${offered.chips.map(labelOf).join(" and ")} rows` : "";
  return (
    <p class="notice warn">
      {offered ? `A search${kept} downloads` : "Press Enter to search. It downloads"} all {size} of the file.{" "}
      <button type="button" onClick={() => (offered ? session.answerOffer(true) : session.submit())}>
        Search
      </button>{" "}
      {offered && (
        <button type="button" onClick={() => session.answerOffer(false)}>
          Cancel
        </button>
      )}
    </p>
  );
}

/** A note whose numbers have changed is still the one that has been read. */
const gistOf = (note: string): string => note.replace(/\d[\d,]*( (old )?(row|time)s?)?/g, "");

/** What lasts. Notes that have been read fold away, and any other still shows. */
function Notes({ losses, notes }: { losses: Sentence[]; notes: Sentence[] }) {
  const [read, setRead] = useState<readonly string[]>([]);
  const all = [...losses, ...notes].filter((note) => typeof note === "string");
  const unread = all.filter((note) => !read.includes(gistOf(note)));
  if (all.length === 0) return null;
  const isOpen = unread.length > 0;
  return (
    <div class="notes">
      <div>
        {unread.map((note) => (
          <p key={gistOf(note)} class={`notice ${losses.includes(note) ? "warn" : "note"}`}>
            {showHidden(inViewersWords(note))}
          </p>
        ))}
      </div>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setRead(isOpen ? [...read, ...unread.map(gistOf)] : [])}
      >
        {isOpen ? "Fold" : counted(all.length, "note")}
      </button>
    </div>
  );
}

export function Notices({ session, onRetry }: { session: Session; onRetry: () => void }) {
  const { search, loader, queryFailure, filter } = session;
  const shownInstead = filter.query.trim() ? `The list still shows ${filter.query}` : "The list is shown without it.";
  // A download's failure is also that of its searches, and is in its notes. Once is enough.
  const isNews = (text: string): boolean => loader.failure === undefined || !text.includes(messageOf(loader.failure));
  const isFailureNew = search?.failure !== undefined && isNews(messageOf(search.failure));
  const isOtherEncoding = useDerived(loader.log, hasOtherEncoding).value;
  return (
    <div class="notices">
      <div role="alert">
        {loader.failure !== undefined && (
          <p class="notice danger">
            {messageOf(loader.failure)} {aftermathOf(session)}{" "}
            {session.canReopen && (
              <button type="button" onClick={onRetry}>
                Open again
              </button>
            )}
          </p>
        )}
        {queryFailure !== undefined && (
          <p class="notice danger">
            {messageOf(queryFailure).replace(/\.?$/, ".")} {shownInstead}
          </p>
        )}
        {isFailureNew && <p class="notice danger">{messageOf(search.failure)} Matches may be missing.</p>}
      </div>
      <div aria-live="polite">
        <Offer session={session} />
        {warningsOf(session).map((text) => text && <p class="notice warn">{text}</p>)}
        <Notes
          losses={lossesOf(session)}
          notes={[
            ...session.remarks,
            ...loader.notes,
            isOtherEncoding && NOT_UTF_8,
            ...(search?.notes.filter(isNews) ?? []),
          ]}
        />
      </div>
    </div>
  );
}
