import type { Piece } from "./exchange.ts";
import { damagedRecord, MAX_BODY, MAX_TREE_DEPTH } from "./pieces.ts";

/** The field of a request that lists its history, up to where the list opens. */
const HISTORY_FIELD = /"(messages|input)"\s*:\s*$/;
const FIELD_LENGTH = 24;

/** Where a scan of a body's JSON stands. */
interface Syntax {
  depth: number;
  inString: boolean;
  escaped: boolean;
  history: "ahead" | "open" | "past";
  field: string;
}

interface Scan {
  syntax: Syntax;
  /** The text since the last entry or field began. */
  pending: string;
  /** The characters of the history so far. */
  length: number;
}

/** What a piece does to a scan. `restarts`: an entry or a field begins in it. */
type Passage = Scan & { restarts: boolean };

/** An entry of the earlier history, and what the later one has in its place. Both are JSON. */
export interface EntryPair {
  before: string;
  after: string | undefined;
  /** The characters of the earlier history from this entry on. */
  rest(): number;
}

interface Cursor {
  /** The pieces still to come, the next one last. */
  pieces: string[];
  scan: Scan;
  /** Those that have been scanned and not yet taken. */
  entries: string[];
}

/**
 * Compares the histories of recorded requests without rebuilding them. A piece that both have at the same
 * place is stepped over, so a request that only adds to the one before it costs about what it adds.
 */
export class HistoryDiff {
  readonly #lookup: (id: string) => Piece | undefined;
  readonly #passages = new Map<string, Passage>();
  readonly #lengths = new Map<string, number>();

  constructor(lookup: (id: string) => Piece | undefined) {
    this.#lookup = lookup;
  }

  /** The entries whose bytes differ, first to last, each with the name of its list. Throws if a body is damaged. */
  *differences(beforeId: string, afterId: string): Generator<EntryPair & { field: string }> {
    const [old, next] = [this.#open(beforeId), this.#open(afterId)];
    for (;;) {
      this.#skipShared(old, next);
      const [before, after] = [this.#take(old), this.#take(next)];
      if (before === undefined) return;
      if (before === after) continue;
      const rest = () => before.length + this.#lengthLeft(old);
      yield { field: old.scan.syntax.field, before, after, rest };
    }
  }

  *entries(bodyId: string): Generator<string> {
    const cursor = this.#open(bodyId);
    for (let entry; (entry = this.#take(cursor)) !== undefined;) yield entry;
  }

  #open(bodyId: string): Cursor {
    this.#lengthOf(bodyId);
    const syntax: Syntax = { depth: 0, inString: false, escaped: false, history: "ahead", field: "" };
    return { pieces: [bodyId], scan: { syntax, pending: "", length: 0 }, entries: [] };
  }

  #take(cursor: Cursor): string | undefined {
    while (cursor.entries.length === 0 && cursor.scan.syntax.history !== "past") {
      const id = cursor.pieces.pop();
      if (id === undefined) break;
      const piece = this.#piece(id);
      if ("parts" in piece) cursor.pieces.push(...piece.parts.toReversed());
      else cursor.scan = scanText(cursor.scan, piece.text, cursor.entries);
    }
    return cursor.entries.shift();
  }

  #skipShared(a: Cursor, b: Cursor): void {
    const inStep = () => a.scan.pending === b.scan.pending && keyOf(a.scan) === keyOf(b.scan);
    while (a.entries.length + b.entries.length === 0 && a.scan.syntax.history !== "past" && inStep()) {
      const [idA, idB] = [a.pieces.at(-1), b.pieces.at(-1)];
      if (idA === undefined || idB === undefined) return;
      const longer = this.#lengthOf(idA) >= this.#lengthOf(idB) ? a : b;
      const piece = this.#piece(longer === a ? idA : idB);
      if (idA === idB) {
        a.scan = b.scan = this.#stepOver(idA, a.scan);
        a.pieces.pop();
        b.pieces.pop();
      } else if ("parts" in piece) longer.pieces.splice(-1, 1, ...piece.parts.toReversed());
      else return;
    }
  }

  #lengthLeft({ pieces, scan, entries }: Cursor): number {
    const end = pieces.reduceRight((at, id) => this.#stepOver(id, at), scan);
    const unfinished = scan.syntax.history === "open" ? scan.pending : "";
    // Each entry counts with the comma before it.
    return ["", ...entries].join().length + unfinished.length + end.length - scan.length;
  }

  /** Each piece is scanned once, however many requests hold it. */
  #stepOver(id: string, from: Scan): Passage {
    if (from.syntax.history === "past") return { ...from, restarts: false };
    const key = `${id} ${keyOf(from)}`;
    let passage = this.#passages.get(key);
    if (!passage) {
      const piece = this.#piece(id);
      const lead = leadOf(from);
      passage = { syntax: from.syntax, pending: lead, length: 0, restarts: false };
      if ("text" in piece) passage = scanText(passage, piece.text, []);
      else
        for (const part of piece.parts) {
          const next = this.#stepOver(part, passage);
          passage = { ...next, restarts: next.restarts || passage.restarts };
        }
      if (!passage.restarts) passage.pending = passage.pending.slice(lead.length);
      this.#passages.set(key, passage);
    }
    const pending = passage.restarts ? passage.pending : from.pending + passage.pending;
    return { ...passage, pending, length: from.length + passage.length };
  }

