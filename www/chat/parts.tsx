// An answer's parts. A part that has not changed keeps its identity, so `memo` skips it.

import type { ChatState, Part, ToolResult } from "json-sluice/chat";
import { createContext, memo, type ReactNode, useContext, useEffect } from "react";
import { useSmoothText } from "../../docs/examples/react-chat.js";
import type { statusOf } from "../../docs/examples/use-conversation.js";
import { Value } from "../shared/value.js";

const MAX_NESTING = 4;

export type Badge = [words: string, tone: string];
type CallStatus = ReturnType<typeof statusOf>;

const CALL_BADGES: Record<NonNullable<CallStatus>, Badge> = {
  streaming: ["arriving", "accent"],
  ready: ["ready", "accent"],
  "needs-approval": ["needs approval", "accent"],
  approved: ["allowed", "ok"],
  denied: ["denied", "warn"],
  provider: ["run by the provider", "ok"],
  done: ["done", "ok"],
  failed: ["broken: not run", "warn"],
};

/** In a turn that is over, a call that was still waiting will wait for ever. */
function badgeOfCall(status: CallStatus = "streaming", isLive: boolean): Badge {
  const isWaiting = status === "streaming" || status === "ready" || status === "needs-approval";
  return isWaiting && !isLive ? ["interrupted", "warn"] : CALL_BADGES[status];
}

/** Smoothed text grows between the page's renders, and the box that scrolls after it must hear of that. */
export const OnTextGrowth = createContext((): void => {});

function Text({ text, isNew }: { text: string; isNew: boolean }) {
  const shown = useSmoothText(text, isNew);
  const onGrowth = useContext(OnTextGrowth);
  useEffect(() => {
    if (shown) onGrowth();
  }, [shown, onGrowth]);
  return <p className="prose">{shown}</p>;
}

/** A value as nested rows, which fill in as they arrive. */
const Fields = memo(({ value, depth }: { value: unknown; depth: number }) => {
  if (value === undefined) return null;
  if (typeof value === "string") return <span className="prose">{value}</span>;
  if (typeof value !== "object" || value === null || depth === MAX_NESTING) return <Value value={value} />;
  const entries = Object.entries(value);
  if (Array.isArray(value)) {
    return (
      <ol className="items">
        {entries.map(([index, item]) => (
          <li key={index}>
            <Fields value={item} depth={depth + 1} />
          </li>
        ))}
      </ol>
    );
  }
  return (
    <dl className="fields">
      {entries.map(([name, member]) => (
        <div key={name}>
          <dt className="mono muted">{name}</dt>
          <dd>
            <Fields value={member} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
});

function Folded({ title, children }: { title: string; children: ReactNode }) {
  return (
    <details className="folded">
      <summary>{title}</summary>
      {children}
    </details>
  );
}

interface CardProps {
  label: string;
  title: string;
  value: unknown;
  badge: Badge;
  error?: string;
}

/** A value that grows: a call's arguments, or structured output. */
function Card({ label, title, value, badge: [status, tone], error }: CardProps) {
  return (
    <figure className="panel card" aria-label={label}>
      <figcaption className="panel-head">
        <strong className="mono">{title}</strong>
        <span className={`badge ${tone}`}>{status}</span>
      </figcaption>
      <div className="panel-body">
        <Fields value={value} depth={0} />
        {error && <p className="notice warn">{error}</p>}
      </div>
    </figure>
  );
}

export function ObjectView({ chat, isLive, hasFailed }: { chat: ChatState; isLive: boolean; hasFailed: boolean }) {
  const unfinished: Badge = isLive ? ["arriving", "accent"] : ["incomplete", "warn"];
  const badge: Badge = chat.done && !hasFailed ? ["complete", "ok"] : unfinished;
  return <Card label="Structured output" title="object" value={chat.object} badge={badge} />;
}

export function ResultView({ result }: { result: Pick<ToolResult, "output" | "isError"> }) {
  return (
    <Folded title={result.isError ? "Tool error" : "Tool result"}>
      <Value value={result.output} />
    </Folded>
  );
}

interface PartProps {
  part: Part;
  /** If the part is a call. */
  status: CallStatus;
  isLive: boolean;
  /** The visitor has not seen it yet, as they have an answer that is kept during a retry. */
  isNew: boolean;
}

export const PartView = memo(({ part, status, isLive, isNew }: PartProps) => {
  switch (part.type) {
    case "text":
      return <Text text={part.text} isNew={isNew} />;
    case "refusal":
      return <p className="prose notice warn">{part.text}</p>;
    case "reasoning":
      // Signed or encrypted reasoning has no text.
      if (!part.text) return null;
      return (
        <Folded title="Reasoning">
          <p className="prose">{part.text}</p>
        </Folded>
      );
    case "tool-call":
      return (
        <Card
          label={`Tool call ${part.name}`}
          title={`${part.name}()`}
          value={part.input}
          badge={badgeOfCall(status, isLive)}
          error={part.error}
        />
      );
    case "tool-result":
      return <ResultView result={part} />;
    case "data":
      return (
        <Folded title={`Data: ${part.name}`}>
          <Value value={part.value} />
        </Folded>
      );
    default:
      // The AI SDK's events of approval come as parts too, and the call's card tells of them.
      if (Object.hasOwn(part.raw ?? {}, "approvalId")) return null;
      return (
        <Folded title="Other content">
          <Value value={part.raw} />
        </Folded>
      );
  }
});
