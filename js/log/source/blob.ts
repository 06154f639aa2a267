// Reading a Blob is the largest cost of a search. In Chromium each read sets up a pipe of its own, which costs more than
// a megabyte of bytes does, so neighbouring blocks are read from one stream, into one buffer that stays in the cache.

/** Reading through a longer gap costs more than a new stream. */
const MAX_GAP_BYTES = 4 * 2 ** 20;
const SKIP_BYTES = 2 ** 19;

/** A browser refuses to read a File that has changed since it was chosen, in words that blame permissions or the network. */
function throwUnreadable(): never {
  throw new DOMException(
    "The file has changed on disk since it was opened, or can no longer be read. Open it again.",
    "NotReadableError",
  );
}

export async function readBlob(source: Blob, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await source.slice(start, end).arrayBuffer().catch(throwUnreadable));
}

/** Chromium collects a stream that only its own pending read leads to, and that read then never ends. */
const openStreams = new Set<ReadableStreamBYOBReader>();

/** Reads forward through a stretch of one Blob. */
export class BlobStretchReader {
  readonly #source: Blob;
  readonly #limit: number;
  #stream: ReadableStreamBYOBReader | undefined;
  #buffer = new ArrayBuffer(0);
  /** The part of the source that the buffer holds. The stream goes on from its end. */
  #start = 0;
  #end = 0;

  constructor(source: Blob, limit: number) {
    this.#source = source;
    this.#limit = Math.min(limit, source.size);
  }

  /** The bytes may be overwritten by the next read. */
  async read(start: number, wantedEnd: number): Promise<Uint8Array> {
    const source = this.#source;
    const end = Math.min(wantedEnd, source.size);
    if (start < this.#start || end > this.#limit) return readBlob(source, start, end);
    if (!this.#stream || start > this.#end + MAX_GAP_BYTES) this.#open(start);
    if (!this.#stream) return readBlob(source, start, end);
    while (this.#end < start) {
      this.#start = this.#end;
      await this.#fill(Math.min(start, this.#end + SKIP_BYTES));
    }
    new Uint8Array(this.#buffer).copyWithin(0, start - this.#start, this.#end - this.#start);
    this.#start = start;
    await this.#fill(end);
    return new Uint8Array(this.#buffer, 0, end - start);
  }

  close(): void {
    if (!this.#stream) return;
    openStreams.delete(this.#stream);
    this.#stream.cancel().catch(() => {});
    this.#stream = undefined;
  }

  #open(start: number): void {
    this.close();
    this.#start = start;
    this.#end = start;
    try {
      this.#stream = this.#source.slice(start, this.#limit).stream().getReader({ mode: "byob" });
      openStreams.add(this.#stream);
    } catch {
      // Where a Blob's stream is not a byte stream, each block is read on its own.
    }
  }

  async #fill(end: number): Promise<void> {
    if (end - this.#start > this.#buffer.byteLength) {
      const larger = new Uint8Array(Math.ceil((end - this.#start) * 1.1));
      larger.set(new Uint8Array(this.#buffer));
      this.#buffer = larger.buffer;
    }
    while (this.#end < end) {
      const room = new Uint8Array(this.#buffer, this.#end - this.#start, end - this.#end);
      const { done, value } = await (this.#stream as ReadableStreamBYOBReader).read(room).catch(throwUnreadable);
      if (done) throwUnreadable();
      this.#buffer = value.buffer;
      this.#end += value.length;
    }
  }
}
