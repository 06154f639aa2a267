// One prompt and its answer, as it streams.

import { memo, useEffect, useState } from "react";
import { Approval } from "../../docs/examples/react-chat.js";
import { isBusy, isLeftOut, type Step, statusOf, type Turn } from "../../docs/examples/use-conversation.js";
import { Failure } from "../shared/failure.js";
import { count } from "../shared/plural.js";
import { type Badge, ObjectView, PartView, ResultView } from "./parts.js";
import { PROVIDER_NAMES } from "./provider.js";
import { isOwnServer, type Provider } from "./servers.js";
import type { Wire } from "./wire.js";

/** After this long with no byte, an answer is no longer called streaming. */
const QUIET_SECONDS = 2;

function badgeOf({ status, problem }: Turn, isQuiet: boolean): Badge {
  if (status === "done") return problem ? [problem, "warn"] : [status, "ok"];
  if (status === "stopped") return [status, "warn"];
  if (status === "failed") return [status, "danger"];
  return [isQuiet ? "waiting" : status, "accent"];
}

function useQuietSeconds(wire: Wire | undefined): number {
  const [now, setNow] = useState(0);
  useEffect(() => {
    if (!wire) return;
    const timer = setInterval(() => setNow(performance.now()), 500);
    return () => clearInterval(timer);
  }, [wire]);
  return wire ? Math.floor((now - wire.activeAt) / 1000) : 0;
}

function Facts({ turn, wire }: { turn: Turn; wire: Wire | undefined }) {
  const quietSeconds = useQuietSeconds(isBusy(turn) && !turn.question ? wire : undefined);
  const isQuiet = quietSeconds >= QUIET_SECONDS;
  const [words, tone] = badgeOf(turn, isQuiet);
  const chat = turn.steps.at(-1)?.chat;
  const tokens = turn.steps.reduce((sum, step) => sum + (step.chat.usage?.outputTokens ?? 0), 0);
  const unread = turn.steps.flatMap((step) => step.chat.unread ?? []);
  const facts = [
    isQuiet && `no byte for ${quietSeconds} s`,
    PROVIDER_NAMES[turn.backend as Provider],
    isOwnServer(turn.backend) && chat?.model,
    tokens && count(tokens, "token"),
    turn.status === "done" && chat?.finishReason && `finish reason: ${chat.finishReason}`,
    unread.length > 0 && `not understood: ${unread.join(", ")}`,
  ];
  return (
    <p className="facts muted">
      <span role="status" className={`badge ${tone}`}>
        {words}
      </span>{" "}
      {facts.filter(Boolean).join(" · ")}
    </p>
  );
}

function StepView({ step, turn, isNew }: { step: Step; turn: Turn; isNew: boolean }) {
  const { chat, results } = step;
  const isLive = isBusy(turn);
  return (
    <>
      {chat.parts.map((part, index) => {
        if (part.type === "text" && chat.object !== undefined) return null;
        const status = part.type === "tool-call" ? statusOf(part, step) : undefined;
        return <PartView key={index} part={part} status={status} isLive={isLive} isNew={isNew} />;
      })}
      {chat.object !== undefined && <ObjectView chat={chat} isLive={isLive} hasFailed={turn.status === "failed"} />}
      {results.map((result, index) => "output" in result && <ResultView key={index} result={result} />)}
    </>
  );
}

function Answer({ turn, wire, isNew }: { turn: Turn; wire?: Wire; isNew: boolean }) {
  return (
    <>
      {turn.steps.map((step, index) => (
        <StepView key={index} step={step} turn={turn} isNew={isNew} />
      ))}
      {turn.question && <Approval {...turn.question} />}
      {turn.status === "failed" && <Failure error={turn.error} />}
      <Facts turn={turn} wire={wire} />
    </>
  );
}

/** Only the latest turn has a `wire`. */
export const TurnView = memo(({ turn, wire }: { turn: Turn; wire: Wire | undefined }) => (
  <article className="turn" aria-busy={isBusy(turn) && !turn.question}>
    <p className="prose prompt">{turn.prompt}</p>
    {turn.kept && (
      <>
        <Answer turn={turn.kept} isNew={false} />
        <p className="retry muted">
          {isBusy(turn) ? "The answer above stands until this retry succeeds." : "The answer above stands."}
        </p>
      </>
    )}
    <Answer turn={turn} wire={wire} isNew />
    {isLeftOut(turn.kept ?? turn) && <p className="facts muted">This message will not be sent with later ones.</p>}
  </article>
));
