/** @jsxImportSource preact */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Row } from "../../log/index.js";
import { isSameRow, keyOf } from "../rows.js";
import type { Session } from "../state/session.js";
import { Cells, Columns, Heading } from "./row.js";
import { RowWindow } from "./row-window.js";
import { ROW_HEIGHT } from "./scroller.js";

/** What stands in place of the rows when there are none. It never calls a result empty that is only unfinished. */
function emptyText({ search, loader, isSettled }: Session): string | undefined {
  if (loader.failure !== undefined || search?.isIncomplete) return undefined;
  if (!search || loader.loading) return "Loading…";
  if (loader.liveState && loader.liveState !== "ended") {
    return search.isFiltered ? "No row matches so far." : "No rows have come yet.";
  }
  if (!isSettled) return "Searching…";
  return search.isFiltered ? "No row matches." : "There are no rows.";
}

/** Rows may be left out only where the context after one match ends and that before the next begins. */
function isAfterGap(rows: readonly Row[], at: number, context: number): boolean {
  return (
    context > 0 &&
    at >= context &&
    rows.slice(at - context, at + context).filter((row) => row.isContext).length === 2 * context
  );
}

function classOf(rows: readonly Row[], at: number, context: number): string {
  const { error, isContext } = rows[at] as Row;
  return ["log-row", error && "bad", isContext && "context", isAfterGap(rows, at, context) && "after-gap"]
    .filter(Boolean)
    .join(" ");
}

export function RowList({ session, connections }: { session: Session; connections: number }) {
  const { cursor, clock } = session;
  const context = (session.search?.isFiltered && session.filter.context) || 0;
  const element = useRef<HTMLDivElement>(null);
  const [, setDraws] = useState(0);
  const [rowWindow] = useState(() => new RowWindow(session, () => setDraws((draws) => draws + 1)));
  const [columns] = useState(() => new Columns());
  const { scroller, snapshot } = rowWindow;
  const { first, rows } = rowWindow.visible;
  columns.fit(snapshot.rows, session.columns, session.loader.names);

  useLayoutEffect(() => rowWindow.attach(element.current as HTMLElement), [rowWindow, connections]);
  useLayoutEffect(() => {
    cursor.top = rows[0] ?? cursor.top;
    rowWindow.refresh();
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const page = Math.max(1, Math.floor(scroller.height / ROW_HEIGHT) - 1);
    const steps: Record<string, number> = {
      ArrowDown: 1,
      j: 1,
      ArrowUp: -1,
      k: -1,
      PageDown: page,
      PageUp: -page,
      Enter: 0,
    };
    const step = steps[event.key];
    if (step !== undefined) cursor.step(step);
    else if (event.key === "Home" || event.key === "End") cursor.goToEdge(event.key === "Home" ? "start" : "end");
    else return;
    event.preventDefault();
  };

  const active = rows.find((row) => isSameRow(row, cursor.selected));
  const sizes = {
    "--row-height": `${ROW_HEIGHT}px`,
    "--line-width": `${columns.lineWidth}ch`,
    "--source-width": columns.sourceWidth,
  };
  return (
    <div class="list mono" style={sizes}>
      <Heading columns={columns} zone={clock.zone} onRemove={(field) => session.toggleColumn(field)} />
      <div
        ref={element}
        class={context ? "rows has-context" : "rows"}
        role="listbox"
        aria-label="Rows"
        aria-activedescendant={active && keyOf(active)}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onScroll={() => rowWindow.onScroll()}
      >
        <div>
          <div class="rows-window" style={{ height: `${scroller.height}px` }}>
            <div style={{ marginTop: `${-(scroller.place % ROW_HEIGHT)}px` }}>
              {rows.map((row, at) =>
                row ? (
                  // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys.
                  <div
                    key={keyOf(row)}
                    id={keyOf(row)}
                    role="option"
                    class={classOf(snapshot.rows, first + at - snapshot.start, context)}
                    aria-description={row.isContext ? "context" : undefined}
                    aria-selected={row === active}
                    aria-posinset={first + at + 1}
                    aria-setsize={snapshot.count}
                    onClick={() => cursor.select(row)}
                  >
                    <Cells row={row} columns={columns} clock={clock} />
                  </div>
                ) : (
                  <div key={`blank-${at}`} class="log-row blank" />
                ),
              )}
            </div>
          </div>
        </div>
      </div>
      {snapshot.count === 0 && !session.search?.shown.count && <p class="empty">{emptyText(session)}</p>}
    </div>
  );
}
