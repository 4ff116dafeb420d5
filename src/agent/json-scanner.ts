// Finds where strings and objects end in text that is, or is meant to be, JSON. Nothing is built or checked.

/** The index of the quote that closes the string opening at `start`, or -1 when the text ends inside it. */
export function closingQuote(text: string, start: number): number {
  const quote = text.charAt(start);
  for (let end = text.indexOf(quote, start + 1); end !== -1; end = text.indexOf(quote, end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return -1;
}

/** The end of the object or list that opens at `start`, or -1 when the text ends inside it. Either quote counts. */
export function objectEnd(text: string, start: number): number {
  for (let at = start, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"' || character === "'") at = closingQuote(text, at);
    if (at < 0) break;
    if (character === "{" || character === "[") depth++;
    if ((character === "}" || character === "]") && --depth === 0) return at + 1;
  }
  return -1;
}

/** Follows JSON that arrives in pieces, reading each character once. */
export class JsonScanner {
  /** The number of open objects. */
  depth = 0;
  inString = false;
  /** An object has ended, and none has opened since. */
  closed = false;
  #escaped = false;
  readonly #oneLineStrings: boolean;

  /** With `oneLineStrings` a line break ends a string, so that a stray quote cannot swallow all that follows. */
  constructor({ oneLineStrings = false } = {}) {
    this.#oneLineStrings = oneLineStrings;
  }

  push(text: string): void {
    for (const character of text) {
      if (character === '"' && !this.#escaped) this.inString = !this.inString;
      else if (character === "\n" && this.#oneLineStrings) this.inString = false;
      else if (!this.inString && (character === "{" || character === "}")) {
        this.depth += character === "{" ? 1 : -1;
        this.closed = this.depth === 0;
      }
      this.#escaped = !this.#escaped && character === "\\";
    }
  }
}