  /** It also makes sure that the pieces form a sane tree, which the other methods rely on. */
  #lengthOf(id: string, depth = 0): number {
    const known = this.#lengths.get(id);
    if (known !== undefined) return known;
    if (depth > MAX_TREE_DEPTH) throw damagedRecord();
    const piece = this.#piece(id);
    // An empty piece counts too, or countless ones would pass.
    const length =
      "text" in piece
        ? piece.text.length + 1
        : piece.parts.reduce((sum, part) => sum + this.#lengthOf(part, depth + 1), 1);
    if (length > MAX_BODY) throw damagedRecord();
    this.#lengths.set(id, length);
    return length;
  }

  #piece(id: string): Piece {
    const piece = this.#lookup(id);
    if (!piece) throw damagedRecord();
    return piece;
  }
}

/** As much of the pending text as bears on what follows: a piece may end inside a field's name. */
function leadOf({ syntax, pending }: Scan): string {
  return syntax.depth === 1 ? pending.slice(-FIELD_LENGTH) : "";
}

function keyOf(scan: Scan): string {
  const { depth, inString, escaped, history, field } = scan.syntax;
  return `${depth} ${inString} ${escaped} ${history} ${field} ${leadOf(scan)}`;
}

/** Adds each entry of the history that ends in the text to `entries`. */
function scanText(from: Scan, text: string, entries: string[]): Passage {
  let { depth, inString, escaped, history, field } = from.syntax;
  let { pending, length } = from;
  let start = 0;
  const cutAt = (at: number) => {
    const cut = pending + text.slice(start, at);
    [pending, start] = ["", at + 1];
    return cut;
  };
  // Such as an image's data, which may be megabytes.
  const staysInString = inString && !escaped && !text.includes('"') && !text.includes("\\");
  if (staysInString && history === "open") length += text.length;
  for (let at = 0; !staysInString && at < text.length && history !== "past"; at++) {
    const mark = text[at];
    if (history === "open") length++;
    if (escaped) escaped = false;
    else if (mark === '"') inString = !inString;
    else if (inString) escaped = mark === "\\";
    else if (mark === "{" || mark === "[") {
      if (++depth !== 2) continue;
      const name = HISTORY_FIELD.exec(cutAt(at).slice(-FIELD_LENGTH))?.[1];
      if (name && mark === "[") [history, field] = ["open", name];
    } else if (mark === "," || mark === "}" || mark === "]") {
      const entry = depth <= 2 ? cutAt(at).trim() : "";
      if (entry && history === "open") entries.push(entry);
      if (mark !== "," && --depth < 2 && history === "open") history = "past";
    }
  }
  const syntax = { depth, inString, escaped, history, field };
  return { syntax, pending: pending + text.slice(start), length, restarts: start > 0 };
}
