import { parseWithinLimits } from "../limits.ts";
import { LiteralBuilder } from "./literal-builder.ts";
import { tokenizeLine } from "./tokenize-line.ts";

/** An object or a list found in a text. */
export interface Literal {
  value: unknown;
  /** As written, if that was one line of JSON. */
  verbatim?: string;
  /** `elided`: parts of it are missing or malformed. `cut`: the text ends inside it. `broken`: a mistake hides its end. */
  flaw?: "elided" | "cut" | "broken";
  /** From 1: where it is first flawed, or else where it starts. */
  line: number;
}

/** A log line such as `[09:15:00] ready` or `[1]` starts no list. */
const OPENING = /^\s*(?:\{\s*(?:["'}]|$)|\[\s*(?:[{[\]]|$))/;
/** Blog editors wrap a long line in a block comment. */
const COMMENT_STAR = /^\s*\* (?=")/;
const SURELY_LITERAL = /^\s*(?:["'{}\],]|\[\s*(?:[[{"']|$))/;
/** Any other line belongs only if it holds nothing but literals, and is indented or is an elision. */
const PERHAPS_LITERAL = /^[\s.…]/;

export function* linesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    const end = text.indexOf("\n", start);
    yield text.slice(start, end === -1 ? undefined : end);
    start = end === -1 ? text.length : end + 1;
  }
}

/** Every JSON or Python literal that starts a line, whatever other lines lie between or within them. */
export function* literalsIn(text: string): Generator<Literal> {
  const whole = parseWithinLimits(text);
  if (typeof whole === "object" && whole !== null) {
    const trimmed = text.trim();
    yield { value: whole, verbatim: trimmed.includes("\n") ? undefined : trimmed, line: 1 };
    return;
  }
  let open: { builder: LiteralBuilder; line: number; oneLine: boolean } | undefined;
  let number = 0;
  for (const line of linesOf(text)) {
    number++;
    const value = /^[{[]/.test(line) || !open ? wholeLine(line) : undefined;
    // A whole record follows: it ends a cut line of JSON Lines, and interrupts an indented literal.
    if (value && open?.oneLine) {
      yield finish(open.builder, open.line);
      open = undefined;
    }
    if (value && !open) yield { value, verbatim: line.trim(), line: number };
    if (value || !(open || OPENING.test(line))) continue;

    if (open) open.oneLine &&= !SURELY_LITERAL.test(line);
    else open = { builder: new LiteralBuilder(), line: number, oneLine: line.startsWith('{"') };
    const { builder } = open;
    const wasFlawed = builder.flawed;
    feed(builder, line.replace(COMMENT_STAR, ""));
    if (builder.flawed && !wasFlawed) open.line = number;
    if (builder.open) continue;
    yield finish(builder, open.line);
    open = undefined;
  }
  if (open) yield finish(open.builder, open.line);
}

function wholeLine(line: string): unknown {
  return OPENING.test(line) ? parseWithinLimits(line) : undefined;
}

function feed(builder: LiteralBuilder, line: string): void {
  if (!SURELY_LITERAL.test(line) && !(PERHAPS_LITERAL.test(line) && tokenizeLine(line, () => "more"))) return;
  const whole = tokenizeLine(line, (token) => {
    builder.push(token);
    return builder.open ? "more" : "enough";
  });
  if (!whole) builder.flawed = builder.unreadable = true;
}

function finish(builder: LiteralBuilder, line: number): Literal {
  builder.flush();
  const { value, open, flawed, unreadable } = builder;
  if (open) return { value, flaw: unreadable ? "broken" : "cut", line };
  return { value, flaw: flawed ? "elided" : undefined, line };
}
