import { clip } from "../agent/clip.ts";
import { numberAt } from "../agent/fields.ts";
import { isJsonObject, type JsonObject, parseJson } from "../agent/json.ts";

/** An endpoint's error, freed of the shape that it came in. */
export interface ApiError {
  /** The HTTP status or, for an error inside a stream, the one that it names. */
  status?: number;
  /** The server's explanation, for people. */
  explanation: string;
  /** The error's parameter, code and type, each in quotes, and then its explanation: what patterns are tried on. */
  searchText: string;
  /** The whole error as text. */
  raw: string;
  /** Groq's copy of a call that it could not parse. */
  failedGeneration?: string;
}

const LONGEST_WORDS = 600;
const LONGEST_RAW = 20_000;
const DEEPEST = 6;

/** vLLM marks an error by `object`, Anthropic by `type`; Cerebras sends only a message and a code. */
export function isError(event: JsonObject): boolean {
  const { error } = event;
  if (error) return !isJsonObject(error) || Object.values(error).some(Boolean);
  if (event.choices) return false;
  return (
    event.object === "error" ||
    event.type === "error" ||
    (typeof event.message === "string" && Boolean(event.message && event.code))
  );
}

export function readApiError(body: string, status?: number): ApiError {
  const parsed = parseJson(body);
  const outer: unknown = Array.isArray(parsed) ? parsed[0] : parsed;
  const fields = isJsonObject(outer) ? (isJsonObject(outer.error) ? outer.error : outer) : {};
  const found =
    parsed === undefined ? plainWords(body.slice(0, LONGEST_RAW)) : explanationIn(parsed, 0) || body;
  const words = found.slice(0, LONGEST_RAW).replace(/\s+/g, " ").trim();
  const labels = [fields.param, fields.code, fields.type].filter((label) => typeof label === "string");
  const named = numberAt(fields, ["code", "status", "status_code"]);
  return {
    status: status ?? (named !== undefined && named >= 400 && named < 600 ? named : undefined),
    explanation: clip(words, LONGEST_WORDS),
    searchText: [...labels.map((label) => `'${label.slice(0, 100)}'`), words.slice(0, 2000)].join(" "),
    raw: body.slice(0, LONGEST_RAW),
    ...(typeof fields.failed_generation === "string" && { failedGeneration: fields.failed_generation }),
  };
}

function explanationIn(value: unknown, depth: number): string {
  if (depth > DEEPEST) return "";
  const inner = (part: unknown) => explanationIn(part, depth + 1);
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
