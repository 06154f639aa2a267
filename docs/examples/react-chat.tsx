// A whole conversation in React: the least interface around `useConversation`. Copy use-conversation.ts with it.

import { type Part, readChat } from "json-sluice/chat";
import {
  type ComponentProps,
  type FormEvent,
  memo,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import {
  type Backend,
  isBusy,
  isLeftOut,
  type Question,
  statusOf,
  type Turn,
  toHistory,
  useConversation,
} from "./use-conversation.js";

/** Text comes in bursts. Each frame shows a twelfth of what is still hidden, so the pace follows the model's. */
export function useSmoothText(text: string, isNew: boolean): string {
  const [length, setLength] = useState(isNew ? 0 : text.length);
  useEffect(() => {
    if (length >= text.length) return;
    const frame = requestAnimationFrame(() => setLength(length + Math.ceil((text.length - length) / 12)));
    return () => cancelAnimationFrame(frame);
  }, [length, text.length]);
  // An emoji takes two code units, and the first alone would show as a box.
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

function Text({ text, isNew }: { text: string; isNew: boolean }): ReactNode {
  return <p style={{ whiteSpace: "pre-wrap" }}>{useSmoothText(text, isNew)}</p>;
}

// A part keeps its identity until it changes, so `memo` skips every finished row.
const Row = memo(function Row({ part, status, isNew }: { part: Part; status?: string; isNew: boolean }): ReactNode {
  switch (part.type) {
    case "text":
    case "refusal":
      return <Text text={part.text} isNew={isNew} />;
    case "reasoning":
      return part.text && <details>{part.text}</details>;
    case "tool-call":
      return (
        <figure>
          <pre>{`${part.name} ${JSON.stringify(part.input)}`}</pre>
          <figcaption>{part.error ? `Not run. ${part.error}` : status}</figcaption>
        </figure>
      );
    default:
      return null;
  }
});

export function Approval({ call, decide }: Question): ReactNode {
  // `detail` counts clicks. The second of a double click may land on the next call's question.
  return (
    <fieldset>
      <legend>Allow {call.name}?</legend>
      {call.approval?.reason && <p>{call.approval.reason}</p>}
      <button type="button" onClick={({ detail }) => detail < 2 && decide(true)}>
        Allow
      </button>
      <button type="button" onClick={({ detail }) => detail < 2 && decide(false)}>
        Deny
      </button>
    </fieldset>
  );
}

const Answer = memo(function Answer({ turn, isNew }: { turn: Turn; isNew: boolean }): ReactNode {
  const unread = turn.steps.flatMap(({ chat }) => chat.unread ?? []);
  return (
    <article aria-busy={isBusy(turn) && !turn.question}>
      {turn.steps.map((step) =>
        step.chat.parts.map((part, index) => (
          <Row key={index} part={part} status={part.type === "tool-call" ? statusOf(part, step) : ""} isNew={isNew} />
        )),
      )}
      {turn.question && <Approval {...turn.question} />}
      <small role="status">{turn.problem ?? turn.status}</small>
      {turn.error instanceof Error && <p role="alert">{turn.error.message}</p>}
      {unread.length > 0 && <p role="note">Not understood, and so not shown: {unread.join(", ")}</p>}
    </article>
  );
});

/** A text area that grows with its text, up to a third of the window. */
export function MessageBox(props: ComponentProps<"textarea">): ReactNode {
  const ref = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const box = ref.current as HTMLTextAreaElement;
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  }, [props.value]);
  const style = { boxSizing: "border-box", maxHeight: "33dvh", resize: "none" } as const;
  return <textarea ref={ref} aria-label="Message" rows={1} style={style} {...props} />;
}

/** `url` is your own server, which adds the key, the model and the tools' definitions, and relays the stream. */
export function Chat({ url, tools }: { url: string; tools?: Backend["tools"] }): ReactNode {
  const [draft, setDraft] = useState("");
  const { turns, send, stop, retry, clear } = useConversation({
    name: url,
    tools,
    ask(history, options) {
      const headers = { "content-type": "application/json" };
      const body = JSON.stringify({ messages: toHistory(history) });
      const response = fetch(url, { method: "POST", headers, body, signal: options.signal });
      return readChat(response, { ...options, idleTimeout: 60_000 });
    },
  });
  const isAnswering = turns.some(isBusy);

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (draft.trim()) send(draft);
    setDraft("");
  }

  return (
    <form onSubmit={submit}>
      {turns.map((turn) => (
        <section key={turn.id}>
          <blockquote style={{ whiteSpace: "pre-wrap" }}>{turn.prompt}</blockquote>
          {turn.kept && <Answer turn={turn.kept} isNew={false} />}
          <Answer turn={turn} isNew />
          {isLeftOut(turn.kept ?? turn) && <p role="note">This message will not be sent with later ones.</p>}
        </section>
      ))}
      <MessageBox value={draft} onChange={(event) => setDraft(event.target.value)} />
      <button type="submit">Send</button>
      {/* If one button did both, a double click on Stop would retry. */}
      <button type="button" disabled={!isAnswering} onClick={stop}>
        Stop
      </button>
      <button type="button" disabled={isAnswering || turns.length === 0} onClick={retry}>
        Retry
      </button>
      <button type="button" onClick={clear}>
        New conversation
      </button>
    </form>
  );
}
