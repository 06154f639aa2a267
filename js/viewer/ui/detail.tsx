/** @jsxImportSource preact */

import { useMemo, useState } from "preact/hooks";
import { type Row, termFor } from "../../log/index.js";
import type { Operand } from "../../options/types.js";
import { digits, showHidden } from "../format.js";
import { recordOf } from "../rows.js";
import type { Session } from "../state/session.js";
import { windowOf } from "../window.js";
import { Text } from "./text.js";
import { LongText, Tree } from "./tree.js";

/** A line of text that was read as a record, of which it is no news that it is not JSON. */
const isTextRecord = ({ error, raw, inherits, time, level, attributes }: Row): boolean =>
  error?.code !== "limit" &&
  !raw.trimStart().startsWith("{") &&
  !inherits &&
  (time ?? level ?? attributes) !== undefined;

function Content({ row, session }: { row: Row; session: Session }) {
  const onFilter = (field: string, value: Operand): void => session.addTerm(termFor(field, value));
  const record = recordOf(row);
  // A JSON record shows its message among its members.
  const text = record === undefined ? (row.message ?? row.raw) : row.attributes && row.message;
  return (
    <div class="detail-body">
      {row.time !== undefined && <p class="muted">{`${session.clock.format(row.time)} ${session.clock.zone}`}</p>}
      {text !== undefined && (
        <pre class="trace">
          <LongText text={text} />
        </pre>
      )}
      {record !== undefined && <Tree row={row} value={record} field="" onFilter={onFilter} />}
      {row.error && !isTextRecord(row) && (
        <p class="muted">
          <Text text={row.error.message} />
        </p>
      )}
      {row.wrapper && (
        <details open>
          <summary>Wrapper</summary>
          <Tree row={row} value={row.wrapper} field="wrapper" onFilter={onFilter} />
        </details>
      )}
      {row.attributes && !row.error && (
        <details>
          <summary>Whole record</summary>
          <Tree row={row} value={row.value} field="" onFilter={onFilter} />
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
