// This side of the shape trie: each key's text is fetched once, and a shape that recurs gets a builder.

import { MAX_NAMES, MAX_SHAPES } from "../../generated/shared.js";
import { type JsonObject, setOwn } from "../../own.js";
import { type Builder, pooledBuilder, type Read, sharedBuilder, usesToJoinPool } from "./builders.js";
import type { ShapeTable } from "./tape.js";

/** Making a builder costs as much as several objects, and keys that are data never recur. */
const USES_BEFORE_BUILDER = 8;

export class Shapes {
  /** The builders from the pool, by shape. */
  readonly hot: (Builder | undefined)[] = new Array(MAX_SHAPES).fill(undefined);
  readonly #warm: (Builder | undefined)[] = [...this.hot];
  readonly #names: (string | undefined)[] = new Array(MAX_NAMES).fill(undefined);
  /** By name: 1 if `Object.prototype` has it. Asking for every key cost a tenth of the time on sparse records. */
  readonly #isInherited = new Uint8Array(MAX_NAMES);
  readonly #uses = new Uint32Array(MAX_SHAPES);
  /** The same builders by their keys, so that a shape gets its own back after ids have changed. */
  readonly #pooled = new Map<string, Builder>();
  #table: ShapeTable;
  readonly #read: Read;

  constructor(table: ShapeTable, read: Read) {
    this.#table = table;
    this.#read = read;
  }

  /** Forgets every id if this is another table. */
  sync(table: ShapeTable): void {
    if (table === this.#table) return;
    this.#table = table;
    for (const known of [this.hot, this.#warm, this.#names]) known.fill(undefined);
    this.#uses.fill(0);
  }

  name(id: number): string {
    return this.#names[id] ?? this.#fetchName(id);
  }

  #fetchName(id: number): string {
    // This gives the engine's own copy of the key, which a store recognises by identity.
    const name = Object.keys({ [this.#table.name(id)]: null })[0] as string;
    this.#names[id] = name;
    this.#isInherited[id] = Number(name in Object.prototype);
    return name;
  }

  /** The ids of a shape's keys. */
  #namesOf(shape: number): number[] {
    const table = this.#table;
    const names: number[] = [];
    for (let id = shape; id !== 0; id = table.parentOf(id)) names.push(table.lastNameOf(id));
    return names.reverse();
  }

  /** Builds an object whose shape is not hot, and counts it. */
  build(shape: number): JsonObject {
    const uses = ((this.#uses[shape] as number) + 1) >>> 0;
    this.#uses[shape] = uses;
    const isPowerOfTwo = (uses & (uses - 1)) === 0;
    if (isPowerOfTwo && uses >= USES_BEFORE_BUILDER) this.#promote(shape, uses);
    return this.#warm[shape]?.() ?? this.fill({}, shape);
  }

  /** Gives an object the keys of a shape, and their values. */
  fill(object: JsonObject, shape: number): JsonObject {
    for (const id of this.#namesOf(shape)) this.addMember(object, id);
    return object;
  }

  /** Gives an object the key with an id, and the next value. */
  addMember(object: JsonObject, id: number): void {
    const key = this.name(id);
    if (this.#isInherited[id]) setOwn(object, key, this.#read());
    else object[key] = this.#read();
  }

  #promote(shape: number, uses: number): void {
    const keys = this.#namesOf(shape).map((id) => this.name(id));
    const signature = JSON.stringify(keys);
    const builder =
      this.#pooled.get(signature) ?? (uses >= usesToJoinPool() ? pooledBuilder(keys, this.#read) : undefined);
    if (builder) this.#pooled.set(signature, builder);
    this.hot[shape] = builder;
    this.#warm[shape] ??= sharedBuilder(keys, this.#read);
  }
}
