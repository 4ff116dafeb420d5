import type { JsonObject } from "../agent/json.ts";
import type { RequestMessage } from "../agent/model-request.ts";

/** The fields that are set, with the user's extra JSON laid over them. There, `null` takes a field out. */
export function withExtraBody(fields: JsonObject, extraBody: JsonObject | undefined): JsonObject {
  return Object.fromEntries(Object.entries({ ...fields, ...extraBody }).filter(([, value]) => value != null));
}

export function systemTextOf(messages: readonly RequestMessage[]): string | undefined {
  const texts = messages.filter(({ role, text }) => role === "system" && text.trim()).map(({ text }) => text);
  return texts.join("\n\n") || undefined;
}

/** JSON escapes half a surrogate pair, and nothing else that starts like this. The pair of backslashes keeps the search in step. */
const LONE_SURROGATE = /(\\\\)|\\ud[89a-f][\da-f]{2}/g;

/** JSON with U+FFFD in place of half a surrogate pair, for which providers refuse the whole request. */
export function wellFormedJson(value: unknown): string {
  const text = JSON.stringify(value);
  return text.includes("\\ud") ? text.replace(LONE_SURROGATE, (_, kept?: string) => kept ?? "\uFFFD") : text;
}
