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

/** What `paths` emits, where `Values` has the type of each entry's values. With `meta`, `M` is `true`. */
export type NamedItem<Values, M = false> = {
  [Name in keyof Values]-?: {
    name: `${Name & (string | number)}`;
    /** The keys and indexes that lead to the value. */
    path: (string | number)[];
  } & (M extends true ? Meta<Values[Name]> : { value: Values[Name] });
}[keyof Values];

/** What `paths` emits: a union with a member for each entry of `P`. With `meta`, `M` is `true`. */
export type PathItem<P, M = false> = NamedItem<{ [Name in keyof P]: ValueOfEntry<P[Name]> }, M>;

type IsPathEntry<Entry> = Entry extends `$${string}`
  ? true
  : Entry extends { path: string }
    ? keyof Entry extends keyof PathOptions
      ? true
      : false
    : false;

/** Whether `T` gives a type for each name. `typeof paths` does not, nor do `unknown` and an index signature. */
type IsByName<T> = [keyof T] extends [never]
  ? false
  : string extends keyof T
    ? false
    : [T] extends [Paths]
      ? true extends IsPathEntry<T[keyof T]>
        ? false
        : true
      : true;

/** `paths` with an entry for each key of `T`. `Extract` keeps TypeScript from inferring a `T` from the entries. */
export type ByName<T> = {
  paths: IsByName<T> extends true ? Record<Extract<keyof T, PropertyKey>, Paths[string]> : never;
};

type AnyItem = { name: string; path: (string | number)[]; value: unknown };
type Fits<T> = AnyItem extends T ? true : false;

/** Whether each member of the union `T` could be an item of `paths`. */
type IsItem<T> = T extends unknown
  ? keyof T extends keyof AnyItem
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
