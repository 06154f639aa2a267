// The type of what a reader of records emits, for each kind of options. overloads.ts puts them in order.

import type { Meta, PathOptions, Paths, Schema } from "./types.js";

export type Plain = { meta?: false | undefined; batch?: false | undefined };
export type WithMeta = { meta: true; batch?: false | undefined };
export type Batched = { meta?: false | undefined; batch: true };
export type BatchedWithMeta = { meta: true; batch: true };
export type Emitted<T> = T | Meta<T> | T[] | Meta<T>[];

type Flags<M, B> = { meta?: M | undefined; batch?: B | undefined };
export type Batch<T, B> = B extends true ? T[] : T;
export type Shaped<T, M, B> = Batch<M extends true ? Meta<T> : T, B>;

export type FromPaths<P, M, B> = Flags<M, B> & { paths: P };
export type FromPick<K, M, B> = Flags<M, B> & { pick: readonly K[]; schema?: undefined };
/** Only SSE has text payloads. */
export type FromText<M, B> = Flags<M, B> & { payload: "text"; format?: "auto" | "sse" | undefined; schema?: undefined };

type Head<Field> = Field extends `${infer First}.${string}` ? First : Field;
type Tail<Field, Key> = Field extends `${Key & string}.${infer Rest}` ? Rest : never;

/** The fields `K` of a value about which nothing is known. Any of them may be missing. */
type Fields<K extends string> = { [Key in Head<K>]?: Key extends K ? unknown : Fields<Tail<K, Key>> };

/** The picked items of an array make an object, with their indexes as its keys. */
type ItemsOf<Item, K extends string> = { [Key in Head<K>]?: Key extends K ? Item : FieldsOf<Item, Tail<K, Key>> };

type FieldsOf<T, K extends string> = T extends object
  ? [T, Head<K>] extends [readonly (infer Item)[], `${number}`]
    ? ItemsOf<Item, K>
    : {
        [Key in keyof T as Key extends K | Head<K> ? Key : never]: Key extends K
          ? T[Key]
          : FieldsOf<T[Key], Tail<K, Key>>;
      }
  : undefined;

/** What `pick` leaves of a `T`, for the dotted names `K`. */
export type Picked<T, K extends string> = string extends K ? T : unknown extends T ? Fields<K> : FieldsOf<T, K>;

type ValueOfEntry<Entry> = Entry extends { schema: Schema<infer T> }
  ? T
  : Entry extends { pick: readonly (infer K extends string)[] }
    ? Picked<unknown, K>
    : unknown;

type ItemOfEach<Values, M> = {
  [Name in keyof Values]-?: {
    name: `${Name & (string | number)}`;
    /** The keys and indexes that lead to the value. */
    path: (string | number)[];
  } & (M extends true ? Meta<Values[Name]> : { value: Values[Name] });
};

/** What `paths` emits: a union with a member for each entry of `P`. With `meta`, `M` is `true`. */
export type PathItem<P, M = false> = ItemOfEach<{ [Name in keyof P]: ValueOfEntry<P[Name]> }, M>[keyof P];

/**
 * The same, where `Values` has the type of each entry's values. The condition makes TypeScript spell the union out: a
 * user's declaration files could not import this name.
 */
export type NamedItem<Values, M = false> = Values extends unknown ? ItemOfEach<Values, M>[keyof Values] : never;

/** An entry of `paths` whose type shows its text, as when it is written in the call. */
type SpelledEntry = `$${string}` | (PathOptions & { path: `$${string}` });

type MayBeEntry<T> = T extends string
  ? string extends T
    ? true
    : T extends SpelledEntry
      ? true
      : false
  : T extends { path: string }
    ? keyof T extends keyof PathOptions
      ? true
      : false
    : false;

/**
 * What the entries must be for `T` to give a type for each name, which `unknown` and an index signature never do.
 *
 * Nor does `typeof paths`. But that may be `{ tag: string }`, which could as well say that tags are strings. Then the
 * entries decide: those of such a variable are any string, and those written in the call are spelled.
 */
type EntryFor<T> = [keyof T] extends [never]
  ? never
  : string extends keyof T
    ? never
    : false extends MayBeEntry<Required<T>[keyof T]>
      ? Paths[string]
      : [Extract<T[keyof T], SpelledEntry>] extends [never]
        ? SpelledEntry
        : never;

/** `paths` with an entry for each key of `T`. `Extract` keeps TypeScript from inferring a `T` from the entries. */
export type ByName<T> = {
  paths: [EntryFor<T>] extends [never] ? never : Record<Extract<keyof T, PropertyKey>, EntryFor<T>>;
};

type AnyItem = { name: string; path: (string | number)[]; value: unknown };
type Fits<T> = AnyItem extends T ? true : false;

/** Whether `T` has only members of an item, or else has a `value` and requires nothing that an item lacks. */
type HasItemKeys<T> = keyof T extends keyof AnyItem
  ? true
  : T extends { value: unknown }
    ? Pick<T, keyof T & keyof AnyItem> extends T
      ? true
      : false
    : false;

/** Whether each member of the union `T` could be an item of `paths`. */
type IsItem<T> = T extends unknown
  ? HasItemKeys<T> extends true
    ? T extends { name?: string; path?: readonly unknown[]; value?: unknown }
      ? true
      : Fits<T>
    : string extends keyof T
      ? Fits<T>
      : false
  : never;

/**
 * Takes the type `Paths` itself, which is in every `ParseOptions` that a caller passes along, but no object that names an
 * entry. TypeScript refuses an object that has members and shares none with a type of optional ones. Its error shows this name.
 */
type GiveATypeForEachNameInPaths = { "as in parse<{ row: Row }>"?: unknown };

/** With `paths`, a `T` that stands for what is emitted must describe `{ name, path, value }`. */
export type Typed<T> = { paths?: GiveATypeForEachNameInPaths | (false extends IsItem<T> ? never : Paths) | undefined };
