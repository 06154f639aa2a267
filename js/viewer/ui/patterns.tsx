/** @jsxImportSource preact */

// The kinds of message among the rows. Choosing one filters the rows and leaves this list as it is, to choose the next.

import { useCallback, useState } from "preact/hooks";
import type { LogView } from "../../log/index.js";
import type { Clock } from "../clock.js";
import { counted, digits, messageOf } from "../format.js";
import { type Kind, MAX_PATTERNS, PatternFinder } from "../state/patterns.js";
import type { Search } from "../state/search.js";
import type { Session } from "../state/session.js";
import { Stamp } from "./row.js";
import { Text } from "./text.js";
import { useDerived } from "./use-view.js";

function captionOf(kinds: Kind[], { filter, loader }: Session, search: Search): string {
  const total =
    kinds.length === MAX_PATTERNS ? `The ${MAX_PATTERNS} commonest patterns` : counted(kinds.length, "pattern");
  if (loader.isPartial && search.patterned === loader.log) return `${total} in the rows that are loaded.`;
  if (filter.range) return `${total}, ${digits(kinds.filter(({ isNew }) => isNew).length)} new in the chosen time.`;
  return search.histogram?.buckets.length ? `${total}. Choose a time above to see which are new.` : `${total}.`;
}

function KindRow(props: { kind: Kind; clock: Clock; isChosen: boolean; onToggle: () => void }) {
  const { kind, clock, isChosen, onToggle } = props;
  return (
    <tr class={isChosen ? "chosen" : undefined}>
      <td class="count">{digits(kind.count)}</td>
      <td class={`level level-${kind.level ?? "other"}`}>{kind.level}</td>
      <td class="pattern">
        <button type="button" aria-pressed={isChosen} onClick={onToggle}>
          {kind.isNew && <span class="badge warn">new</span>} <Text text={kind.pattern} />
        </button>
      </td>
      {[kind.first, kind.last].map((time) => (
        <td class="muted">
          <Stamp time={time} clock={clock} />
        </td>
      ))}
    </tr>
  );
}

export function Patterns({ session, search }: { session: Session; search: Search }) {
  const { filter, clock, loader } = session;
  const [finder] = useState(() => new PatternFinder());
  // The rows before the range can still be coming when those in it are all there.
  const isLoading = !!loader.loading;
  const work = useCallback(
    async (view: LogView, signal: AbortSignal) => ({ view, kinds: await finder.find(search, view, signal) }),
    [search, isLoading],
  );
  const { value, failure, isStale } = useDerived(search.patterned, work);
  // The last filter's table stays until the next is ready, so that nothing jumps, but it may not say what is new.
  const isCurrent = value?.view === search.patterned;
  const kinds = isCurrent ? value.kinds : value?.kinds.map((kind) => ({ ...kind, isNew: false }));
  const isBusy = isStale || !session.isSettled;
  return (
    <section class="patterns" aria-label="Patterns" aria-busy={isBusy}>
      <p class="muted">
        {isCurrent && captionOf(value.kinds, session, search)} {isBusy && <span class="late">Counting…</span>}
      </p>
      {failure !== undefined && <p class="notice danger">{messageOf(failure)}</p>}
      {!!kinds?.length && (
        <div class="pattern-table">
          <table class="mono">
            <thead>
              <tr>
                <th class="count">Rows</th>
                <th>Level</th>
                <th class="pattern">Message</th>
                <th>First</th>
                <th>Last</th>
              </tr>
            </thead>
            <tbody>
              {kinds.map((kind) => {
                const isChosen = kind.query === filter.pattern;
                const toggle = (): void => session.refine({ pattern: isChosen ? undefined : kind.query });
                return <KindRow key={kind.query} kind={kind} clock={clock} isChosen={isChosen} onToggle={toggle} />;
              })}
            </tbody>
          </table>
        </div>
      )}
    </section>
  );
}
