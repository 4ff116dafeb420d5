import type { Api } from "../api.ts";
import { MessageEventReader } from "./event-reader.ts";
import { ownsRequest, readRequest } from "./read-request.ts";

/** Anthropic's API. */
export const messages: Api = {
  label: "Messages",
  path: "/messages",
  ownsRequest,
  readRequest,
  ownsEvent: ({ type }) => typeof type === "string" && /^(message$|message_|content_block_)/.test(type),
  createEventReader: (onDelta) => new MessageEventReader(onDelta),
};
