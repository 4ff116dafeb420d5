import type { Api } from "../api.ts";
import { ResponseEventReader } from "./event-reader.ts";
import { inKind } from "./in-kind.ts";
import { QUIRKS } from "./quirks.ts";
import { ownsRequest, readRequest } from "./read-request.ts";
import { withoutReasoning } from "./without-reasoning.ts";
import { writeRequest } from "./write-request.ts";

/** OpenAI's API, the only one through which its newest models take tools. */
export const responses: Api = {
  label: "Responses",
  path: "/responses",
  demandedBy: /(v1|use )\/responses|(use|through|via|only \w+ (in|on|with|by)) the Responses (API|endpoint)/i,
  writeRequest,
  // Without `store`, the provider would keep the conversation.
  essentialFields: ["instructions", "input", "store"],
  layout: {
    history: "input",
    system: "instructions",
    storedHistory: ["previous_response_id", "conversation"],
    sharedFields: ["metadata", "prompt_cache_key", "safety_identifier", "service_tier", "user"],
    inKind,
    withoutBoundReasoning: withoutReasoning,
  },
  quirks: QUIRKS,
  ownsRequest,
  readRequest,
  ownsEvent: ({ type, object }) =>
    object === "response" || (typeof type === "string" && type.startsWith("response.")),
  createEventReader: (onDelta, tokenLimit) => new ResponseEventReader(onDelta, tokenLimit),
};
