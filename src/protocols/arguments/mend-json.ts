import { parseJson } from "../../agent/json.ts";

/** The end of the string literal that opens at `start`, or -1 when the text ends inside it. */
function stringEnd(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === text[start]) return at + 1;
  }
  return -1;
}

/** The end of the object that opens at `start`, or -1 when the text ends inside it. */
export function objectEnd(text: string, start: number): number {
  for (let at = start, depth = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"' || char === "'") at = stringEnd(text, at) - 1;
    if (at < 0) break;
    if (char === "{" || char === "[") depth++;
    if ((char === "}" || char === "]") && --depth === 0) return at + 1;
  }
  return -1;
}

export function withoutFence(text: string): string {
  const trimmed = text.trim();
  if (trimmed.length < 6 || !trimmed.startsWith("```") || !trimmed.endsWith("```")) return trimmed;
  return trimmed
    .slice(0, -3)
    .replace(/^```\w*/, "")
    .trim();
}

const REQUOTED: Record<string, string> = { '"': '\\"', "\\'": "'" };

/** Parses JSON despite a code fence, trailing commas and single quotes: slips with only one reading. */
export function parseMendedJson(written: string): unknown {
  const text = withoutFence(written);
  const slips = /["']|,(?=\s*[}\]])/g;
  let mended = "";
  let at = 0;
  for (let slip = slips.exec(text); slip; slip = slips.exec(text)) {
    const end = slip[0] === "," ? slip.index + 1 : stringEnd(text, slip.index);
    if (end < 0) return undefined;
    mended += text.slice(at, slip.index);
    const inner = text.slice(slip.index + 1, end - 1);
    if (slip[0] === '"') mended += `"${inner}"`;
    if (slip[0] === "'") mended += `"${inner.replace(/\\.|"/g, (piece) => REQUOTED[piece] ?? piece)}"`;
    slips.lastIndex = at = end;
  }
  return parseJson(mended + text.slice(at));
}
