import type { Reading, Scanner } from "../../reading/scanner.ts";
import type { Vocabulary } from "../../xml/vocabulary.ts";
import type { RawCall } from "../dialect.ts";
import { gemma } from "./gemma.ts";
import { harmony } from "./harmony.ts";
import { kimi } from "./kimi.ts";
import { mistral } from "./mistral.ts";
import { pythonic } from "./pythonic.ts";
import type { TokenDialect } from "./token-dialect.ts";

const DIALECTS: readonly TokenDialect[] = [gemma, harmony, kimi, mistral, pythonic];
const LONGEST_HEAD = 256;
const BODY_MARK = /[[\]{}"'<\\]/g;
const ANY = /[^]/g;

/** Reads the calls that come next in a dialect of special tokens, or reads nothing. */
export function* readTokenCalls(
  scanner: Scanner,
  vocabulary: Vocabulary,
  atLineStart: boolean,
): Reading<RawCall[] | undefined> {
  for (const dialect of DIALECTS) {
    const { opening, bareOpening } = dialect;
    const marked = (yield* scanner.peekOneOf(opening)) !== undefined;
    if (!marked && !(atLineStart && bareOpening && (yield* scanner.peekOneOf([bareOpening])))) continue;
    const head = yield* scanner.peekMatch(dialect.head, LONGEST_HEAD);
    const name = head?.[1] ?? "";
    if (head && (marked || vocabulary.isKnown(name))) {
      scanner.skip(head[0].length);
      return yield* readAfterHead(scanner, dialect, name);
    }
    if (marked && atLineStart && dialect !== harmony) return yield* readGarbled(scanner, vocabulary, dialect);
  }
  return undefined;
}

function* readAfterHead(scanner: Scanner, dialect: TokenDialect, name: string): Reading<RawCall[]> {
  const start = scanner.offset;
  const whole = yield* readBrackets(scanner, dialect.quotes ?? ['"']);
  const body = scanner.slice(start);
  const flaw = scanner.next ? "unreadable" : "cut-off";
  let end;
  do {
    end = scanner.offset;
    yield* scanner.skipSpace();
  } while (yield* scanner.acceptOneOf(dialect.closing));
  scanner.backTo(end);

  const parsed = whole && (dialect.parse ? dialect.parse(body, name) : [{ name, arguments: body }]);
  const calls = parsed || [{ name: name || "tool_call", arguments: body, flaw: whole ? "unreadable" : flaw }];
  return calls.map((call) => ({ ...call, dialect: dialect.name, body }));
}

/** Reads from an opening bracket to its partner. False if a token or the end of the text comes first. */
function* readBrackets(scanner: Scanner, quotes: readonly string[]): Reading<boolean> {
  let depth = 0;
  let quote: string | undefined;
  while (yield* scanner.until(BODY_MARK)) {
    const mark = scanner.next;
    const met = yield* scanner.acceptOneOf(quote ? [quote] : quotes);
    if (met) {
      quote = quote ? undefined : met;
      continue;
    }
    if (!quote && mark === "<") return false;
    scanner.skip(1);
    // Between two tokens nothing is escaped.
    if (quote && mark === "\\" && !quote.startsWith("<") && (yield* scanner.until(ANY))) scanner.skip(1);
    if (!quote && "[{".includes(mark)) depth++;
    if (!quote && "]}".includes(mark) && --depth === 0) return true;
  }
  return false;
}

/** A token before a tool's name, in a layout that the model made up. It cannot run, but is no answer either. */
function* readGarbled(
  scanner: Scanner,
  vocabulary: Vocabulary,
  dialect: TokenDialect,
): Reading<RawCall[] | undefined> {
  const name = vocabulary.firstToolIn(yield* scanner.peekLine(LONGEST_HEAD));
  if (!name) return undefined;
  const start = scanner.offset;
  yield* scanner.readToEnd();
  return [{ dialect: dialect.name, name, arguments: [], body: scanner.slice(start), flaw: "unreadable" }];
}
