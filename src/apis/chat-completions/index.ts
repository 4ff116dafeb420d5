import type { Api } from "../api.ts";
import { ChunkReader, isBareMessage } from "./chunk-reader.ts";
import { readRequest } from "./read-request.ts";

export const chatCompletions: Api = {
  label: "Chat Completions",
  path: "/chat/completions",
  // It has no mark that relays do not mix with another API's.
  ownsRequest: () => false,
  readRequest,
  ownsEvent: (event) => Array.isArray(event.choices) || isBareMessage(event),
  createEventReader: (onDelta) => new ChunkReader(onDelta),
};
