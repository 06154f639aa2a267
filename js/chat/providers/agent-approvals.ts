// An agent asks for permission with a request that holds its turn. The answer travels the other way, so its stream
// often tells only that the request is over.

import type { ToolCall } from "../tool-call.js";
import type { Transcript } from "../transcript.js";

export class AgentApprovals {
  readonly #transcript: Transcript;
  /** The calls that wait, by the id of their request. */
  readonly #asked = new Map<unknown, ToolCall>();

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  /** A request about a call that the stream has not shown is unread, under the name `type`. */
  ask(type: unknown, requestId: unknown, callId: unknown, reason: unknown): void {
    const call = this.#transcript.calls.find(callId);
    if (!call) {
      this.#transcript.noteUnread(type);
      return;
    }
    call.noteApproval(String(requestId), undefined, reason);
    this.#asked.set(requestId, call);
  }

  /** The request is over. `approved` is the answer, if that is known. */
  close(requestId: unknown, approved?: boolean, reason?: unknown): void {
    const call = this.#asked.get(requestId);
    this.#asked.delete(requestId);
    if (approved !== undefined) call?.noteApproval(undefined, approved, reason);
    call?.learn({ isApprovalClosed: true });
  }

  /** A turn that has ended waits for nothing, though its subagents may. */
  closeTurn(): void {
    for (const [requestId, call] of this.#asked) if (!call.part.subagent) this.close(requestId);
  }

  /** The call is not run. An agent's own rules may decide that without asking. */
  deny(callId: unknown, reason?: unknown): void {
    const call = this.#transcript.calls.find(callId);
    if (call?.part.status !== "denied") call?.noteApproval(undefined, false, reason);
  }
}
