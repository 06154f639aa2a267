// Open models that are served without a reasoning parser put `<think>…</think>` at the start of their text.

import { LiveText } from "./live-part.js";
import type { PartList } from "./part-list.js";
import type { ThinkTags } from "./types.js";
import { asText } from "./wire.js";

/** Some servers send their reasoning twice: in a member of its own, and in the tags. This is what the member gave. */
export class Echo {
  hasBegun = false;
  /** What the tags have yet to repeat. */
  #text = "";

  add(piece: string): void {
    this.hasBegun = true;
    this.#text += piece;
  }

  is(piece: string): boolean {
    return this.#text.trim() === piece.trim();
  }

  /** Whether a piece in the tags only repeats. If so, it is crossed off. */
  take(piece: string): boolean {
    const rest = this.#text.trimStart();
    const words = piece.trim();
    if (!this.hasBegun || !rest.startsWith(words)) return false;
    this.#text = rest.slice(words.length);
    return true;
  }
}

/** The first text part of an answer. A tag may be cut anywhere, so what could be the start of one is held back. */
export class TaggedText extends LiveText {
  #stage: "before" | "inside" | "after" | "answer" = "before";
  /** All that has come, tags included. */
  #given = "";
  /** White space that is dropped if a tag follows it. */
  #space = "";
  #held = "";
  readonly #reasoning: LiveText;
  readonly #openTag: string;
  readonly #closeTag: string;
  readonly #isOpened: boolean;
  readonly #echo: Echo;

  constructor(list: PartList, { name = "think", opened = false }: ThinkTags, echo: Echo) {
    super(list, { type: "text", text: "" });
    this.#reasoning = new LiveText(list, { type: "reasoning", text: "" });
    this.#openTag = `<${name}>`;
    this.#closeTag = `</${name}>`;
    this.#isOpened = opened;
    this.#echo = echo;
  }

  /** Nothing has come yet. */
  get isUnused(): boolean {
    return !this.#given;
  }

  /** Its place comes after its reasoning, which is yet to come. */
  override start(): this {
    return this;
  }

  override append(piece: unknown): this {
    const fresh = asText(piece) ?? "";
    let text = this.#held + fresh;
    this.#given += fresh;
    this.#held = "";
    if (this.#stage === "before") text = this.#readStart(text);
    if (this.#stage === "inside") text = this.#readThought(text);
    if (this.#stage === "after") {
      text = text.trimStart();
      if (text) this.#stage = "answer";
    }
    return super.append(text);
  }

  override settle(whole: unknown): this {
    const text = asText(whole);
    if (!text) return this;
    if (text.startsWith(this.#given)) return this.append(text.slice(this.#given.length));
    this.#stage = "answer";
    this.#held = "";
    super.settle(this.#withoutThought(text));
    this.#given = text;
    return this;
  }

  /** No more is coming, so what was held back is no tag. */
  flush(): void {
    if (this.#stage === "inside") this.#think(this.#space + this.#held);
    if (this.#stage === "before") super.append(this.#space + this.#held);
    this.#stage = "answer";
    this.#held = "";
  }

  override remove(): void {
    this.#stage = "answer";
    this.#reasoning.remove();
    super.remove();
  }

  #withoutThought(text: string): string {
    const closeAt = text.indexOf(this.#closeTag);
    const hasThought = text.trimStart().startsWith(this.#openTag) || (this.#isOpened && closeAt >= 0);
    if (!hasThought) return text;
    return closeAt < 0 ? "" : text.slice(closeAt + this.#closeTag.length).trimStart();
  }

  /** Returns what is left of the text for the next stage. */
  #readStart(text: string): string {
    const start = text.trimStart();
    const space = this.#space + text.slice(0, text.length - start.length);
    this.#space = "";
    if (start.startsWith(this.#openTag)) {
      this.#stage = "inside";
      return start.slice(this.#openTag.length);
    }
    if (this.#openTag.startsWith(start)) {
      this.#space = space;
      this.#held = start;
      return "";
    }
    // A server that has a member for reasoning has taken it out of the text, unless it sends both at once.
    const isThought = this.#isOpened && (!this.#echo.hasBegun || this.#echo.is(start));
    this.#stage = isThought ? "inside" : "answer";
    return isThought ? start : space + start;
  }

  #readThought(text: string): string {
    const closeAt = text.indexOf(this.#closeTag);
    const end = closeAt < 0 ? text.length - this.#tagStartLength(text) : closeAt;
    const thought = text.slice(0, end);
    const words = this.#isOpened ? thought.trimEnd() : thought;
    if (words) {
      this.#think(this.#space + words);
      this.#space = "";
    }
    this.#space += thought.slice(words.length);
    if (closeAt < 0) {
      this.#held = text.slice(end);
      return "";
    }
    this.#stage = "after";
    return text.slice(end + this.#closeTag.length);
  }

  #think(piece: string): void {
    if (!this.#echo.take(piece)) this.#reasoning.append(piece);
  }

  /** How much of a text's end may be the start of the closing tag. */
  #tagStartLength(text: string): number {
    const at = text.lastIndexOf("<");
    return at >= 0 && this.#closeTag.startsWith(text.slice(at)) ? text.length - at : 0;
  }
}
