import { createScanner } from "jsonc-parser";

/** Tokens without comments. `mark` is the first character; `depth` counts the objects around it. */
export function* tokensOf(text: string) {
  const scanner = createScanner(text, true);
  let depth = 0;
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const start = scanner.getTokenOffset();
    const mark = text[start]!;
    if (mark === "}" && depth > 0) depth--;
    yield {
      mark,
      depth,
      start,
      end: scanner.getPosition(),
      line: scanner.getTokenStartLine() + 1,
      column: scanner.getTokenStartCharacter(),
      value: scanner.getTokenValue(),
    };
    if (mark === "{") depth++;
  }
}

/**
 * Cuts JSON Lines into their objects, also after a tool has indented them or made a list of them.
 * A broken record is yielded unchanged, so that the parser reports it.
 */
export function* recordsOf(text: string): Generator<{ text: string; line: number }> {
  let first: { start: number; line: number } | undefined;
  let previous = { mark: "", end: 0 };
  for (const token of tokensOf(text)) {
    const { mark, depth, column, end } = token;
    // A line that was cut short is reported under its own number, not the next one's.
    if (first && mark === "{" && column === 0 && !"[,:".includes(previous.mark)) break;
    previous = token;
    if (!first && "[],".includes(mark)) continue;
    first ??= token;
    if (depth > 0 || mark === "{") continue;
    yield { text: text.slice(first.start, end), line: first.line };
    first = undefined;
  }
  if (first) yield { text: text.slice(first.start, previous.end), line: first.line };
}

/** The first field of the first object that has one of these names, with the token that starts its value. */
export function firstField(text: string, names: string[]): { name: string; value: string } | undefined {
  let [name, between] = ["", ""];
  for (const { mark, depth, value } of tokensOf(text)) {
    if (depth === 0 && mark === "}") break;
    if (depth !== 1) continue;
    if (between === ":" && names.includes(name)) return { name, value };
    if (mark === '"') name = value;
    between = mark;
  }
  return undefined;
}
