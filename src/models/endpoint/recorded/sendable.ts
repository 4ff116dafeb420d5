import { parseJson } from "../../../agent/json.ts";
import { API_NAMES, apiAt, APIS, DEFAULT_API, isOnlyRead, isRequest } from "../../../apis/index.ts";
import type { RecordedRequest } from "./recorded-request.ts";

/** A recorded body with its API. Undefined if it is of an API that we do not send, or no request at all. */
export function readSendable(
  text: string,
  url: string,
): Pick<RecordedRequest, "api" | "text" | "body"> | undefined {
  const body = parseJson(text);
  if (!isRequest(body, url) || isOnlyRead(body)) return undefined;
  const addressed = apiAt(url);
  // Vertex and Bedrock take the body of another API, but with the model in the address.
  if (!addressed && typeof body.model !== "string") return undefined;
  const api = addressed ?? API_NAMES.find((name) => APIS[name].ownsRequest(body)) ?? DEFAULT_API;
  return APIS[api].layout.history in body ? { api, text, body } : undefined;
}
