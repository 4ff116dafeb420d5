import type { Api } from "../api.ts";
import { MessageEventReader } from "./event-reader.ts";
import { QUIRKS } from "./quirks.ts";
import { ownsRequest, readRequest } from "./read-request.ts";
import { withoutThinking } from "./thinking.ts";
import { type MessagesBody, writeRequest } from "./write-request.ts";

/** Anthropic's API. */
export const messages: Api<MessagesBody> = {
  label: "Messages",
  path: "/messages",
  // The later version refuses `temperature` and `top_p`.
  headers: { "anthropic-version": "2023-06-01" },
  keyHeader: "x-api-key",
  writeRequest,
  resume: (body, content) => ({ ...body, messages: [...body.messages, { role: "assistant", content }] }),
  essentialFields: ["system", "messages", "max_tokens"],
  layout: {
    history: "messages",
    system: "system",
    storedHistory: ["thread"],
    sharedFields: ["top_k"],
    headers: ["anthropic-version", "anthropic-beta"],
    withoutBoundReasoning: withoutThinking,
  },
  quirks: QUIRKS,
  ownsRequest,
  readRequest,
  ownsEvent: ({ type }) => typeof type === "string" && /^(message$|message_|content_block_)/.test(type),
  createEventReader: (onDelta) => new MessageEventReader(onDelta),
};
