import { parseJson } from "../agent/json.ts";
import { readChunk, readLine, type Reading } from "./chunk-reading.ts";
import type { Exchange } from "./exchange.ts";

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

/** The response's lines, without the blank ones that separate events. */
export function responseLines({
  response,
  arrivals,
}: Pick<Exchange, "response" | "arrivals">): ResponseLine[] {
  const whole = parseJson(response);
  const lines: ResponseLine[] = [];
  let number = 0;
  let arrival = 0;
  for (const match of response.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const raw = match[1]!;
    number++;
    if (!raw) continue;
    while (arrival < arrivals.length && arrivals[arrival + 1]! < match.index + raw.length) arrival += 2;
    const readings = whole === undefined ? readLine(raw) : lines.length === 0 ? readChunk(whole) : [];
    lines.push({ number, at: arrivals[arrival], raw, readings });
  }
  return lines;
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

/** Everything that the response said, with each run of fragments joined. */
export function assemble(lines: readonly ResponseLine[]): Reading[] {
  const joined: Reading[] = [];
  for (const reading of lines.flatMap((line) => line.readings)) {
    const last = joined.at(-1);
    if (reading.kind === "comment" || reading.kind === "done") continue;
    if (last?.kind === reading.kind && STREAMED.some((kind) => kind === last.kind)) last.text += reading.text;
    else joined.push({ ...reading });
  }
  return joined;
}
