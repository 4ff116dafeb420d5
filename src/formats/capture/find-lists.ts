import { asText, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import { API_READERS, isRequest } from "../../apis/index.ts";
import { parseWithinLimits } from "../limits.ts";
import { shapeOf } from "../shapes/index.ts";
import { contentFieldsOf, isKnownRole } from "./captured-message.ts";

/** A request, or a list of messages made into one, wherever in a document it was found. */
export interface FoundList {
  request: JsonObject;
  /** It was a request already, so it may be one of several that make up a conversation. */
  isRequest: boolean;
  /** What stands beside it as its answer. */
  response?: unknown;
}

/** Programs often keep JSON in a string, and some do so twice. */
export function decoded(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*["{[]/.test(value)) return value;
  return decoded(parseWithinLimits(value)) ?? value;
}

export function isMessage(value: unknown): value is JsonObject {
  return isJsonObject(value) && (typeof value.role === "string" || shapeOf(value) !== undefined);
}

/** Other things have a `role` too, such as a site's users, so under an unknown key it takes more than that. */
export function isMessageList(value: unknown): value is unknown[] {
  const isSure = (entry: JsonObject) =>
    shapeOf(entry) !== undefined || (isKnownRole(entry.role) && contentFieldsOf(entry).length > 0);
  return objectsIn(value).some(isSure);
}

export function* listsIn(value: unknown, response?: unknown): Generator<FoundList> {
  if (isMessageList(value)) yield { request: { messages: value }, isRequest: true, response };
  else if (Array.isArray(value)) for (const item of value) yield* listsIn(item);
  else if (isJsonObject(value)) yield* listsInRecord(value, value.response ?? response);
}

function* listsInRecord(record: JsonObject, response: unknown): Generator<FoundList> {
  if (isRequest(record) && (record.messages === undefined || objectsIn(record.messages).some(isMessage))) {
    yield { request: { ...record, ...setupIn(record) }, isRequest: true, response };
    return;
  }
  if (isResponse(record)) return;
  for (const [key, written] of Object.entries(record)) {
    const value = decoded(written);
    if (isMessageList(value)) {
      const request = { model: record.model, system: record.system, tools: record.tools, messages: value };
      yield { request: { ...request, ...setupIn(record, "instructions") }, isRequest: false };
    }
    // A batch file has the request under `body`, and a gateway's log under `request`.
    else yield* listsIn(value, key === "body" || key === "request" ? response : undefined);
  }
}

export function isResponse(value: unknown): boolean {
  return isJsonObject(value) && API_READERS.some((api) => api.ownsEvent(value));
}

/** The prompt and the tools, where a record has them in another form than an API takes. */
function setupIn(record: JsonObject, promptKey = record.messages ? "instructions" : ""): JsonObject {
  const system = stringOf(record.systemPrompt ?? record.system_prompt ?? record[promptKey]);
  const hasOwnTools = record.tools == null || Array.isArray(record.tools);
  return { ...(system && { system }), ...(!hasOwnTools && { tools: toolsIn(record.tools) }) };
}

/** From a list, which may be in a string or hold strings, or from an object of tools by name. */
export function toolsIn(written: unknown): JsonObject[] {
  const value = decoded(written);
  const named = Object.entries(objectOf(value)).map(([name, tool]) => ({ name, ...objectOf(tool) }));
  return Array.isArray(value) ? objectsIn(value.map(decoded)) : named;
}

/** The text of a response that a log has whole, or with its status and headers. */
export function responseText(response: unknown): string {
  const { body, body_raw } = objectOf(response);
  return asText(body ?? body_raw ?? response);
}
