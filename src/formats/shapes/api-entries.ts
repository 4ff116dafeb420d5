// The entries of an API's request, where they are found without the rest of it.
import { asText, objectOf, objectsIn } from "../../agent/fields.ts";
import { type JsonObject, parseJson } from "../../agent/json.ts";
import { ownsMessage, readMessage } from "../../apis/converse/read-request.ts";
import { readContent } from "../../apis/gemini/read-request.ts";
import { readItem } from "../../apis/responses/read-request.ts";
import { messageText, sentResult } from "../../apis/sent-prompt.ts";
import type { MessageShape } from "./shape.ts";

export const geminiContents: MessageShape = {
  owns: ({ role, parts, content }) =>
    typeof role === "string" &&
    !content &&
    Array.isArray(parts) &&
    !objectsIn(parts).some(({ type }) => type),
  read: readContent,
};

export const converseMessages: MessageShape = { owns: ownsMessage, read: readMessage };

export const responsesItems: MessageShape = {
  owns: ({ role, type, call_id, callId, summary, content }) =>
    !role &&
    typeof type === "string" &&
    Boolean(type === "reasoning" ? (summary ?? content) : (call_id ?? callId ?? type.endsWith("_call"))),
  splitsReplies: true,

  read(item) {
    const message = readItem(inApiSpelling(item));
    // Codex once wrapped a command's output like this.
    const { output, metadata } = objectOf(message.role === "tool" && parseJson(messageText(message)));
    const { exit_code: code } = objectOf(metadata);
    return [code === undefined ? message : sentResult(message.callId, output, code !== 0)];
  },
};

/** The OpenAI Agents SDK for JavaScript has names of its own. */
function inApiSpelling({ callId, ...item }: JsonObject): JsonObject {
  if (callId === undefined) return item;
  const type = asText(item.type).replace(/_result$/, "_output");
  return { ...item, type, call_id: callId, output: objectOf(item.output).text ?? item.output };
}
