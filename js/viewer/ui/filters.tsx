/** @jsxImportSource preact */

// The query box, and the bar of the other filters.

import { counted, digits, showHidden } from "../format.js";
import { GROUPS } from "../state/search.js";
import type { Session } from "../state/session.js";
import type { Chip } from "../types.js";

const CONTEXTS = [0, 1, 3, 5, 10];

export const labelOf = (chip: Chip): string => (chip === "bad" ? "not JSON" : chip);

export function QueryBox({ session, onLeave }: { session: Session; onLeave: () => void }) {
  return (
    <input
      type="search"
      class="query mono"
      aria-label="Query"
      aria-keyshortcuts="/"
      aria-invalid={session.queryFailure !== undefined}
      placeholder={'level:error status>=500 "timed out"'}
      spellcheck={false}
      autocapitalize="off"
      value={session.typed}
      onInput={({ currentTarget }) => session.type(currentTarget.value)}
      onKeyDown={({ key }) => {
        if (key === "Enter") session.submit();
        if (key === "ArrowDown") onLeave();
      }}
    />
  );
}

function LevelChips({ session }: { session: Session }) {
  const { search, filter } = session;
  const countOf = (chip: Chip): number => search?.countOf(chip) ?? 0;
  const hasLevels = GROUPS.some((chip) => chip !== "other" && countOf(chip) > 0);
  const isPresent = (chip: Chip): boolean => countOf(chip) > 0 && (chip !== "other" || hasLevels);
  const isCounted = (chip: Chip): boolean => filter.chips.includes(chip) || search?.countsEveryChip !== false;
  // A chip whose rows have not been downloaded may have some, so it stays on offer.
  const isOffered = (chip: Chip): boolean => filter.chips.includes(chip) || isPresent(chip) || !isCounted(chip);
  const remarkOn = (chip: Chip): string | false => {
    if (!isCounted(chip)) return false;
    if (chip === "bad") return hasLevels && "also counted by level";
    const lines = chip === "other" ? 0 : (search?.continuations[chip] ?? 0);
    return lines > 0 && `${digits(countOf(chip) - lines)} + ${counted(lines, "stack line")}`;
  };
  return [...GROUPS, "bad" as const].filter(isOffered).map((chip) => {
    const remark = remarkOn(chip);
    return (
      <span key={chip} class={`chip level-${chip}`}>
        <button
          type="button"
          aria-pressed={filter.chips.includes(chip)}
          aria-describedby={remark ? `remark-${chip}` : undefined}
          onClick={() => session.toggleChip(chip)}
        >
          {labelOf(chip)} {isCounted(chip) && <span>{digits(countOf(chip))}</span>}
        </button>
        {remark && <small id={`remark-${chip}`}>{remark}</small>}
      </span>
    );
  });
}

/** A stored view can name a file or a number that is not among the usual choices. */
function Choices({ session }: { session: Session }) {
  const { file = "", context = 0 } = session.filter;
  const { names } = session.loader;
  return (
    <>
      {(names.length > 1 || file) && (
        <select
          aria-label="File"
          value={file}
          onChange={({ currentTarget }) => session.refine({ file: currentTarget.value || undefined })}
        >
          {[...new Set(["", ...names, file])].map((name) => (
            <option key={name} value={name}>
              {name ? showHidden(name) : `All ${counted(names.length, "file")}`}
            </option>
          ))}
        </select>
      )}
      {session.search?.isFiltered && (
        <select
          aria-label="Context"
          value={(session.offered ?? session.filter).context ?? 0}
          onChange={({ currentTarget }) => session.refine({ context: Number(currentTarget.value) || undefined })}
        >
          {[...new Set([...CONTEXTS, context])].map((rows) => (
            <option key={rows} value={rows}>
              {rows === 0 ? "No context" : `${counted(rows, "row")} around`}
            </option>
          ))}
        </select>
      )}
    </>
  );
}

export function Chips({ session }: { session: Session }) {
  const { search, clock, filter } = session;
  const { range, pattern } = filter;
  const isCounting = !!search && (search.isCounting || !!session.loader.loading);
  return (
    <div class="chips" aria-busy={isCounting}>
      {session.left && (
        <button type="button" class="primary" onClick={() => session.goBack()}>
          Back to matches
        </button>
      )}
      {range && (
        <button
          type="button"
          aria-pressed="true"
          title="Show all times"
          onClick={() => session.refine({ range: undefined })}
        >
          {clock.formatRange(range)} ✕
        </button>
      )}
      {pattern && (
        <button
          type="button"
          aria-pressed="true"
          title={showHidden(pattern)}
          onClick={() => session.refine({ pattern: undefined })}
        >
          One pattern ✕
        </button>
      )}
      <LevelChips session={session} />
      {isCounting && <span class="muted late">Counting…</span>}
      <span class="choices">
        <Choices session={session} />
      </span>
    </div>
  );
}
