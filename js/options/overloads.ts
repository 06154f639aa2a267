// The signatures of everything that reads records: what it emits follows from its options.
//
// TypeScript infers either all of a call's type arguments or none. So some overloads infer everything, from `paths`,
// `payload` or `pick`, and the others let the caller name `T` and come in one for each way of setting `meta` and `batch`.
//
// TypeScript cannot turn generic call signatures into construct signatures. So the list is spelled for functions and,
// line for line, for constructors. tests/node/core/types holds the two to the same results.

import type { ValueIterator } from "../stream/pump.js";
import type {
  Batch,
  Batched,
  BatchedWithMeta,
  ByName,
  Emitted,
  FromPaths,
  FromPick,
  FromText,
  NamedItem,
  PathItem,
  Picked,
  Plain,
  Shaped,
  Typed,
  WithMeta,
} from "./emitted.js";
import type { Meta, ParseOptions, Paths, Source } from "./types.js";

/**
 * What sets one reader's signature apart. It stands in for a generic type, which cannot be passed as an argument: an
 * overload fills in `emitted` and `value`, and a form's other members may refer to those through `this`.
 */
export interface Form {
  /** What the reader emits. */
  emitted: unknown;
  /** One value of it, which differs under `batch`. */
  value: unknown;
  /** The arguments before the options. */
  leading: unknown[];
  /** The options that it takes beyond those of `parse`. */
  extra: unknown;
  /** The options of `parse` that it does not take. */
  omitted: keyof ParseOptions;
  result: unknown;
}

export interface IteratorForm extends Form {
  result: ValueIterator<this["emitted"]>;
}

/** The form of `parse`. A function like it extends this, and names its `extra`. */
export interface SourceForm extends IteratorForm {
  leading: [source: Source];
  omitted: never;
}

type Filled<F extends Form, Value, Out> = F & { value: Value; emitted: Out };
type Leading<F extends Form, Value, Out> = Filled<F, Value, Out>["leading"];
type Result<F extends Form, Out> = Filled<F, unknown, Out>["result"];

/** The form's options, with a schema that gives `T`, and with `Given` in place of those that it names. */
type Options<F extends Form, Given, T = unknown> = Omit<ParseOptions<T>, F["omitted"] | keyof Given> &
  F["extra"] &
  Given;

/** The arguments of a reader that emits each `Value` by itself or, if `B` is `true`, in arrays. */
type Args<F extends Form, Given, Value, B = false, T = unknown> = [
  ...Leading<F, Value, Batch<Value, B>>,
  options: Options<F, Given, T>,
];

type PlainArgs<F extends Form, T> = [...Leading<F, T, T>, options?: Options<F, Plain & Typed<T>, T>];

/** For options in which `meta` or `batch` may be either. */
type LooseArgs<F extends Form, T> = [...Leading<F, T | Meta<T>, Emitted<T>>, options?: Options<F, Typed<T>, T>];

export interface ReaderFunction<F extends Form> {
  <T = unknown>(...args: Args<F, ByName<T> & Plain, NamedItem<T>>): Result<F, NamedItem<T>>;
  <T = unknown>(...args: Args<F, ByName<T> & WithMeta, NamedItem<T, true>>): Result<F, NamedItem<T, true>>;
  <T = unknown>(...args: Args<F, ByName<T> & Batched, NamedItem<T>, true>): Result<F, NamedItem<T>[]>;
  <T = unknown>(
    ...args: Args<F, ByName<T> & BatchedWithMeta, NamedItem<T, true>, true>
  ): Result<F, NamedItem<T, true>[]>;
  <const P extends Paths, M extends boolean = false, B extends boolean = false>(
    ...args: Args<F, FromPaths<P, M, B>, PathItem<P, M>, B>
  ): Result<F, Batch<PathItem<P, M>, B>>;
  <M extends boolean = false, B extends boolean = false>(
    ...args: Args<F, FromText<M, B>, Shaped<string, M, false>, B>
  ): Result<F, Shaped<string, M, B>>;
  <T = unknown, const K extends string = string, M extends boolean = false, B extends boolean = false>(
    ...args: Args<F, FromPick<K, M, B>, Shaped<Picked<T, K>, M, false>, B>
  ): Result<F, Shaped<Picked<T, K>, M, B>>;
  <T = unknown>(...args: PlainArgs<F, T>): Result<F, T>;
  <T = unknown>(...args: Args<F, WithMeta, Meta<T>, false, T>): Result<F, Meta<T>>;
  <T = unknown>(...args: Args<F, Batched & Typed<T>, T, true, T>): Result<F, T[]>;
  <T = unknown>(...args: Args<F, BatchedWithMeta, Meta<T>, true, T>): Result<F, Meta<T>[]>;
  <T = unknown>(...args: LooseArgs<F, T>): Result<F, Emitted<T>>;
}

export interface ReaderConstructor<F extends Form> {
  new <T = unknown>(...args: Args<F, ByName<T> & Plain, NamedItem<T>>): Result<F, NamedItem<T>>;
  new <T = unknown>(...args: Args<F, ByName<T> & WithMeta, NamedItem<T, true>>): Result<F, NamedItem<T, true>>;
  new <T = unknown>(...args: Args<F, ByName<T> & Batched, NamedItem<T>, true>): Result<F, NamedItem<T>[]>;
  new <T = unknown>(
    ...args: Args<F, ByName<T> & BatchedWithMeta, NamedItem<T, true>, true>
  ): Result<F, NamedItem<T, true>[]>;
  new <const P extends Paths, M extends boolean = false, B extends boolean = false>(
    ...args: Args<F, FromPaths<P, M, B>, PathItem<P, M>, B>
  ): Result<F, Batch<PathItem<P, M>, B>>;
  new <M extends boolean = false, B extends boolean = false>(
    ...args: Args<F, FromText<M, B>, Shaped<string, M, false>, B>
  ): Result<F, Shaped<string, M, B>>;
  new <T = unknown, const K extends string = string, M extends boolean = false, B extends boolean = false>(
    ...args: Args<F, FromPick<K, M, B>, Shaped<Picked<T, K>, M, false>, B>
  ): Result<F, Shaped<Picked<T, K>, M, B>>;
  new <T = unknown>(...args: PlainArgs<F, T>): Result<F, T>;
  new <T = unknown>(...args: Args<F, WithMeta, Meta<T>, false, T>): Result<F, Meta<T>>;
  new <T = unknown>(...args: Args<F, Batched & Typed<T>, T, true, T>): Result<F, T[]>;
  new <T = unknown>(...args: Args<F, BatchedWithMeta, Meta<T>, true, T>): Result<F, Meta<T>[]>;
  new <T = unknown>(...args: LooseArgs<F, T>): Result<F, Emitted<T>>;
}
