/** @jsxImportSource preact */

import { useMemo, useState } from "preact/hooks";
import { type Row, termFor } from "../../log/index.js";
import type { Operand } from "../../options/types.js";
import { digits, showHidden } from "../format.js";
import type { Session } from "../state/session.js";
import { windowOf } from "../window.js";
import { Text } from "./text.js";
import { LongText, Tree } from "./tree.js";

function Content({ row, session }: { row: Row; session: Session }) {
  const onFilter = (field: string, value: Operand): void => session.addTerm(termFor(field, value));
  return (
    <div class="detail-body">
      {row.time !== undefined && <p class="muted">{`${session.clock.format(row.time)} ${session.clock.zone}`}</p>}
      {row.error ? (
        <>
          <pre class="trace">
            <LongText text={row.message ?? row.raw} />
          </pre>
          <p class="muted">
            <Text text={row.error.message} />
          </p>
        </>
      ) : (
        <Tree row={row} value={row.value} field="" onFilter={onFilter} />
      )}
      {row.wrapper && (
        <details open>
          <summary>Wrapper</summary>
          <Tree row={row} value={row.wrapper} field="wrapper" onFilter={onFilter} />
        </details>
      )}
      <details>
        <summary>Raw line</summary>
        <pre class="trace">
          <LongText text={row.raw} isRaw />
        </pre>
      </details>
    </div>
  );
}

export function Detail({ row, session, onClose }: { row: Row; session: Session; onClose: () => void }) {
  const { names } = session.loader;
  const [copyLabel, setCopyLabel] = useState("Copy line");
  const copy = async ({ target }: Event): Promise<void> => {
    try {
      await windowOf(target as Element).navigator.clipboard.writeText(row.raw);
      setCopyLabel("Copied");
    } catch {
      setCopyLabel("The browser refused to copy");
    }
  };
  // A live log redraws at every frame, and a large value's tree should not.
  const content = useMemo(() => <Content row={row} session={session} />, [row, session]);
  return (
    <article class="detail" aria-label="Row details">
      <div class="bar">
        <strong class="title">
          {row.line === undefined ? `At byte ${digits(row.offset)}` : `Line ${digits(row.line)}`}
          {names.length > 1 && ` of ${showHidden(names[row.source ?? 0] ?? "")}`}
        </strong>
        {session.search?.isFiltered && (
          <button type="button" onClick={() => session.showInContext()}>
            In context
          </button>
        )}
        <button type="button" aria-live="polite" onClick={copy}>
          {copyLabel}
        </button>
        <button type="button" aria-label="Close details" onClick={onClose}>
          ✕
        </button>
      </div>
      {content}
    </article>
  );
}
