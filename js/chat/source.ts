import type { Source } from "../options/types.js";
import { type Chunks, ignore } from "../stream/chunks.js";
import type { OpenSource, Receiver } from "../stream/pump.js";
import { openSource } from "../stream/source.js";
import type { ChatStage } from "./stage.js";

/** Anything that `parse` reads, or events that are already parsed, or a promise of them as an SDK gives. */
export type ChatSource = Source | Chunks<unknown> | PromiseLike<Response | Chunks<unknown>>;

/** What `parse` and `fetchStream` return has these members. */
type Parsed = { hasSeenEndMarker?: boolean; hasNoContent?: boolean } | null;

const isPromise = (source: unknown): source is PromiseLike<unknown> =>
  typeof (source as PromiseLike<unknown> | null)?.then === "function";

export function openChatSource(source: ChatSource, pump: Receiver<unknown>, stage: ChatStage): OpenSource {
  /** The stage may hold a state back, so a failure goes through it, where the pump would throw at once. */
  function fail(error: unknown): void {
    stage.fail(error);
    pump.end();
  }

  function open(arrived: unknown): OpenSource {
    return openSource(arrived as Source, {
      label: (label) => pump.label(label),
      give: (item) => pump.give(item),
      end() {
        if ((arrived as Parsed)?.hasSeenEndMarker) stage.endMarker();
        if ((arrived as Parsed)?.hasNoContent) stage.noContent();
        pump.end();
      },
      fail,
    });
  }

  if (!isPromise(source)) return open(source);
  let opened: OpenSource | undefined;
  // This is handled at once, so that a request that fails before anyone reads is not an unhandled rejection.
  const opening = Promise.resolve<unknown>(source)
    .then(open, (error) => {
      // An SDK's error for a status says more than ours could. Any other is worded as a failed `fetch`.
      if (error?.status ?? error?.status_code) throw error;
      return open(Promise.reject(error));
    })
    .then((result) => {
      opened = result;
    }, fail);
  return {
    request() {
      if (opened) opened.request();
      else opening.then(() => opened?.request()).catch(ignore);
    },
    cancel(reason) {
      if (opened) opened.cancel(reason);
      else opening.then(() => opened?.cancel(reason));
    },
    knownFailure: () => opened?.knownFailure?.(),
  };
}
