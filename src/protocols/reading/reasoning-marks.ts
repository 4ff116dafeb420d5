import type { ReplyParts } from "./reply-parts.ts";
import type { Reading, Scanner } from "./scanner.ts";

/** What Mistral, Gemma and Kimi put around their reasoning. */
const MARKS = new Map([
  ["[THINK]", "[/THINK]"],
  ["<|channel>thought", "<channel|>"],
  ["◁think▷", "◁/think▷"],
]);
const OPENING = [...MARKS.keys()];
const MARK_START = /[<[◁]/g;

/** gpt-oss writes a reply as several messages, each with a header that names its channel. */
export const HARMONY_OPENING = ["<|start|>", "<|channel|>"];
export const HARMONY_CLOSING = ["<|end|>", "<|call|>", "<|return|>"];
const HARMONY_HEADER = /^.*?<\|message\|>/;
const LONGEST_HEADER = 256;

/**
 * Reads the special tokens that set reasoning apart, where a server has left them in the text. They
 * count only before any text, so an answer may talk about them.
 */
export class ReasoningMarks {
  readonly #scanner: Scanner;
  readonly #parts: ReplyParts;
  #inHarmony = false;

  constructor(scanner: Scanner, parts: ReplyParts) {
    this.#scanner = scanner;
    this.#parts = parts;
  }

  get mayCome(): boolean {
    return this.#inHarmony || !this.#parts.hasText;
  }

  /** Reads the mark that comes next, with the reasoning that it opens; or reads nothing. */
  *read(): Reading<boolean> {
    const scanner = this.#scanner;
    const closing = MARKS.get((yield* scanner.acceptOneOf(OPENING)) ?? "");
    if (closing) {
      yield* this.#readReasoning([closing]);
      yield* scanner.accept(closing);
      return true;
    }
    if (this.#inHarmony && (yield* scanner.acceptOneOf(HARMONY_CLOSING))) {
      this.#parts.close();
      return true;
    }
    if (!(yield* scanner.peekOneOf(HARMONY_OPENING))) return false;
    const [header] = (yield* scanner.peekMatch(HARMONY_HEADER, LONGEST_HEADER)) ?? [];
    // A message with an address is a call.
    if (!header || header.includes("to=")) return false;
    scanner.skip(header.length);
    this.#inHarmony = true;
    this.#parts.close();
    if (header.includes("analysis")) yield* this.#readReasoning([...HARMONY_CLOSING, ...HARMONY_OPENING]);
    return true;
  }

  /** The mark that ends it is left unread. */
  *#readReasoning(ends: readonly string[]): Reading {
    const scanner = this.#scanner;
    const add = (text: string) => this.#parts.add("reasoning", text);
    this.#parts.close();
    while ((yield* scanner.until(MARK_START, add)) && !(yield* scanner.peekOneOf(ends))) {
      add(scanner.next);
      scanner.skip(1);
    }
    this.#parts.close();
  }
}

/** Where the marked reasoning ends that a finished text begins with, or 0. */
export function leadingReasoningEnd(text: string): number {
  const start = text.trimStart();
  const closing = start.startsWith("<|channel|>analysis<|message|>")
    ? "<|end|>"
    : MARKS.get(OPENING.find((mark) => start.startsWith(mark)) ?? "");
  if (!closing) return 0;
  return text.includes(closing) ? text.indexOf(closing) : text.length;
}
