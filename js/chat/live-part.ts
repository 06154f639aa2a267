import type { Merge } from "./draft.js";
import type { PartList } from "./part-list.js";
import { type Trail, trails } from "./trail.js";
import type { Part, TextPart } from "./types.js";
import { asList, asText, isEmpty, type WireObject } from "./wire.js";

/** Members to change. Those that are `undefined` stay as they are. */
export type Changes<T> = { [Key in keyof T]?: T[Key] | undefined };

/** `old` itself if nothing differs, so that an identity changes only with the contents. */
export function changed<T extends object>(old: T, changes: Changes<T>): T {
  let result = old;
  for (const key in changes) {
    const value = changes[key];
    if (value !== undefined && value !== old[key]) result = { ...result, [key]: value };
  }
  return result;
}

/** One part of a chat, whose versions replace each other. It joins the list when it is first shown. */
export class LivePart<P extends Part | TextPart = Part | TextPart> {
  part: P;
  index: number | undefined;
  protected readonly list: PartList;
  /** The text, or the arguments' text, as it came. */
  protected pieces: string[] = [];
  protected readonly key: Trail["key"];

  constructor(list: PartList, part: P) {
    this.list = list;
    // A part of the state that an answer goes on from has a key already.
    this.key = trails.get(part as Part)?.key ?? {};
    this.part = list.subagent ? { ...part, subagent: list.subagent } : part;
  }

  get isShown(): boolean {
    return this.list.has(this.index);
  }

  /** `appended` is the end of the new text, if the rest is as it was. */
  show(changes: Changes<P> = {}, appended?: string): this {
    const part = changed(this.part, changes);
    return part === this.part && this.index !== undefined ? this : this.replace(part, appended);
  }

  /** Adds to `providerData` the members that hold something, but for those that are `placed` in the part itself. */
  keep(members: WireObject, placed: readonly string[] = [], how: Merge = "replace"): this {
    const old = this.part.providerData ?? {};
    return this.#showData(old, this.list.draft.merge(old, members, placed, how));
  }

  /** Adds items to a list in `providerData`. */
  collect(name: string, items: unknown[]): this {
    return items.length > 0 ? this.keep({ [name]: items }, [], "extend") : this;
  }

  /** Replaces the last item of a list in `providerData`. */
  amend(name: string, item: unknown): void {
    const { draft } = this.list;
    const old = this.part.providerData ?? {};
    const items = draft.writable(asList(old[name]));
    items[items.length - 1] = item;
    this.#showData(old, draft.set(old, name, items));
  }

  remove(): void {
    if (this.index !== undefined) this.list.remove(this.index);
  }

  /** Notes on the trail how far this version's text has come. It is called before a state is read. */
  refresh(): void {
    if (this.pieces.length === 0 && trails.has(this.part as Part)) return;
    trails.set(this.part as Part, { key: this.key, pieces: this.pieces, count: this.pieces.length });
  }

  protected replace(part: P, appended?: string): this {
    this.part = this.index === undefined ? (this.list.numbered(part as Part) as P) : part;
    this.index ??= this.list.length;
    this.list.place(this.part as Part, this.index, appended);
    this.list.stale.add(this);
    return this;
  }

  #showData(old: WireObject, providerData: WireObject): this {
    if (providerData === old && this.index !== undefined) return this;
    if (this.index !== undefined || !Object.values(providerData).every(isEmpty)) {
      return this.show({ providerData } as Changes<P>, "");
    }
    // An empty list of citations is no reason to show a part.
    if (providerData !== old) this.part = { ...this.part, providerData };
    return this;
  }
}

export class LiveText extends LivePart<TextPart> {
  /** Takes its place at once, for protocols in which a later part's text may come first. */
  start(): this {
    this.key.isOpen = true;
    return this.show({}, "");
  }

  /** A part that was started, and has stayed empty, gives its place up. */
  end(): void {
    this.key.isOpen = false;
    if (!this.part.text && !this.part.providerData && this.isShown) this.remove();
  }

  append(piece: unknown): this {
    const text = asText(piece);
    if (!text) return this;
    this.pieces.push(text);
    return this.show({ text: this.part.text + text }, text);
  }

  /** Takes the whole text, which most providers repeat after its pieces. */
  settle(whole: unknown): this {
    const text = asText(whole);
    if (!text) return this;
    if (text.startsWith(this.part.text)) return this.append(text.slice(this.part.text.length));
    this.pieces = [text];
    return this.show({ text });
  }
}
