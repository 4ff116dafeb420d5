/**
 * A parser written as straight-line code that yields whenever it needs more text. It sees
 * characters and never chunks, so its result cannot depend on where the stream was cut.
 */
export type Reading<Result = void> = Generator<void, Result, void>;

export interface Tag {
  /** As written. */
  text: string;
  name: string;
  kind: "open" | "close" | "empty";
  attributes: string;
}

const NAME = String.raw`[\p{L}_$@｜|][^\s<>/=\x60]{0,127}`;
const TAG = new RegExp(String.raw`<(/?)(${NAME})((?:[ =/][^<>\n\x60]{0,160})?)>`, "uy");
const TAG_SO_FAR = new RegExp(String.raw`</?(?:${NAME}(?:[ =/][^<>\n\x60]{0,160})?)?[\uD800-\uDBFF]?$`, "uy");
const WHOLE_NAME = new RegExp(`^${NAME}$`, "u");
const NOT_SPACE = /\S/g;
const ANGLE = /</g;
const NOTHING = /(?!)/g;

/** How many times over a text may be read again before long look-aheads are given up. */
const REREAD_LIMIT = 8;

export function isTagName(name: string): boolean {
  return WHOLE_NAME.test(name);
}

/** A position in text that is still arriving. Only unread text is ever searched or copied. */
export class Scanner {
  ended = false;
  /** The text ended because of a stop, a limit or a failure. */
  interrupted = false;
  readonly #past: string[] = [];
  #buffer = "";
  #bufferOffset = 0;
  #at = 0;
  #furthest = 0;
  #reread = 0;

  feed(text: string): void {
    if (this.#at > 0) this.#past.push(this.#buffer.slice(0, this.#at));
    this.#buffer = this.#buffer.slice(this.#at) + text;
    this.#bufferOffset += this.#at;
    this.#at = 0;
  }

  end(interrupted: boolean): void {
    this.ended = true;
    this.interrupted = interrupted;
  }

  text(): string {
    return this.#past.join("") + this.#buffer;
  }

  get offset(): number {
    return this.#bufferOffset + this.#at;
  }

  /** The next character, or "" when there is none yet. */
  get next(): string {
    return this.#at < this.#buffer.length ? this.#buffer.charAt(this.#at) : "";
  }

  /** False once going back has cost so much that more of it would make reading quadratic. */
  get mayLookFar(): boolean {
    return this.#reread <= REREAD_LIMIT * this.#furthest;
  }

  skip(length: number): void {
    this.#at += length;
  }

  backTo(offset: number): void {
    this.#furthest = Math.max(this.#furthest, this.offset);
    this.#reread += this.offset - offset;
    this.#restore(offset);
    this.#at = offset - this.#bufferOffset;
  }

  /** Text that has been read. */
  slice(start: number, end = this.offset): string {
    this.#restore(start);
    return this.#buffer.slice(start - this.#bufferOffset, end - this.#bufferOffset);
  }

  /** Reads up to the next character that the global pattern `stop` matches. False if the text ends first. */
  *until(stop: RegExp, onText?: (text: string) => void): Reading<boolean> {
    for (;;) {
      const start = this.#at;
      stop.lastIndex = start;
      this.#at = stop.test(this.#buffer) ? stop.lastIndex - 1 : this.#buffer.length;
      if (this.#at > start) onText?.(this.#buffer.slice(start, this.#at));
      if (this.next) return true;
      if (this.ended) return false;
      yield;
    }
  }

  *readToEnd(onText?: (text: string) => void): Reading {
    yield* this.until(NOTHING, onText);
  }

  /** Tells whether anything follows the space. */
  skipSpace(): Reading<boolean> {
    return this.until(NOT_SPACE);
  }

  /** Reads `literal` if it comes next. */
  *accept(literal: string): Reading<boolean> {
    for (;;) {
      const ahead = this.#buffer.slice(this.#at, this.#at + literal.length);
      if (ahead === literal) this.skip(literal.length);
      if (ahead === literal || this.ended || !literal.startsWith(ahead)) return ahead === literal;
      yield;
    }
  }

  /** Reads the first of these that comes next. */
  *acceptOneOf(literals: readonly string[]): Reading<string | undefined> {
    for (const literal of literals)
      if ((!this.next || literal.startsWith(this.next)) && (yield* this.accept(literal))) return literal;
    return undefined;
  }

  /** The first of these that comes next, left unread. */
  *peekOneOf(literals: readonly string[]): Reading<string | undefined> {
    const literal = yield* this.acceptOneOf(literals);
    this.skip(-(literal?.length ?? 0));
    return literal;
  }

  /** The rest of the line, up to `limit` characters, left unread. */
  *peekLine(limit: number): Reading<string> {
    for (;;) {
      const [line = "", after] = this.#buffer.slice(this.#at, this.#at + limit).split("\n", 2);
      if (after !== undefined || line.length === limit || this.ended) return line;
      yield;
    }
  }

  /** The first match within the next `limit` characters, left unread. */
  *peekMatch(pattern: RegExp, limit: number): Reading<RegExpExecArray | undefined> {
    for (;;) {
      const ahead = this.#buffer.slice(this.#at, this.#at + limit);
      const match = pattern.exec(ahead);
      if (match || ahead.length === limit || this.ended) return match ?? undefined;
      yield;
    }
  }

  /** The tag that comes next, left unread. */
  *peekTag(): Reading<Tag | undefined> {
    for (;;) {
      TAG.lastIndex = this.#at;
      const [text, slash, name = "", rest = ""] = TAG.exec(this.#buffer) ?? [];
      if (text) {
        const kind = slash ? "close" : rest.endsWith("/") ? "empty" : "open";
        return { text, name, kind, attributes: rest.replace(/\/$/, "").trim() };
      }
      if (this.ended || (this.next && !this.#endsInTag())) return undefined;
      yield;
    }
  }

  /** Reads up to the next tag, which is left unread. Half a tag at an interrupted end is not text. */
  *untilTag(onText?: (text: string) => void): Reading<Tag | undefined> {
    while (yield* this.until(ANGLE, onText)) {
      const tag = yield* this.peekTag();
      if (tag) return tag;
      if (this.skipHalfTag()) break;
      this.skip(1);
      onText?.("<");
    }
    return undefined;
  }

  /** Reads the start of a tag that the text's end cut in two, by default only after an interruption. */
  skipHalfTag(expected = this.interrupted): boolean {
    const cut = expected && this.#endsInTag() && !this.#buffer.includes(" ", this.#at);
    if (cut) this.#at = this.#buffer.length;
    return cut;
  }

  /** Whether the next tag of this name is a closing one. Reads nothing. */
  *closesAhead(name: string): Reading<boolean> {
    if (!this.mayLookFar) return false;
    const start = this.offset;
    let tag: Tag | undefined;
    while ((tag = yield* this.untilTag()) && tag.name !== name) this.skip(tag.text.length);
    this.backTo(start);
    return tag?.kind === "close";
  }

  #endsInTag(): boolean {
    TAG_SO_FAR.lastIndex = this.#at;
    return TAG_SO_FAR.test(this.#buffer);
  }

  /** Refills the buffer back to `offset` and no further, or many small steps back would be quadratic. */
  #restore(offset: number): void {
    while (offset < this.#bufferOffset) {
      const last = this.#past.pop() ?? "";
      const piece = last.slice(offset - this.#bufferOffset);
      if (piece.length < last.length) this.#past.push(last.slice(0, -piece.length));
      this.#buffer = piece + this.#buffer;
      this.#bufferOffset -= piece.length;
      this.#at += piece.length;
    }
  }
}
