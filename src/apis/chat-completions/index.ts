import type { Api } from "../api.ts";
import { ChunkReader, isBareMessage } from "./chunk-reader.ts";
import { QUIRKS } from "./quirks.ts";
import { readRequest } from "./read-request.ts";
import { type ChatBody, writeRequest } from "./write-request.ts";

export const chatCompletions: Api<ChatBody> = {
  label: "Chat Completions",
  path: "/chat/completions",
  writeRequest,
  essentialFields: ["messages"],
  layout: {
    history: "messages",
    replyCount: "n",
    otherSpellings: { max_tokens: "max_completion_tokens" },
    sharedFields: ["metadata", "prompt_cache_key", "safety_identifier", "service_tier", "top_k", "user"],
  },
  quirks: QUIRKS,
  // It has no mark that relays do not mix with another API's.
  ownsRequest: () => false,
  readRequest,
  ownsEvent: (event) => Array.isArray(event.choices) || isBareMessage(event),
  createEventReader: (onDelta) => new ChunkReader(onDelta),
};
