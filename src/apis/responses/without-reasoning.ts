import { objectsIn } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";

/** The ids of replies and calls go too, since each is checked against the reasoning before it. */
export function withoutReasoning(body: JsonObject): JsonObject {
  const items = objectsIn(body.input);
  const kept = items.filter(({ type }) => type !== "reasoning");
  if (kept.length === items.length) return body;
  const isModels = (item: JsonObject) => item.role === "assistant" || "call_id" in item;
  return { ...body, input: kept.map((item) => (isModels(item) ? { ...item, id: undefined } : item)) };
}
