import { asText, objectOf, objectsIn } from "../../agent/fields.ts";
import { type JsonObject, parseJson } from "../../agent/json.ts";

/** We write every call as a function's. A custom tool's has items of its own, and a namespace is named. */
export function inKind(items: JsonObject[], body: JsonObject): JsonObject[] {
  const tools = new Map<unknown, { isCustom: boolean; namespace?: unknown }>();
  const declare = (owner: JsonObject, namespace?: unknown) => {
    for (const tool of objectsIn(owner.tools)) {
      if (tool.type === "namespace") declare(tool, tool.name);
      else tools.set(tool.name, { isCustom: tool.type === "custom", namespace });
    }
  };
  for (const owner of [body, ...objectsIn(body.input)]) declare(owner);

  const customCalls = new Set<unknown>();
  return items.map((item) => {
    if (item.type === "function_call_output" && customCalls.has(item.call_id))
      return { ...item, type: "custom_tool_call_output" };
    if (item.type === "custom_tool_call") customCalls.add(item.call_id);
    if (item.type !== "function_call") return item;
    const { isCustom, namespace } = tools.get(item.name) ?? {};
    const call = namespace === undefined ? item : { ...item, namespace };
    if (!isCustom) return call;
    customCalls.add(item.call_id);
    const { arguments: written, ...rest } = call;
    return { ...rest, type: "custom_tool_call", input: asText(objectOf(parseJson(asText(written))).input) };
  });
}
