// A conversation with many images or files is longer than any string can be. So its long strings are set
// aside, each with a ticket in its place, and `JSON` only ever sees the rest.
import { newId } from "../agent/id.ts";
import { mapStrings, parseJson } from "../agent/json.ts";
import { MAX_BODY } from "../wire/pieces.ts";
import { checkSize, MAX_SNAPSHOT_DEPTH, parseWithinLimits } from "./limits.ts";

const LONG = 4096;

/** The value's JSON and a line break. A Blob, so that the browser may keep it on disk. */
export function jsonLine(value: object): Blob {
  const ticket = newId(24);
  const long: string[] = [];
  const rest = JSON.stringify(value, (_, item: unknown) =>
    typeof item === "string" && item.length > LONG ? (long.push(item), ticket) : item,
  );
  const parts = rest
    .split(`"${ticket}"`)
    .flatMap((text, at) => [text, at < long.length ? JSON.stringify(long[at]) : "\n"]);
  return new Blob(parts);
}

/** Parses one JSON value that arrives in pieces. */
export class LargeJsonReader {
  readonly #ticket = newId(24);
  readonly #long: unknown[] = [];
  #rest = "";
  /** The string that has begun and not ended, from its opening quote. */
  #string: string | undefined;
  /** The last piece ended on a backslash, which escapes the next one's first character. */
  #escaping = false;

  get isEmpty(): boolean {
    return this.#string === undefined && !this.#rest.trim();
  }

  push(text: string): void {
    if (!text) return;
    const landmark = /["\\]/g;
    let done = 0;
    landmark.lastIndex = this.#escaping ? 1 : 0;
    this.#escaping = false;
    while (landmark.test(text)) {
      const end = landmark.lastIndex;
      if (text[end - 1] === "\\") this.#escaping = ++landmark.lastIndex > text.length;
      else {
        const isOpening = this.#string === undefined;
        this.#append(text.slice(done, (done = isOpening ? end - 1 : end)));
        if (isOpening) this.#string = "";
        else this.#closeString();
      }
    }
    this.#append(text.slice(done));
  }

  /** `undefined` when it is not JSON. Throws a `FailureError` when it is nested too deep. */
  end(): unknown {
    if (this.#string !== undefined || this.#long.includes(undefined)) return undefined;
    const value = parseWithinLimits(this.#rest, MAX_SNAPSHOT_DEPTH);
    if (this.#long.length === 0) return value;
    return mapStrings(value, (text) =>
      text.startsWith(this.#ticket) ? String(this.#long[Number(text.slice(this.#ticket.length))]) : text,
    );
  }

  #append(text: string): void {
    checkSize((this.#string ?? this.#rest).length + text.length, MAX_BODY);
    if (this.#string === undefined) this.#rest += text;
    else this.#string += text;
  }

  #closeString(): void {
    const written = this.#string ?? "";
    this.#string = undefined;
    this.#append(
      written.length > LONG ? `"${this.#ticket}${this.#long.push(parseJson(written)) - 1}"` : written,
    );
  }
}
