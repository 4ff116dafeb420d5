import type { JsonObject, JsonSchema } from "./json.ts";

/** What a protocol makes of a history, in no provider's spelling. Every call is followed by its result. */
export interface ModelRequest {
  messages: RequestMessage[];
  tools: RequestTool[];
  toolChoice?: "auto" | "none" | "required" | { name: string };
  /** Whether a reply may hold several calls. Absent leaves it to the provider. */
  parallelCalls?: boolean;
}

export type RequestMessage = { role: "system"; text: string } | UserMessage | ReplyMessage | ResultMessage;

export interface UserMessage {
  role: "user";
  text: string;
  images?: RequestImage[];
  /** Of results that the text reports. Only an API that has a place for a result's images sends them. */
  resultImages?: RequestImage[];
  /** The loop says it, and not the user. */
  isNote?: boolean;
}

export interface ReplyMessage {
  role: "assistant";
  text: string;
  calls: RequestCall[];
  /** Present when the model that gets the request made this reply: what goes back to it alone. */
  own?: { reasoning: Reasoning[]; verbatim?: VerbatimReply };
}

export interface ResultMessage {
  role: "tool";
  callId: string;
  text: string;
  isError: boolean;
  resultImages?: RequestImage[];
}

export interface RequestCall {
  /** As the history has it, where it may be repeated. */
  id: string;
  name: string;
  input: JsonObject;
  extra?: JsonObject;
}

export interface RequestTool {
  name: string;
  description: string;
  parameters: JsonSchema;
  /** The provider holds the arguments to the schema. */
  strict?: boolean;
}

export interface RequestImage {
  mediaType: string;
  /** Base64. */
  data: string;
}

export interface Reasoning {
  text: string;
  /** The response field that carried it. Absent when it was written inside the reply's text. */
  field?: "reasoning_content" | "reasoning";
  /** OpenRouter's `reasoning_details`: opaque, and returned only to the model that made them. */
  details?: JsonObject[];
}

/** A reply as its API sent it, kept when it holds what only that model can read: signatures, encrypted reasoning, item ids. */
export interface VerbatimReply {
  /** A hash of the API and of all that the request held. The items go back only after the same. */
  prefix: string;
  items: JsonObject[];
  hasReasoning: boolean;
}
