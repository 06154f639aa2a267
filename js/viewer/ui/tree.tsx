/** @jsxImportSource preact */

// A value as a folding tree. What is folded is not drawn, and long text and long lists are drawn a page at a time.

import { useMemo, useState } from "preact/hooks";
import type { Row } from "../../log/index.js";
import type { Operand } from "../../options/types.js";
import { hasAnsi } from "../ansi.js";
import { clip, counted, formatScalar, isContainer } from "../format.js";
import { CellValue } from "./cell.js";
import { Text } from "./text.js";

const PAGE_CHARACTERS = 20_000;
const PAGE_MEMBERS = 100;
/** Below the top, a container starts unfolded if it is no deeper and no larger than this. */
const OPEN_DEPTH = 3;
const OPEN_MEMBERS = 20;
const MAX_FILTER_CHARACTERS = 200;

/** With `isRaw`, colour codes are shown and not obeyed. */
export function LongText({ text, isRaw }: { text: string; isRaw?: boolean }) {
  const [length, setLength] = useState(PAGE_CHARACTERS);
  return (
    <>
      <Text text={clip(text, length)} isRaw={isRaw} />
      {text.length > length && (
        <button type="button" class="more" onClick={() => setLength(length + PAGE_CHARACTERS)}>
          Show more of {counted(text.length, "character")}
        </button>
      )}
    </>
  );
}

interface NodeProps {
  row: Row;
  value: unknown;
  /** The dotted name that a query reaches it by. An array's items have none. */
  field: string | undefined;
  depth: number;
  onFilter: (field: string, value: Operand) => void;
}

function Leaf({ row, name, value, field, onFilter }: NodeProps & { name?: string }) {
  const isText = typeof value === "string";
  const kind = isText ? "string" : typeof value === "number" || typeof value === "bigint" ? "number" : "literal";
  const isBlock = isText && (value.trimEnd().includes("\n") || hasAnsi(value));
  const text = isText && !isBlock ? JSON.stringify(value) : formatScalar(value);
  const plain = <LongText text={text} />;
  const content = field ? (
    <CellValue row={row} field={field} value={value}>
      {plain}
    </CellValue>
  ) : (
    plain
  );
  return (
    <div class="leaf">
      {name !== undefined && (
        <span class="json-key">
          <Text text={clip(name)} />:{" "}
        </span>
      )}
      {isBlock ? <pre class="trace">{content}</pre> : <span class={`json-${kind}`}>{content}</span>}
      {field && !isBlock && text.length < MAX_FILTER_CHARACTERS && (
        <button
          type="button"
          class="pin"
          aria-label={`Filter by this ${field}`}
          onClick={() => onFilter(field, value as Operand)}
        >
          filter
        </button>
      )}
    </div>
  );
}

function Members({ row, value, field, depth, onFilter }: NodeProps) {
  const [length, setLength] = useState(PAGE_MEMBERS);
  const container = value as Record<string, unknown>;
  const isArray = Array.isArray(value);
  const allKeys = useMemo(() => (Array.isArray(value) ? [] : Object.keys(value as object)), [value]);
  const size = isArray ? value.length : allKeys.length;
  const keys = isArray ? Array.from(value.slice(0, length), (_, index) => `${index}`) : allKeys.slice(0, length);
  return (
    <ul>
      {keys.map((key) => {
        const inner = isArray || field === undefined ? undefined : field === "" ? key : `${field}.${key}`;
        const Node = isContainer(container[key]) ? Branch : Leaf;
        return (
          <li key={key}>
            <Node row={row} name={key} value={container[key]} field={inner} depth={depth + 1} onFilter={onFilter} />
          </li>
        );
      })}
      {size > length && (
        <li>
          <button type="button" class="more" onClick={() => setLength(length + 5 * PAGE_MEMBERS)}>
            Show more of {counted(size, "member")}
          </button>
        </li>
      )}
    </ul>
  );
}

function Branch({ name, ...node }: NodeProps & { name: string }) {
  const { value, depth } = node;
  const size = useMemo(() => (Array.isArray(value) ? value : Object.keys(value as object)).length, [value]);
  const [isOpen, setOpen] = useState(depth <= OPEN_DEPTH && size <= OPEN_MEMBERS);
  return (
    <details
      open={isOpen}
      onToggle={({ target, currentTarget }) => target === currentTarget && setOpen(currentTarget.open)}
    >
      <summary>
        <span class="json-key">
          <Text text={clip(name)} />
        </span>{" "}
        <span class="muted">{Array.isArray(value) ? `[${size}]` : `{${size}}`}</span>
      </summary>
      {isOpen && <Members {...node} />}
    </details>
  );
}

export function Tree(props: Omit<NodeProps, "depth">) {
  const Node = isContainer(props.value) ? Members : Leaf;
  return (
    <div class="tree mono">
      <Node {...props} depth={0} />
    </div>
  );
}
