import { closingQuote, objectEnd } from "../../agent/json-scanner.ts";

/** A request's body, with the offsets at which the entries of its history start. */
interface Layout {
  id: string;
  body: string;
  starts: number[];
}

/** The entries that are always kept at the start, where the prompt and the task are, */
const HEAD = 6;
/** and at the end of the earlier request, where agents move their cache marks and reminders. */
const TAIL = 3;
/** As many conversations as may take turns. */
const REMEMBERED = 8;

const HISTORY_KEY = /"(?:messages|input|contents)"\s*:\s*\[\s*/y;
const SEPARATOR = /\s*,\s*/y;

/**
 * Cuts from a request the stretch of history that it repeats from an earlier one, by comparing text alone.
 * Reading every request whole would cost the square of a run's length.
 */
export class Abridger {
  #recent: Layout[] = [];

  /** The shorter body and the earlier request's id. Undefined if it does not go on from any. */
  abridge(id: string, body: string): { body: string; after: string } | undefined {
    const head = entryStarts(body, historyStart(body), HEAD + 1);
    const from = head[HEAD];
    if (from === undefined) return undefined;
    const earlier = this.#recent.find((layout) => repeats(body, from, layout));
    const shift = from - (earlier?.starts[HEAD] ?? 0);
    const repeated = earlier?.starts.slice(HEAD, -TAIL + 1).map((start) => start + shift) ?? [from];
    const to = repeated.pop()!;
    const starts = [...head.slice(0, HEAD), ...repeated, ...entryStarts(body, to)];
    const goesOn = earlier !== undefined && starts.length > earlier.starts.length;
    const others = this.#recent.filter((layout) => !goesOn || layout !== earlier);
    this.#recent = [{ id, body, starts }, ...others].slice(0, REMEMBERED);
    return goesOn ? { body: body.slice(0, from) + body.slice(to), after: earlier.id } : undefined;
  }
}

function repeats(body: string, from: number, { body: earlier, starts }: Layout): boolean {
  if (starts.length <= HEAD + TAIL) return false;
  const middle = earlier.slice(starts[HEAD], starts.at(-TAIL));
  // An entry may declare tools, which the shorter request would lack.
  return body.slice(from, from + middle.length) === middle && !middle.includes('"tools":');
}

/** Where the first entry of the history is, or -1. */
function historyStart(body: string): number {
  for (let at = body.indexOf("{") + 1; at > 0 && at < body.length;) {
    HISTORY_KEY.lastIndex = at;
    if (HISTORY_KEY.test(body)) return HISTORY_KEY.lastIndex;
    if (body[at] === '"') at = closingQuote(body, at) + 1;
    else at = body[at] === "{" || body[at] === "[" ? objectEnd(body, at) : at + 1;
  }
  return -1;
}

function entryStarts(body: string, first: number, most = Infinity): number[] {
  const starts: number[] = [];
  for (let at = first; body[at] === "{" && starts.push(at) < most;) {
    const end = (SEPARATOR.lastIndex = objectEnd(body, at));
    at = end > 0 && SEPARATOR.test(body) ? SEPARATOR.lastIndex : -1;
  }
  return starts;
}
