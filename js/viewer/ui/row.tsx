/** @jsxImportSource preact */

// One line of the list, and the heading above the lines.

import { useMemo } from "preact/hooks";
import type { Row } from "../../log/index.js";
import type { Clock } from "../clock.js";
import { clip, pairsOf, preview } from "../format.js";
import { recordOf, valueIn } from "../rows.js";
import type { Cell } from "../types.js";
import { CellValue } from "./cell.js";
import { Text } from "./text.js";

/** A column grows to its longest value up to this many characters. */
const MAX_COLUMN_CHARACTERS = 28;
const SOURCE_COLOURS = 4;

const cellText = (row: Row, field: string): string => {
  const value = valueIn(row, field);
  return value === undefined ? "" : preview(value);
};

/** Which columns the list has, and how wide. They only grow, so that they do not jitter while the rows scroll by. */
export class Columns {
  hasTime = false;
  hasLevel = false;
  lineWidth = "Line".length;
  fields: readonly string[] = [];
  sources: readonly string[] = [];
  readonly #widths = new Map<string, number>();

  fit(rows: readonly Row[], fields: readonly string[], sources: readonly string[]): void {
    this.fields = fields;
    this.sources = sources;
    for (const row of rows) {
      this.hasTime ||= row.time !== undefined;
      this.hasLevel ||= row.level !== undefined;
      this.lineWidth = Math.max(this.lineWidth, String(row.line ?? "").length);
      for (const field of fields) {
        this.#widths.set(field, Math.max(this.#widths.get(field) ?? 0, cellText(row, field).length));
      }
    }
  }

  /** The heading has a ✕ after the field's name. */
  widthOf(field: string): string {
    return `${Math.min(MAX_COLUMN_CHARACTERS, Math.max(field.length + 2, this.#widths.get(field) ?? 0))}ch`;
  }

  get sourceWidth(): string {
    return `${Math.min(MAX_COLUMN_CHARACTERS, Math.max("Source".length, ...this.sources.map((name) => name.length)))}ch`;
  }
}

export function Heading(props: { columns: Columns; zone: string; onRemove: (field: string) => void }) {
  const { columns, zone, onRemove } = props;
  return (
    <div class="log-row heading">
      <span class="line">Line</span>
      {columns.hasTime && (
        <span class="time">
          Time<span class="wide"> ({zone})</span>
        </span>
      )}
      {columns.hasLevel && <span class="level">Level</span>}
      {columns.sources.length > 1 && <span class="source">Source</span>}
      {columns.fields.map((field) => (
        <button
          key={field}
          type="button"
          class="cell"
          style={{ width: columns.widthOf(field) }}
          aria-label={`Remove the column ${field}`}
          onClick={() => onRemove(field)}
        >
          <Text text={field} /> ✕
        </button>
      ))}
      <span class="message">Message</span>
    </div>
  );
}

function Value({ text, ...cell }: Cell & { text: string }) {
  return (
    <CellValue {...cell} isInList>
      <Text text={text} />
    </CellValue>
  );
}

/** The message, and then the members that no column shows. */
function Message({ row, fields }: { row: Row; fields: readonly string[] }) {
  return useMemo(() => {
    const shown = [...Object.values(row.fields ?? {}), ...fields];
    const record = recordOf(row);
    const message = row.message ?? (record === undefined && row.raw);
    const pairs = record === undefined ? [] : pairsOf(record, (field) => shown.includes(field));
    return (
      <span class="message">
        {message && <Value row={row} field={row.fields?.message ?? "message"} value={message} text={clip(message)} />}
        {message && pairs.length > 0 && " "}
        <span class={message ? "rest" : undefined}>
          {pairs.map(({ field, value, text }, at) => (
            <>
              {at > 0 && "  "}
              {field && <Text text={clip(field)} />}
              {field && "="}
              <Value row={row} field={field} value={value} text={text} />
            </>
          ))}
        </span>
      </span>
    );
  }, [row, fields]);
}

/** A narrow container hides the date, and then the milliseconds. */
export function Stamp({ time, clock }: { time: number | undefined; clock: Clock }) {
  const stamp = useMemo(() => (time === undefined ? "" : clock.format(time)), [time, clock]);
  return (
    <>
      <span class="wide">{stamp.slice(0, -12)}</span>
      {stamp.slice(-12, -4)}
      <span class="milliseconds">{stamp.slice(-4)}</span>
    </>
  );
}

export function Cells({ row, columns, clock }: { row: Row; columns: Columns; clock: Clock }) {
  const { time, level, source = 0 } = row;
  return (
    <>
      <span class="line">{row.line}</span>
      {columns.hasTime && (
        <span class="time">
          <Stamp time={time} clock={clock} />
        </span>
      )}
      {columns.hasLevel && <span class={`level level-${level ?? "other"}`}>{level}</span>}
      {columns.sources.length > 1 && (
        <span class={`source source-${source % SOURCE_COLOURS}`}>
          <Text text={columns.sources[source] ?? ""} />
        </span>
      )}
      {columns.fields.map((field) => (
        <span key={field} class="cell" style={{ width: columns.widthOf(field) }}>
          <Value row={row} field={field} value={valueIn(row, field)} text={cellText(row, field)} />
        </span>
      ))}
      <Message row={row} fields={columns.fields} />
    </>
  );
}
