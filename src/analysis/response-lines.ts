import { type Meaning, readResponse, ResponseReader } from "../apis/response-reader.ts";
import type { Exchange } from "../wire/exchange.ts";

export interface ResponseLine {
  /** From 1, counting the blank lines that are left out. */
  number: number;
  /** Milliseconds from the request to this line's end; absent without a clock. */
  at?: number;
  /** An `event:` line and the data after it are one entry, with a line break between them. */
  raw: string;
  meanings: Meaning[];
}

/** The kinds that arrive in fragments, so that a word may span lines. */
const STREAMED = ["reasoning", "text", "arguments"] as const;

/** A response's lines, without the blank ones that separate events. A growing response is read only once. */
export class ResponseLines {
  readonly #lines: ResponseLine[] = [];
  readonly #reader = new ResponseReader({
    onLine: (raw, meanings) => {
      this.#number++;
      const last = this.#lines.at(-1);
      const isNamed =
        last?.number === this.#number - 1 && last.raw.startsWith("event:") && raw.startsWith("data:");
      if (isNamed) this.#lines.pop();
      const line = isNamed
        ? { number: last.number, raw: `${last.raw}\n${raw}` }
        : { number: this.#number, raw };
      if (raw) this.#lines.push({ ...line, at: this.#at, meanings });
    },
  });
  #offset = 0;
  #number = 0;
  #at: number | undefined;
  #ended = false;

  /** Takes the same exchange each time, as far as it has come. A line is given once its end has arrived. */
  read({ response, arrivals }: Pick<Exchange, "response" | "arrivals">, ended: boolean): ResponseLine[] {
    const readUpTo = (length: number) =>
      this.#reader.push(response.slice(this.#offset, (this.#offset = length)));
    for (let pair = 0; pair < arrivals.length; pair += 2) {
      const length = Math.min(arrivals[pair + 1] ?? 0, response.length);
      if (length <= this.#offset) continue;
      this.#at = arrivals[pair];
      readUpTo(length);
    }
    readUpTo(response.length);
    if (ended && !this.#ended) this.#reader.end();
    this.#ended ||= ended;
    return [...this.#lines];
  }
}

/** The lines that hold the query in any case: as they arrived, as parsed, or as a part of a longer match. */
export function linesMatching(lines: readonly ResponseLine[], query: string): ResponseLine[] {
  const wanted = query.toLowerCase();
  const holds = (text: string) => text.toLowerCase().includes(wanted);
  const spanning = new Set(STREAMED.flatMap((kind) => linesSpanning(lines, kind, wanted)));
  return lines.filter(
    (line) => spanning.has(line) || holds(line.raw) || line.meanings.some((meaning) => holds(meaning.text)),
  );
}

function linesSpanning(
  lines: readonly ResponseLine[],
  kind: Meaning["kind"],
  wanted: string,
): ResponseLine[] {
  const fragments = lines.map((line) => textOfKind(line, kind).toLowerCase());
  const whole = fragments.join("");
  let start = 0;
  let match = whole.indexOf(wanted);
  return lines.filter((_, i) => {
    const from = start;
    start += fragments[i]!.length;
    if (start === from) return false;
    if (match >= 0 && match + wanted.length <= from) match = whole.indexOf(wanted, from - wanted.length + 1);
    return match >= 0 && match < start;
  });
}

function textOfKind(line: ResponseLine, kind: Meaning["kind"]): string {
  return line.meanings.reduce((text, meaning) => (meaning.kind === kind ? text + meaning.text : text), "");
}

/** Everything that the response said: its fragments joined, each call apart, and the last of what it repeated. */
export function joinedResponse(response: string, lines: readonly ResponseLine[]): Meaning[] {
  const { reasoning, text, calls } = readResponse(response);
  const meanings = lines.flatMap((line) => line.meanings);
  const joined: Meaning[] = [
    { kind: "reasoning", text: reasoning?.text ?? "" },
    { kind: "text", text },
    ...calls.flatMap(({ name, argumentsText }): Meaning[] => [
      { kind: "call", text: name },
      { kind: "arguments", text: argumentsText },
    ]),
    ...["error", "finish", "usage"].flatMap((last) => meanings.findLast(({ kind }) => kind === last) ?? []),
  ];
  return joined.filter((meaning) => meaning.text);
}
