import type { Reading, Scanner } from "./scanner.ts";

const NOT_BACKTICK = /[^`]/g;
const NOT_TILDE = /[^~]/g;

/** Follows Markdown's inline code and fences through a text, since markup in them is only quoted. */
export class CodeSpans {
  /** Nothing but space has come on this line. */
  atLineStart = true;
  #open: { mark: string; fence: boolean; onFirstLine: boolean } | undefined;

  get inCode(): boolean {
    return this.#open !== undefined;
  }

  /** Takes note of text that holds no backtick or tilde. */
  pass(text: string): void {
    if (text.includes("\n")) {
      if (this.#open?.fence) this.#open.onFirstLine = false;
      else this.#open = undefined;
      this.atLineStart = true;
    }
    this.atLineStart &&= text.slice(text.lastIndexOf("\n") + 1).trim() === "";
  }

  /** Reads the run of backticks or tildes that comes next. */
  *readMark(scanner: Scanner): Reading<string> {
    const backticks = scanner.next === "`";
    let mark = "";
    yield* scanner.until(backticks ? NOT_BACKTICK : NOT_TILDE, (text) => (mark += text));
    const open = this.#open;
    // Models also open a fence at the end of a sentence, and close one at the end of a line of code.
    const rest = backticks && mark.length >= 3 && !this.atLineStart ? yield* scanner.peekLine(16) : undefined;

    if (!open) {
      const fence =
        mark.length >= 3 && (this.atLineStart || (rest !== undefined && /^\w{0,14}\r?$/.test(rest)));
      if (fence || backticks) this.#open = { mark, fence, onFirstLine: true };
    } else if (open.fence) {
      if (mark.startsWith(open.mark) && (this.atLineStart || open.onFirstLine || rest?.trim() === ""))
        this.#open = undefined;
    } else if (mark === open.mark) this.#open = undefined;
    this.atLineStart = false;
    return mark;
  }
}
