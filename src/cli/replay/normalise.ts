import { objectOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import { BILLING_LINE } from "../../apis/messages/billing-line.ts";

/** They name the user, the session or the run, and change nothing that the model gets. */
const BOOKKEEPING = ["user", "metadata", "client_metadata", "safety_identifier", "prompt_cache_key"];

const BILLING_LINE_AND_BREAK = new RegExp(`${BILLING_LINE.source}\n?`);

/** A request without what differs between two runs of the same program, or between two spellings of the same prompt. */
export function normalise(body: JsonObject): JsonObject {
  const fields = Object.entries(body).filter(
    ([name, value]) => !BOOKKEEPING.includes(name) && value !== null && !(name === "stream" && !value),
  );
  return objectOf(plain(Object.fromEntries(fields)));
}

function plain(value: unknown, name?: string): unknown {
  if (typeof value === "string") return value.replace(BILLING_LINE_AND_BREAK, "");
  if (Array.isArray(value)) {
    const items = value.map((item) => plain(item));
    if (name !== "content" && name !== "system") return items;
    const parts = items.filter((part) => textOf(part) !== "");
    return (parts.length === 1 && textOf(parts[0])) || parts;
  }
  if (!isJsonObject(value)) return value;
  // A schema and a call's arguments are the tool's own, and may use any name.
  if (name === "parameters" || name === "input_schema" || name === "input") return value;
  const fields = Object.entries(value).filter(([key, inner]) => key !== "cache_control" && inner !== null);
  return Object.fromEntries(fields.map(([key, inner]) => [key, plain(inner, key)]));
}

/** Of a part that holds nothing else. */
function textOf(part: unknown): string | undefined {
  const { type, text, ...rest } = objectOf(part);
  const isText = type === "text" || type === "input_text" || type === "output_text";
  return isText && typeof text === "string" && Object.keys(rest).length === 0 ? text : undefined;
}
