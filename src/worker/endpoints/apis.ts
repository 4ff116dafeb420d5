import { objectOf } from "../../agent/fields.ts";
import { parseJson } from "../../agent/json.ts";
import { toChatRequest } from "../../apis/chat-completions/chat-request.ts";
import { ALL_APIS, API_NAMES, apiAt, apiNamed, APIS, DEFAULT_API, readRequest } from "../../apis/index.ts";
import { toModelRequest } from "../../apis/sent-prompt.ts";

// What the feature needs of the APIs. Setting up an endpoint needs none of it, so it is fetched on first use.

export {
  createEndpointModel,
  describeAdjustments,
  previewBody,
} from "../../models/endpoint/endpoint-model.ts";

export const API_OPTIONS = API_NAMES.map((name) => ({ name, label: APIS[name].label }));

/** Throws for a name that no API has. */
export const apiOf = (name: string) => APIS[apiNamed(name)];

/** A name as a choice holds it, where the default has none. Throws for one that no API has. */
export function storedName(name: string | undefined): string | undefined {
  return apiNamed(name) === DEFAULT_API ? undefined : name;
}

export function nameInAddress(address: string): string | undefined {
  return storedName(apiAt(address));
}

/** llama-server turns every API's request into a chat completion, which is all that its template route takes. */
export function asChatBody(text: string): string {
  const body = objectOf(parseJson(text));
  if (!ALL_APIS.some((api) => api.ownsRequest(body))) return text;
  return JSON.stringify({ model: body.model, ...toChatRequest(toModelRequest(readRequest(body))) });
}
