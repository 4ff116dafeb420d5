import { parseJson } from "../../agent/json.ts";
import { closingQuote } from "../../agent/json-scanner.ts";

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
    const last = slip[0] === "," ? slip.index : closingQuote(text, slip.index);
    if (last < 0) return undefined;
    mended += text.slice(at, slip.index);
    const inner = text.slice(slip.index + 1, last);
    if (slip[0] === '"') mended += `"${inner}"`;
    if (slip[0] === "'") mended += `"${inner.replace(/\\.|"/g, (piece) => REQUOTED[piece] ?? piece)}"`;
    slips.lastIndex = at = last + 1;
  }
  return parseJson(mended + text.slice(at));
}
