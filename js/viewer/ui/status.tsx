/** @jsxImportSource preact */

// The line under the rows: how many there are, the ways to somewhere else, and the export.

import { useState } from "preact/hooks";
import { counted, formatBytes, messageOf } from "../format.js";
import { canExport, exportRows } from "../state/export.js";
import type { Session } from "../state/session.js";

function countText({ search, loader }: Session): string {
  const { log, remote, isPartial } = loader;
  if (!search || !log) return "";
  const rows = counted(log.count, "row");
  const matches = counted(search.shown.matchCount, "match", "matches");
  if (!remote || !isPartial) return search.isFiltered ? `${matches} in ${rows}` : rows;
  const size = formatBytes(remote.size);
  if (search.isFiltered) return `${matches} in ${size}`;
  if (!remote.hasLater) return `The last ${rows} of ${size}`;
  if (!remote.hasEarlier) return `The first ${rows} of ${size}`;
  return `${rows}, ${Math.floor((100 * remote.loaded.start) / remote.size)}% into ${size}`;
}

function ExportButton({ session }: { session: Session }) {
  const [isBusy, setBusy] = useState(false);
  const save = async (): Promise<void> => {
    if (isBusy) return;
    setBusy(true);
    session.cursor.say(await exportRows(session).catch((error) => `Nothing was saved. ${messageOf(error)}`));
    setBusy(false);
  };
  return (
    <button type="button" disabled={!canExport(session)} onClick={save}>
      {isBusy ? "Exporting…" : "Export"}
    </button>
  );
}

export function StatusBar({ session, onLeave }: { session: Session; onLeave: () => void }) {
  const { search, loader, cursor } = session;
  const { loading } = loader;
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    const text = `${new FormData(event.target as HTMLFormElement).get("place")}`.trim();
    if (text && cursor.goTo(text)) onLeave();
  };
  return (
    <div class="bar status">
      <output aria-label="Count" aria-live={loader.liveState && "off"} aria-busy={!session.isSettled}>
        {countText(session)}
      </output>
      {!!loading?.bytes && <span class="muted">{formatBytes(loading.bytes)} read</span>}
      {search?.searched !== undefined && !search.isStopped && (
        <span class="searching late">
          <progress aria-label="Searching" value={search.searched} />
          <button type="button" onClick={() => search.stop()}>
            Stop
          </button>
        </span>
      )}
      {cursor.isMoving && search?.searched === undefined && (
        <span class="searching late">
          <progress aria-label="Going there" />
          <button type="button" aria-label="Stop going there" onClick={() => cursor.stop()}>
            Stop
          </button>
        </span>
      )}
      <output class="outcome" aria-label="Outcome">
        {cursor.notice}
      </output>
      {loader.isPartial &&
        (["start", "end"] as const).map((edge) => (
          <button key={edge} type="button" onClick={() => cursor.goToEdge(edge)}>
            {edge === "start" ? "Start" : "End"}
          </button>
        ))}
      <form class="place" onSubmit={onSubmit}>
        <input
          name="place"
          class="go-to"
          aria-label="Go to a line or a time"
          aria-keyshortcuts="g"
          placeholder="Go to line, time"
          autocomplete="off"
          enterkeyhint="go"
        />
      </form>
      <ExportButton session={session} />
    </div>
  );
}
