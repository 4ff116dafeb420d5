import { parseJson } from "../agent/json.ts";
import type { Exchange } from "../wire/exchange.ts";
import { readChunk, readLine, type Reading } from "./chunk-reading.ts";

export interface ResponseLine {
  /** From 1, counting the blank lines that are left out. */
  number: number;
  /** Milliseconds from the request to this line's last character; absent without a clock. */
  at?: number;
  raw: string;
  readings: Reading[];
}

/** The kinds that arrive in fragments, so that a word may span lines. */
const STREAMED = ["reasoning", "text", "arguments"] as const;

/** A response's lines, without the blank ones that separate events. A growing response is read only once. */
export class ResponseLines {
  /** Those whose end has arrived. */
  readonly #lines: ResponseLine[] = [];
  #offset = 0;
  #number = 0;
  #arrival = 0;

  /** Takes the same exchange each time, as far as it has come. */
  read({ response, arrivals }: Pick<Exchange, "response" | "arrivals">): ResponseLine[] {
    const whole = /^\s*[[{]/.test(response) ? parseJson(response) : undefined;
    const lineAt = (raw: string, number: number): ResponseLine => {
      const end = this.#offset + raw.length;
      while (this.#arrival + 2 < arrivals.length && arrivals[this.#arrival + 1]! < end) this.#arrival += 2;
      return { number, at: arrivals[this.#arrival], raw, readings: whole === undefined ? readLine(raw) : [] };
    };
    // A carriage return at the very end may be half of a line break.
    const lineBreak = /\r\n|\n|\r(?!$)/g;
    lineBreak.lastIndex = this.#offset;
    for (let match; (match = lineBreak.exec(response)); this.#offset = lineBreak.lastIndex) {
      const raw = response.slice(this.#offset, match.index);
      this.#number++;
      if (raw) this.#lines.push(lineAt(raw, this.#number));
    }
    const rest = response.slice(this.#offset).replace(/\r$/, "");
    const lines = this.#lines.concat(rest ? lineAt(rest, this.#number + 1) : []);
    if (whole === undefined) return lines;
    return lines.map((line, index) => ({ ...line, readings: index === 0 ? readChunk(whole) : [] }));
  }
}

/** The lines that hold the query in any case: as they arrived, as parsed, or as a part of a longer match. */
export function searchLines(lines: readonly ResponseLine[], query: string): ResponseLine[] {
  const wanted = query.toLowerCase();
  const holds = (text: string) => text.toLowerCase().includes(wanted);
  const spanning = new Set(STREAMED.flatMap((kind) => linesSpanning(lines, kind, wanted)));
  return lines.filter(
    (line) => spanning.has(line) || holds(line.raw) || line.readings.some((reading) => holds(reading.text)),
  );
}

function linesSpanning(
  lines: readonly ResponseLine[],
  kind: Reading["kind"],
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

function textOfKind(line: ResponseLine, kind: Reading["kind"]): string {
  return line.readings.reduce((text, reading) => (reading.kind === kind ? text + reading.text : text), "");
}

/** Everything that the response said: its fragments joined, each call apart, and the last of what it repeated. */
export function assemble(lines: readonly ResponseLine[]): Reading[] {
  const said = { reasoning: "", text: "", error: "", finish: "", usage: "" };
  const calls: { id: string; name: string; input: string }[] = [];
  const open = new Map<string, (typeof calls)[number]>();
  for (const { kind, text, call: which } of lines.flatMap((line) => line.readings)) {
    if (kind === "reasoning" || kind === "text") said[kind] += text;
    else if (kind === "error" || kind === "finish" || kind === "usage") said[kind] = text;
    if (!which) continue;
    let call = open.get(which.index);
    // Some servers give every call the same index, so a new id is a new call too.
    if (!call || (which.id && call.id && which.id !== call.id)) {
      calls.push((call = { id: which.id, name: "", input: "" }));
      open.set(which.index, call);
    }
    if (kind === "arguments") call.input += text;
    else if (call.name !== text) call.name += text;
  }
  const of = (kind: keyof typeof said): Reading => ({ kind, text: said[kind] });
  const called = calls.flatMap(({ name, input }): Reading[] => [
    { kind: "call", text: name },
    { kind: "arguments", text: input },
  ]);
  return [of("reasoning"), of("text"), ...called, of("error"), of("finish"), of("usage")].filter(
    ({ text }) => text,
  );
}
