import { isJsonObject, parseJson } from "../../agent/json.ts";
import { JsonScanner } from "../../agent/json-scanner.ts";

/** What relays make of "no arguments". PHP writes an empty object as a list. */
const NONE = new Set(["", "null", '""', "[]"]);
const BETWEEN_OBJECTS = /(?<=\})(?=\s*\{)/;

/** The pieces of one call's arguments. */
export class ArgumentPieces {
  readonly #pieces: string[] = [];
  readonly #scanner = new JsonScanner();
  #scanned = 0;

  add(piece: string): void {
    this.#pieces.push(piece);
  }

  /** Whether nothing has come yet but, at most, a placeholder. */
  get blank(): boolean {
    return this.#pieces.length <= 2 && /^(\{\s*\})?$/.test(this.#pieces.join("").trim());
  }

  /** Whether the pieces so far end in a closed object. Most streams never ask, so it scans lazily. */
  get whole(): boolean {
    for (; this.#scanned < this.#pieces.length; this.#scanned++)
      this.#scanner.push(this.#pieces[this.#scanned]!);
    return this.#scanner.closed;
  }

  /**
   * The arguments' text. Only when the pieces do not join into JSON are those dropped that a later
   * one replaces. Cut-off JSON is never closed.
   *
   * @param oneCall The pieces are known to belong to a single call. Without that, two objects that
   *   disagree may be two calls, and stay unreadable.
   */
  join(oneCall: boolean): string {
    const joined = this.#pieces.join("");
    if (NONE.has(joined.trim())) return "{}";
    if (parseJson(joined) !== undefined) return joined;

    // A relay may have joined the pieces itself, and may then have joined those of two calls.
    const pieces = this.#pieces.flatMap((piece) => piece.split(BETWEEN_OBJECTS));
    const versions = ArgumentPieces.#versions(pieces);
    const glued = versions.length > ArgumentPieces.#versions(this.#pieces).length;
    const last = versions.findLast((version) => version.replace(/\s/g, "") !== "{}") ?? "{}";
    const value = parseJson(last);
    if (!isJsonObject(value)) return joined;
    const agree = () => versions.every((version) => isPartOf(parseJson(version), value));
    return (oneCall && !glued) || agree() ? last : joined;
  }

  /** Splits where the arguments start over: after a whole object, or with a piece that repeats them. */
  static #versions(pieces: readonly string[]): string[] {
    const versions: string[] = [];
    let text = "";
    let current = new ArgumentPieces();
    for (const piece of pieces) {
      const repeats = piece.length >= text.length && piece.startsWith(text);
      if (repeats || (opensObject(piece) && current.whole)) {
        if (!repeats) versions.push(text);
        text = "";
        current = new ArgumentPieces();
      }
      text += piece;
      current.add(piece);
    }
    return [...versions, text];
  }
}

export function opensObject(text: string): boolean {
  return text.trimStart().startsWith("{");
}

function isPartOf(earlier: unknown, later: Record<string, unknown>): boolean {
  return (
    isJsonObject(earlier) &&
    Object.entries(earlier).every(([key, value]) => JSON.stringify(value) === JSON.stringify(later[key]))
  );
}
