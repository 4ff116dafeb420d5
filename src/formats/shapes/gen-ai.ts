import { asText, keywordOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import { readPart } from "../../apis/chat-completions/read-request.ts";
import {
  imageBlock,
  type SentBlock,
  type SentMessage,
  sentResult,
  withResults,
} from "../../apis/sent-prompt.ts";
import type { MessageShape } from "./shape.ts";

/** The messages of OpenTelemetry's conventions for generative AI. */
export const genAi: MessageShape = {
  owns: ({ role, parts }) =>
    typeof role === "string" &&
    objectsIn(parts).some(
      ({ type, content }) => asText(type).startsWith("tool_call") || (type && content !== undefined),
    ),
  read: ({ role, parts, ...fields }) =>
    withResults(
      keywordOf(role) === "tool" ? "user" : (keywordOf(role) ?? ""),
      objectsIn(parts).map(readPiece),
      fields,
    ),
};

function readPiece(part: JsonObject): SentBlock | SentMessage {
  const { type, content, name, mime_type: mediaType } = part;
  // Microsoft's framework has a list for an id.
  const id = stringOf(asText(part.id));
  if (type === "tool_call") return { kind: "call", id, name: asText(name), text: asText(part.arguments) };
  if (type === "tool_call_response") return sentResult(id, part.response ?? part.result);
  if (type === "reasoning" || type === "thinking") return { kind: "reasoning", text: asText(content) };
  if (type === "blob" && asText(mediaType).startsWith("image/"))
    return imageBlock(asText(mediaType), asText(content));
  return readPart(part);
}
