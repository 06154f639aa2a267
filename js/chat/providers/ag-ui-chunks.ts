// AG-UI's shorthand. A `…_CHUNK` event stands for the start of a message or call, a piece of it, and the end of the one
// before. One with no id continues what is open, and the parent agent and each subagent have one thing open each.

import { asText, type WireObject } from "../wire.js";

interface Open {
  /** `TEXT_MESSAGE`, `REASONING_MESSAGE` or `TOOL_CALL`. */
  kind: string;
  id: unknown;
}

const CHUNK = /^(TEXT_MESSAGE|REASONING_MESSAGE|TOOL_CALL)_CHUNK$/;
/** These end what their agent has open, and those what every agent has. */
const ENDS_OWN = /^(TEXT_|TOOL_|STATE_|STEP_|CUSTOM|REASONING_(?!ENCRYPTED)|SUBAGENT_(FINISHED|ERROR))/;
const ENDS_ALL = /^(RUN_(STARTED|FINISHED)|MESSAGES_SNAPSHOT)$/;

const idMemberOf = (kind: string): string => (kind === "TOOL_CALL" ? "toolCallId" : "messageId");

/** Gives `read` every event, with each chunk written out in full. */
export function expandChunks(read: (event: WireObject) => void): (event: WireObject) => void {
  /** By `subagentRunId`, which the parent lacks. */
  const lanes = new Map<string | undefined, Open>();

  function end(subagentRunId: string | undefined): void {
    const open = lanes.get(subagentRunId);
    lanes.delete(subagentRunId);
    // A stream may end a chunked call itself, and a second end is harmless.
    if (open) read({ type: `${open.kind}_END`, [idMemberOf(open.kind)]: open.id, subagentRunId });
  }

  /** A chunk that continues something need not name its agent. */
  function agentOf(kind: string, id: unknown, named: string | undefined): string | undefined {
    if (named) return named;
    const fits = (open: Open | undefined): boolean => open?.kind === kind && (id === undefined || id === open.id);
    return fits(lanes.get(undefined)) ? undefined : [...lanes].find(([, open]) => fits(open))?.[0];
  }

  function readChunk(kind: string, { delta, ...chunk }: WireObject): void {
    const idMember = idMemberOf(kind);
    const given = asText(chunk[idMember]);
    const subagentRunId = agentOf(kind, given, asText(chunk.subagentRunId));
    let open = lanes.get(subagentRunId);
    if (open?.kind !== kind || (given && given !== open.id)) {
      end(subagentRunId);
      open = { kind, id: given };
      lanes.set(subagentRunId, open);
      read({ ...chunk, type: `${kind}_START`, subagentRunId });
    }
    const type = kind === "TOOL_CALL" ? "TOOL_CALL_ARGS" : `${kind}_CONTENT`;
    read({ ...chunk, type, [idMember]: open.id, subagentRunId, delta });
  }

  return (event) => {
    const type = asText(event.type) ?? "";
    const kind = CHUNK.exec(type)?.[1];
    if (kind) return readChunk(kind, event);
    // A run that was cancelled must not make a call with no arguments look whole.
    const wasCancelled = (event.outcome as WireObject | undefined)?.type === "cancelled";
    if (ENDS_OWN.test(type)) end(asText(event.subagentRunId));
    else if (ENDS_ALL.test(type) && !wasCancelled) for (const agent of [...lanes.keys()]) end(agent);
    read(event);
  };
}
