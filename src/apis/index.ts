import { FailureError } from "../agent/failure.ts";
import { isJsonObject, type JsonObject, parseJson } from "../agent/json.ts";
import type { ModelRequest } from "../agent/model-request.ts";
import { say } from "../agent/say.ts";
import type { Api, ApiReader } from "./api.ts";
import { toChatRequest } from "./chat-completions/chat-request.ts";
import { chatCompletions } from "./chat-completions/index.ts";
import { converse } from "./converse/index.ts";
import { gemini } from "./gemini/index.ts";
import { messages } from "./messages/index.ts";
import { responses } from "./responses/index.ts";
import type { SentPrompt } from "./sent-prompt.ts";

const LISTED = {
  "chat-completions": chatCompletions,
  responses,
  messages,
};

export type ApiName = keyof typeof LISTED;

export const APIS: Record<ApiName, Api> = LISTED;
export const API_NAMES = Object.keys(APIS) as ApiName[];
export const ALL_APIS = Object.values(APIS);
/** With the APIs that other agents speak and we only read. Those come first, as their marks are the surest. */
export const API_READERS: readonly ApiReader[] = [gemini, converse, ...ALL_APIS];
export const DEFAULT_API: ApiName = "chat-completions";

/** Throws a `FailureError` for a name that no API has. */
export function apiNamed(name: string = DEFAULT_API): ApiName {
  const found = API_NAMES.find((known) => known === name);
  if (found) return found;
  throw new FailureError({
    code: "unknown-api",
    message: say`There is no API named "${name}".`,
    remedy: say`Use one of these: ${API_NAMES.join(", ")}.`,
  });
}

/** Reads any agent's request. A list of messages with no mark of an API is read as Chat Completions. */
export function readRequest(body: JsonObject): SentPrompt {
  const owner = API_READERS.find((api) => api.ownsRequest(body));
  return (owner ?? (isBareInput(body) ? responses : chatCompletions)).readRequest(body);
}

/** The simplest request to Responses, which only its address tells from one for an embedding. */
function isBareInput(body: unknown): body is JsonObject {
  return isJsonObject(body) && typeof body.input === "string" && body.messages === undefined;
}

/** Whether a request is of an API that we cannot send. */
export function isOnlyRead(body: JsonObject): boolean {
  const owner = API_READERS.find((api) => api.ownsRequest(body));
  return owner !== undefined && !ALL_APIS.some((api) => api === owner);
}

/** A request of our own that was not sent, laid out like one that was. */
export function layOut(request: ModelRequest): SentPrompt {
  return chatCompletions.readRequest({ ...toChatRequest(request) });
}

/** Of a request that went to a model. Undefined if the text is not JSON with a conversation in it. */
export function readRequestText(text: string): SentPrompt | undefined {
  const body = parseJson(text);
  return isRequest(body) || isBareInput(body) ? readRequest(body) : undefined;
}

export function isRequest(body: unknown, address = ""): body is JsonObject {
  if (splitAddress(address)?.api === responses && isBareInput(body)) return true;
  return (
    isJsonObject(body) && (Array.isArray(body.messages) || API_READERS.some((api) => api.ownsRequest(body)))
  );
}

/** The name of the API that the address of a request belongs to. */
export function apiAt(address: string): ApiName | undefined {
  const { api } = splitAddress(address) ?? {};
  return API_NAMES.find((name) => APIS[name] === api);
}

/** The API that the address of a request belongs to, and its base URL. Undefined for any other address. */
export function splitAddress(address: string): { api: Api; baseUrl: string } | undefined {
  const [start = ""] = address.split("?", 1);
  const api = ALL_APIS.find(({ path }) => start.endsWith(path));
  return api && { api, baseUrl: start.slice(0, -api.path.length) };
}
