import { abortReason } from "../abort.js";
import type { RecordsPlan } from "../engine/index.js";
import type { Failure } from "../errors.js";
import { nextTask } from "../next-task.js";
import type { Source, SourceOptions } from "../options/types.js";
import { type OpenSource, Pump, type Receiver, type ValueIterator } from "../stream/pump.js";
import { isRequest, isUrl } from "../stream/request.js";
import { openSource } from "../stream/source.js";
import type { Stage } from "../stream/stage.js";
import { ChunkPacker } from "./chunk-packer.js";
import { connect, type WorkerOptions } from "./connect.js";
import { Inbox } from "./inbox.js";
import type { Channel, Origin, Parcel, Piece, Report, Timing } from "./protocol.js";
import { Sender } from "./sender.js";

/** Deno clones a Blob as an empty object. */
const canPostBlobs = (): boolean =>
  typeof structuredClone === "function" && structuredClone(new Blob()) instanceof Blob;

/** A Request whose body is used is left to `openSource`, which says so. */
function isReadInWorker(source: Source): source is URL | Request | Blob {
  if (isRequest(source)) return !source.bodyUsed;
  return isUrl(source) || (typeof Blob === "function" && source instanceof Blob && canPostBlobs());
}

/** Neither a URL nor a Request can be posted. */
async function postable(source: URL | Request | Blob): Promise<Origin> {
  if (isUrl(source)) return { url: source.href, init: {} };
  if (!isRequest(source)) return { source };
  const { url, method, mode, credentials, cache, redirect, referrer, referrerPolicy, integrity, keepalive } = source;
  const settings = { method, mode, credentials, cache, redirect, referrer, referrerPolicy, integrity, keepalive };
  // Firefox's Request has no `body` to tell by.
  const body = await source.arrayBuffer();
  return { url, init: { ...settings, headers: [...source.headers], body: body.byteLength > 0 ? body : null } };
}

/** A source as the page sees it when a worker reads it: the items that the worker makes of it by a plan. */
class RemoteSource<Item> implements OpenSource {
  readonly #source: Source;
  readonly #plan: RecordsPlan;
  readonly #options: WorkerOptions;
  readonly #timing: Timing;
  readonly #receiver: Receiver<Item>;
  readonly #inbox: Inbox<Item>;
  /** For a source that only the page can read. */
  readonly #chunks: Sender<Piece> | undefined;
  #channel: Channel | undefined;
  /** What such a source threw. It stays here, since a clone would not be the same error. */
  #sourceFailure: Failure | undefined;
  #hasBegun = false;
  #isOver = false;
  readonly #onAbort = (): void => this.#receiver.fail(abortReason(this.#requestSignal as AbortSignal));

  constructor(source: Source, plan: RecordsPlan, options: Timing & WorkerOptions, receiver: Receiver<Item>) {
    this.#source = source;
    this.#plan = plan;
    this.#options = { ...options };
    this.#timing = { idleTimeout: options.idleTimeout, yieldEvery: options.yieldEvery };
    this.#receiver = receiver;
    this.#inbox = new Inbox<Item>(
      {
        label: (label) => receiver.label(label),
        give: (item) => receiver.give(item),
        end: () => receiver.end(),
        fail: (error) => receiver.fail(this.#sourceFailure ? this.#sourceFailure.error : error),
      },
      (credit) => this.#channel?.send(credit, credit.returned),
    );
    if (!isReadInWorker(source)) this.#chunks = this.#openChunks();
  }

  request(): void {
    if (!this.#hasBegun) this.#begin().catch((error) => this.#receiver.fail(error));
    this.#hasBegun = true;
    this.#inbox.request();
  }

  cancel(reason: unknown): void {
    this.#isOver = true;
    this.#requestSignal?.removeEventListener("abort", this.#onAbort);
    this.#inbox.cancel();
    this.#chunks?.cancel(reason);
    this.#channel?.send("cancel");
  }

  get #requestSignal(): AbortSignal | undefined {
    return isRequest(this.#source) ? this.#source.signal : undefined;
  }

  #openChunks(): Sender<Piece> {
    return new Sender((receiver) => openSource(this.#source, receiver), new ChunkPacker(), this.#timing, {
      post: (parcel, transfer) => this.#channel?.send({ parcel }, transfer),
      gap: nextTask,
      describe: (error) => {
        this.#sourceFailure = { error };
        return { thrown: undefined };
      },
    });
  }

  /** As in the main entry, nothing starts until the first value is asked for. */
  async #begin(): Promise<void> {
    if (this.#requestSignal?.aborted) throw abortReason(this.#requestSignal);
    this.#requestSignal?.addEventListener("abort", this.#onAbort);
    const channel = await connect(this.#options, (report) => this.#receive(report));
    this.#channel = channel;
    if (this.#isOver) return channel.send("cancel");
    const origin = await this.#originFor(channel);
    if (this.#isOver) return;
    // The timeout belongs to the thread that waits for the source itself.
    const timing = this.#chunks ? { yieldEvery: this.#timing.yieldEvery } : this.#timing;
    channel.send({ opening: { plan: this.#plan, origin, ...timing } });
    await this.#chunks?.run();
  }

  #originFor({ isToWorker }: Channel): Origin | Promise<Origin> {
    if (this.#chunks) return "chunks";
    return isToWorker ? postable(this.#source as URL | Request | Blob) : { source: this.#source };
  }

  #receive(report: Report): void {
    if (this.#isOver) return;
    if ("credit" in report) this.#chunks?.addCredit(report);
    else this.#inbox.add(report.parcel as Parcel<Item>);
  }
}

/** Has a worker read a source by a plan, and gives what a stage on the page makes of the items that come. */
export function readRemotely<Item, Out>(
  source: Source,
  plan: RecordsPlan,
  stage: Stage<Item, Out>,
  options: SourceOptions & WorkerOptions,
): ValueIterator<Out> {
  const { signal, yieldEvery } = options;
  return new Pump(stage, (receiver) => new RemoteSource(source, plan, options, receiver), { signal, yieldEvery });
}
