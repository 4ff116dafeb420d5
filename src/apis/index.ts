import { isJsonObject, type JsonObject, parseJson } from "../agent/json.ts";
import type { ModelRequest } from "../agent/model-request.ts";
import type { Api } from "./api.ts";
import { toChatRequest } from "./chat-completions/chat-request.ts";
import { chatCompletions } from "./chat-completions/index.ts";
import { messages } from "./messages/index.ts";
import type { SentPrompt } from "./sent-prompt.ts";

export const APIS = {
  "chat-completions": chatCompletions,
  messages,
} satisfies Record<string, Api>;

export const ALL_APIS: readonly Api[] = Object.values(APIS);

/** Reads any agent's request. One with no mark of an API is read as Chat Completions. */
export function readRequest(body: JsonObject): SentPrompt {
  return (ALL_APIS.find((api) => api.ownsRequest(body)) ?? chatCompletions).readRequest(body);
}

/** A request of our own that was not sent, laid out like one that was. */
export function layOut(request: ModelRequest): SentPrompt {
  return chatCompletions.readRequest({ ...toChatRequest(request) });
}

/** Undefined if the text is not JSON with a conversation in it. */
export function readRequestText(text: string): SentPrompt | undefined {
  const body = parseJson(text);
  return isRequest(body) ? readRequest(body) : undefined;
}

export function isRequest(body: unknown): body is JsonObject {
  return (
    isJsonObject(body) && (Array.isArray(body.messages) || ALL_APIS.some((api) => api.ownsRequest(body)))
  );
}

/** The base URL in the address of a request to a model. Undefined for any other address. */
export function baseUrlOf(address: string): string | undefined {
  const [start = ""] = address.split("?", 1);
  const api = ALL_APIS.find(({ path }) => start.endsWith(path));
  return api && start.slice(0, -api.path.length);
}
