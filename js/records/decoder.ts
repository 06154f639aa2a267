import { queriesOf, schemasOf } from "../options/queries.js";
import type { Chunk, ParseOptions } from "../options/types.js";
import { type DecoderSettings, type Entry, PlainDecoder, type ReaderMaker } from "./plain-decoder.js";
import { applySchema } from "./schema.js";

/** A decoder that takes every option of `parse`. They must have passed `checkOptions`. */
export class RecordDecoder<In = Chunk> extends PlainDecoder<In> {
  readonly #schemas: ReturnType<typeof schemasOf>;

  constructor(maker: ReaderMaker<In>, options: ParseOptions, { plan, ...settings }: DecoderSettings = {}) {
    const schemas = schemasOf(options);
    // An error about a value that does not fit gives its place and its text.
    const forSchemas = schemas.size > 0 ? { positions: true, quoteValues: true } : {};
    super(maker, options, { ...settings, plan: { ...queriesOf(options), ...forSchemas, ...plan } });
    this.#schemas = schemas;
  }

  protected override check(entries: Entry[], { meta = false, onError }: ParseOptions): Entry[] {
    return this.#schemas.size > 0 ? applySchema(entries, this.#schemas, meta, onError !== undefined) : entries;
  }
}
