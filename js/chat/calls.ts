import type { ToolCall } from "./tool-call.js";
import type { Outcome } from "./types.js";

/** The tool calls of a chat, and what the end of a turn means for them. */
export class Calls {
  /** Set by an agent, which runs every call itself. */
  areRunElsewhere = false;
  /** Set by a protocol in which a whole call may be followed by a request for approval, or be taken back. */
  areProvisional = false;
  /** The ids of this turn's `other` parts that the caller must answer, such as calls to OpenAI's shell. */
  readonly awaitedOthers = new Set<unknown>();
  /** The latest call with each id. Some backends use an id again in a later step. */
  readonly #byId = new Map<unknown, ToolCall>();
  readonly #all: ToolCall[] = [];
  #turnStart = 0;
  /** Some servers end a turn after each of its calls. This is the last ending, and how many calls it has judged. */
  #ending: { outcome: Outcome; count: number } | undefined;

  /** The calls of the latest turn that have not been taken back. */
  get ofTurn(): ToolCall[] {
    return this.#all.slice(this.#turnStart).filter((call) => call.isShown);
  }

  /** Whether the caller has a call to run or to approve. */
  get areWaiting(): boolean {
    if (this.awaitedOthers.size > 0) return true;
    for (let at = this.#all.length - 1; at >= this.#turnStart; at--) {
      const { isShown, part } = this.#all[at] as ToolCall;
      if (isShown && (part.status === "ready" || part.status === "needs-approval")) return true;
    }
    return false;
  }

  add(call: ToolCall): ToolCall {
    const { id, subagent } = call.part;
    this.#all.push(call);
    this.#byId.set(id, call);
    if (this.areRunElsewhere || subagent) call.learn({ isRunElsewhere: true });
    return call.learn({ isProvisional: this.areProvisional });
  }

  find(id: unknown): ToolCall | undefined {
    const call = this.#byId.get(id);
    return call?.isShown ? call : undefined;
  }

  /** The model is being called again, so whoever sends the stream has dealt with the last turn's calls. */
  beginTurn(): void {
    for (const call of this.ofTurn) if (call.part.status === "ready") call.learn({ isRunElsewhere: true });
    this.#turnStart = this.#all.length;
    this.#ending = undefined;
    this.awaitedOthers.clear();
  }

  /** An answer is starting. If the one before never ended, as when a proxy tries again, its calls are not to be run. */
  abandonUnended(): void {
    for (const call of this.ofTurn) {
      if (call.part.status !== "streaming") continue;
      call.finish(true);
      call.learn({ interruption: "Another answer began before this call's had ended." });
    }
  }

  /** `wereStopped` is as in `Transcript.finish`. */
  endTurn(outcome: Outcome, reason: string | undefined, wereStopped: boolean): void {
    const isHandedOver = outcome === "stop" || outcome === "tool-calls" || !wereStopped;
    const interruption = `The answer ended with "${reason ?? outcome}", and did not ask for this call to be run.`;
    const first = this.#ending?.outcome === outcome ? this.#ending.count : this.#turnStart;
    this.#ending = { outcome, count: this.#all.length };
    for (const call of this.#all.slice(first)) {
      // A subagent may work on after the main agent's turn.
      if (call.part.subagent && !call.isOver) continue;
      call.finish(wereStopped);
      call.learn(isHandedOver ? { isHandedOver } : { interruption });
      if (outcome === "refusal") call.refuse();
    }
  }

  /** Frees every parser. */
  close(): void {
    for (const call of this.#all) call.close();
  }
}
