/** @jsxImportSource preact */

// The log's fields. One that is unfolded shows its top values and percentiles among the rows in the list.

import { useCallback, useState } from "preact/hooks";
import { type LogView, termFor } from "../../log/index.js";
import type { Operand } from "../../options/types.js";
import { counted, digits, formatEstimate, isContainer, messageOf, preview, showHidden } from "../format.js";
import type { Session } from "../state/session.js";
import { p50Of, p95Of, type Summary, summarise } from "../state/summary.js";
import { Text } from "./text.js";
import { useDerived, useFields } from "./use-view.js";

interface FieldProps {
  session: Session;
  field: string;
  fields: readonly string[];
}

/** `status:200` also keeps "200" and [200], and must not if those are listed apart from it. */
function termAmong(values: readonly unknown[], field: string, value: unknown): string {
  const exact = values.some((other) => typeof other !== typeof value);
  return termFor(field, value as Operand, { exact });
}

/** A value that filters when it is clicked. */
function Value({ session, field, value, among }: Omit<FieldProps, "fields"> & { value: unknown; among: unknown[] }) {
  const text = value === "" ? '""' : preview(value);
  return (
    <button
      type="button"
      class="value mono"
      title={showHidden(text)}
      disabled={isContainer(value)}
      onClick={() => session.addTerm(termAmong(among, field, value))}
    >
      <Text text={text} />
    </button>
  );
}

function TopValues({ session, field, counts }: Omit<FieldProps, "fields"> & Pick<Summary, "counts">) {
  const { values, other, missing, approximate } = counts;
  const total = values.reduce((sum, { count }) => sum + count, other);
  const listed = values.map(({ value }) => value);
  const rest = [
    other > 0 && `${digits(other)} with other values`,
    missing > 0 && `${digits(missing)} without it`,
    approximate && "approximate, among so many values",
  ];
  return (
    <>
      <ul aria-label={`Top values of ${field}`}>
        {values.map(({ value, count }) => (
          <li key={`${typeof value} ${preview(value)}`} style={{ "--share": `${(100 * count) / total}%` }}>
            <Value session={session} field={field} value={value} among={listed} />
            <span>{digits(count)}</span>
            <button
              type="button"
              title="Leave out"
              aria-label={`Leave out ${preview(value)}`}
              disabled={isContainer(value)}
              onClick={() => session.addTerm(`-${termAmong(listed, field, value)}`)}
            >
              −
            </button>
          </li>
        ))}
      </ul>
      <p class="muted">{rest.filter(Boolean).join("; ")}</p>
    </>
  );
}

function Groups({ session, field, summary }: Omit<FieldProps, "fields"> & { summary: Summary }) {
  const { by, groups, groupCount } = summary;
  return (
    <table aria-label={`${field} by ${by}`}>
      <thead>
        <tr>
          <th>{groupCount > groups.length ? `Top ${groups.length} of ${digits(groupCount)}` : <Text text={by} />}</th>
          <th>p50</th>
          <th>p95</th>
        </tr>
      </thead>
      <tbody>
        {groups.map((stats) => (
          <tr key={`${typeof stats.group} ${preview(stats.group)}`}>
            <td>
              <Value session={session} field={by} value={stats.group} among={groups.map(({ group }) => group)} />
            </td>
            <td title={counted(stats.count, "row")}>{formatEstimate(p50Of(stats))}</td>
            <td title={counted(stats.count, "row")}>{formatEstimate(p95Of(stats))}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function FieldSummary({ session, field, fields }: FieldProps) {
  const [by, setBy] = useState("");
  const work = useCallback((view: LogView, signal: AbortSignal) => summarise(view, field, by, signal), [field, by]);
  const { value: summary, failure, isStale } = useDerived(session.search?.shown, work);
  const isBusy = isStale || !session.isSettled;
  const stats = summary?.stats;
  return (
    <div class="summary" aria-busy={isBusy}>
      {failure !== undefined && <p class="notice danger">{messageOf(failure)}</p>}
      {stats && (
        <>
          <p class="percentiles">
            p50&nbsp;<b>{formatEstimate(p50Of(stats))}</b> p95&nbsp;<b>{formatEstimate(p95Of(stats))}</b> max&nbsp;
            <b>{digits(stats.max)}</b>
          </p>
          {!!stats.skipped && <p class="muted">{counted(stats.skipped, "row")} with no number left out</p>}
          <select aria-label={`Split ${field} by`} value={by} onChange={(event) => setBy(event.currentTarget.value)}>
            <option value="">Split by…</option>
            {fields.map(
              (name) =>
                name !== field && (
                  <option key={name} value={name}>
                    {showHidden(name)}
                  </option>
                ),
            )}
          </select>
        </>
      )}
      {summary &&
        (stats && summary.by ? (
          <Groups session={session} field={field} summary={summary} />
        ) : (
          <TopValues session={session} field={field} counts={summary.counts} />
        ))}
      {isBusy && <span class="muted late">Counting…</span>}
    </div>
  );
}

function Field({ session, field, fields }: FieldProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <div class="field">
        <button
          type="button"
          class="mono"
          title={showHidden(field)}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <Text text={field} />
        </button>
        <button
          type="button"
          class="as-column"
          aria-label={`Column ${field}`}
          aria-pressed={session.columns.includes(field)}
          onClick={() => session.toggleColumn(field)}
        >
          Column
        </button>
      </div>
      {isOpen && <FieldSummary session={session} field={field} fields={fields} />}
    </li>
  );
}

/** The names come from a sample, so one that is rare can be typed in. */
export function FieldList({ session }: { session: Session }) {
  const [wanted, setWanted] = useState("");
  const fields = useFields(session.search?.shown);
  const name = wanted.trim();
  const found = fields.filter((field) => field.toLowerCase().includes(name.toLowerCase()));
  const listed = name && !found.includes(name) ? [...found, name] : found;
  return (
    <div class="field-list">
      <input
        aria-label="Find a field"
        placeholder="Find a field"
        spellcheck={false}
        autocapitalize="off"
        value={wanted}
        onInput={(event) => setWanted(event.currentTarget.value)}
      />
      <ul aria-label="Fields">
        {listed.map((field) => (
          <Field key={field} session={session} field={field} fields={fields} />
        ))}
      </ul>
    </div>
  );
}
