import { asText, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import { API_READERS, isRequest } from "../../apis/index.ts";
import { parseWithinLimits } from "../limits.ts";
import { shapeOf } from "../shapes/index.ts";
import { contentFieldsOf, holdsSomething, isKnownRole } from "./captured-message.ts";

/** A request, or a list of messages made into one, wherever in a document it was found. */
export interface FoundList {
  request: JsonObject;
  /** It was a request already, so it may be one of several that make up a conversation. */
  isRequest: boolean;
  /** The fields beside it that may hold its answer. */
  replies: JsonObject;
}

const REPLY_FIELDS = [
  "response",
  "result",
  "output",
  "outputs",
  "choices",
  "completion",
  "answer",
  "chosen",
  "rejected",
];
/** Where batch files and the logs of gateways, LangSmith and Bedrock keep the request that such a field answers. */
const REQUEST_FIELD = /^(?:body|request|inputs?|inputBodyJson)$/;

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

export function* listsIn(value: unknown): Generator<FoundList> {
  if (isMessageList(value)) yield { request: { messages: value }, isRequest: true, replies: {} };
  else if (Array.isArray(value)) for (const item of value) yield* listsIn(item);
  else if (isJsonObject(value)) yield* listsInRecord(value);
}

function* listsInRecord(record: JsonObject): Generator<FoundList> {
  const replyFields = REPLY_FIELDS.filter((name) => holdsSomething(record[name]));
  const replies = Object.fromEntries(replyFields.map((name) => [name, record[name]]));
  if (isRequest(record) && (record.messages === undefined || objectsIn(record.messages).some(isMessage))) {
    yield { request: { ...record, ...setupIn(record) }, isRequest: true, replies };
    return;
  }
  if (isResponse(record)) return;
  const found = Object.entries(record).flatMap(([key, written]) => {
    const value = decoded(written);
    if (!isMessageList(value))
      return [...listsIn(value)].map((list) => ({ key, list, isAsked: REQUEST_FIELD.test(key) }));
    const { model, system, tools } = record;
    const request = { model, system, tools, messages: value, ...setupIn(record, "instructions") };
    return { key, list: { request, isRequest: false, replies: {} }, isAsked: true };
  });
  // A field that holds a list is a conversation of its own.
  for (const { key } of found) delete replies[key];
  for (const { list, isAsked } of found)
    yield isAsked ? { ...list, replies: { ...replies, ...list.replies } } : list;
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
