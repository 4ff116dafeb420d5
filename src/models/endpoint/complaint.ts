import { isJsonObject, parseJson } from "../../agent/json.ts";
import { numberAt } from "./usage.ts";

/** An endpoint's error, freed of the shape that it came in. */
export interface Complaint {
  /** The HTTP status or, for an error inside a stream, the one that it names. */
  status?: number;
  /** The server's explanation, for people. */
  words: string;
  /** The explanation with the error's code, type and parameter, for recognising it. */
  clues: string;
  /** The whole error as text. */
  raw: string;
  /** Groq's copy of a call that it could not parse. */
  failedGeneration?: string;
}

const LONGEST_WORDS = 600;
const LONGEST_RAW = 20_000;
const DEEPEST = 6;

export function readComplaint(body: string, status?: number): Complaint {
  const parsed = parseJson(body);
  const outer: unknown = Array.isArray(parsed) ? parsed[0] : parsed;
  const fields = isJsonObject(outer) ? (isJsonObject(outer.error) ? outer.error : outer) : {};
  const found = parsed === undefined ? plainWords(body.slice(0, LONGEST_RAW)) : wordsIn(parsed, 0) || body;
  const words = found.slice(0, LONGEST_RAW).replace(/\s+/g, " ").trim();
  const labels = [fields.param, fields.code, fields.type].filter((label) => typeof label === "string");
  const named = numberAt(fields, ["code", "status", "status_code"]);
  return {
    status: status ?? (named !== undefined && named >= 400 && named < 600 ? named : undefined),
    words: words.length > LONGEST_WORDS ? `${words.slice(0, LONGEST_WORDS)}…` : words,
    clues: [...labels.map((label) => `'${label.slice(0, 100)}'`), words.slice(0, 2000)].join(" "),
    raw: body.slice(0, LONGEST_RAW),
    ...(typeof fields.failed_generation === "string" && { failedGeneration: fields.failed_generation }),
  };
}

function wordsIn(value: unknown, depth: number): string {
  if (depth > DEEPEST) return "";
  const inner = (part: unknown) => wordsIn(part, depth + 1);
  if (typeof value === "string") return (/^\s*[[{]/.test(value) && inner(parseJson(value))) || value;
  if (Array.isArray(value)) return value.slice(0, 5).map(inner).filter(Boolean).join("; ");
  if (!isJsonObject(value)) return "";
  // Pydantic (vLLM, Mistral) names the field in `loc`.
  if (Array.isArray(value.loc))
    return `'${value.loc.filter((key) => typeof key !== "object").join(".")}': ${inner(value.msg)}`;
  const own = isJsonObject(value.error)
    ? [value.error]
    : [value.error, value.message, value.msg, value.detail];
  // OpenRouter keeps the provider's real error in `metadata.raw`.
  const upstream = isJsonObject(value.metadata) ? value.metadata.raw : undefined;
  return [...own, upstream].map(inner).filter(Boolean).join(": ");
}

/** A proxy's error page is reduced to its title. */
function plainWords(text: string): string {
  return text.trimStart().startsWith("<") ? (/<title>([^<]*)/i.exec(text)?.[1] ?? "") : text;
}
