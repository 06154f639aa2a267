/** @jsxImportSource preact */

// The query box and the chips.

import { digits } from "../format.js";
import { GROUPS } from "../state/search.js";
import type { Session } from "../state/session.js";
import type { Chip } from "../types.js";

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

export function Chips({ session }: { session: Session }) {
  const { search, clock, filter } = session;
  const { chips, range } = filter;
  const countOf = (chip: Chip): number => search?.countOf(chip) ?? 0;
  const hasLevels = GROUPS.some((chip) => chip !== "other" && countOf(chip) > 0);
  const isPresent = (chip: Chip): boolean => countOf(chip) > 0 && (chip !== "other" || hasLevels);
  const isCounted = (chip: Chip): boolean => chips.includes(chip) || search?.countsEveryChip !== false;
  // A chip whose rows have not been downloaded may have some, so it stays on offer.
  const isOffered = (chip: Chip): boolean => chips.includes(chip) || isPresent(chip) || !isCounted(chip);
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
          {clock.formatShort(range.from)} to {clock.formatShort(range.to)} ✕
        </button>
      )}
      {[...GROUPS, "bad" as const].filter(isOffered).map((chip) => (
        <button
          key={chip}
          type="button"
          class={`chip level-${chip}`}
          aria-pressed={chips.includes(chip)}
          onClick={() => session.toggleChip(chip)}
        >
          {labelOf(chip)} {isCounted(chip) && <span>{digits(countOf(chip))}</span>}
        </button>
      ))}
      {isCounting && <span class="muted late">Counting…</span>}
    </div>
  );
}
