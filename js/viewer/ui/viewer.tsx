/** @jsxImportSource preact */

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Layout } from "../../log/index.js";
import { keyOf } from "../rows.js";
import type { Session } from "../state/session.js";
import type { Range } from "../types.js";
import { Detail } from "./detail.js";
import { FieldList } from "./field-list.js";
import { Chips, QueryBox } from "./filters.js";
import { Header } from "./header.js";
import { Help } from "./help.js";
import { TimeHistogram } from "./histogram.js";
import { LayoutForm } from "./layout-form.js";
import { RowList } from "./list.js";
import { Notices } from "./notices.js";
import { Patterns } from "./patterns.js";
import { StatusBar } from "./status.js";

/** In a narrower viewer the field list starts folded away. */
const FIELD_LIST_PIXELS = 1100;
const SHORTCUTS: Record<string, string> = { "/": ".query", g: ".go-to" };

type Panel = "Layout" | "Help";

interface Props {
  session: Session;
  /** How often the element has been put into a page. */
  connections: number;
  /** Opens the same sources again. */
  onReopen: (layout: Layout) => void;
}

function Chart({ session }: { session: Session }) {
  const { search, filter, clock, loader, cursor } = session;
  const hasTimes = useRef(false);
  const histogram = search?.histogram;
  hasTimes.current ||= !!histogram?.buckets.length;
  const chart = useMemo(() => {
    // The bars of a remote file's window are all loaded, and a range would search the whole file for them.
    const onRange = (range: Range): void =>
      loader.isPartial && !session.search?.isFiltered ? cursor.goToTime(range.from) : session.refine({ range });
    return <TimeHistogram histogram={histogram} chips={filter.chips} clock={clock} onRange={onRange} />;
  }, [histogram, filter.chips, session, clock, loader, cursor]);
  return hasTimes.current ? chart : null;
}

export function Viewer({ session, connections, onReopen }: Props) {
  const { cursor } = session;
  const root = useRef<HTMLDivElement>(null);
  const lastFocused = useRef<Element | null>(null);
  const [hasFieldList, setFieldList] = useState(false);
  const [hasPatterns, setPatterns] = useState(!!session.filter.pattern);
  const [panel, setPanel] = useState<Panel>();
  const panels: Panel[] = session.canReopen || session.loader.mustCarryOn ? ["Layout", "Help"] : ["Help"];
  const focusRows = (): void => root.current?.querySelector<HTMLElement>(".rows")?.focus({ preventScroll: true });

  useLayoutEffect(() => setFieldList((root.current?.clientWidth ?? 0) >= FIELD_LIST_PIXELS), []);
  // A bar, a chip or a button that goes away when it is pressed would leave the focus nowhere.
  useLayoutEffect(() => {
    const observer = new MutationObserver(() => {
      if (lastFocused.current?.isConnected !== false) return;
      lastFocused.current = null;
      const page = root.current?.ownerDocument;
      if (page?.activeElement === page?.body) focusRows();
    });
    observer.observe(root.current as Node, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, []);

  const closeDetail = (): void => {
    cursor.select(undefined);
    focusRows();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // The target may be a control of the page's own, in a slot.
    const isTyping = (event.composedPath()[0] as Element).matches("input, select, textarea, [contenteditable]");
    if (isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    const selector = SHORTCUTS[event.key];
    if (selector) {
      const box = root.current?.querySelector<HTMLInputElement>(selector);
      box?.focus();
      // A place is typed anew each time, and a query is added to.
      if (event.key === "g") box?.select();
      event.preventDefault();
    } else if (event.key === "Escape" && cursor.selected) {
      closeDetail();
    }
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it listens for the keys and the focus of all that is inside it.
    <div
      ref={root}
      class="viewer"
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onFocusIn={({ target }) => {
        lastFocused.current = target as Element;
      }}
    >
      <Header session={session} />
      <div class="filters">
        <div class="query-bar">
          <QueryBox session={session} onLeave={focusRows} />
          <button type="button" aria-pressed={hasFieldList} onClick={() => setFieldList(!hasFieldList)}>
            Fields
          </button>
          <button type="button" aria-pressed={hasPatterns} onClick={() => setPatterns(!hasPatterns)}>
            Patterns
          </button>
          {panels.map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={panel === name}
              onClick={() => setPanel(panel === name ? undefined : name)}
            >
              {name}
            </button>
          ))}
        </div>
        <Notices session={session} onRetry={() => onReopen(session.layout)} />
        {panel === "Layout" && <LayoutForm session={session} onApply={onReopen} />}
        {panel === "Help" && <Help />}
        <Chips session={session} />
        <Chart session={session} />
        {hasPatterns && session.search && <Patterns session={session} search={session.search} />}
      </div>
      <div class="split">
        {hasFieldList && <FieldList session={session} />}
        <RowList session={session} connections={connections} />
        {cursor.selected && (
          <Detail key={keyOf(cursor.selected)} row={cursor.selected} session={session} onClose={closeDetail} />
        )}
      </div>
      <StatusBar session={session} onLeave={focusRows} />
    </div>
  );
}
