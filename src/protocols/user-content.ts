import type { ChatContentPart, ChatMessage } from "../agent/chat-request.ts";
import { partsOf, type Message } from "../agent/message.ts";

export function paragraphs(...texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join("\n\n");
}

export function attachedFiles(message: Message): string[] {
  return partsOf(message, "file").map(
    ({ name, text }) => `<file_content path=${JSON.stringify(name)}>\n${text}\n</file_content>`,
  );
}

/**
 * Adds to the user's turn. Gemma's and Mistral's templates demand that roles alternate, so
 * neighbours merge; and content stays a string unless it has images, as some servers take no parts.
 */
export function addUserContent(messages: ChatMessage[], text: string, source?: Message): void {
  const images = (source ? partsOf(source, "image") : []).map(({ mediaType, data }): ChatContentPart => ({
    type: "image_url",
    image_url: { url: `data:${mediaType};base64,${data}` },
  }));
  const last = messages.at(-1);
  const turn = last?.role === "user" ? last : { role: "user" as const, content: "" };
  if (turn !== last) messages.push(turn);
  if (typeof turn.content === "string" && images.length === 0) turn.content = paragraphs(turn.content, text);
  else turn.content = [...asParts(turn.content), ...asParts(text), ...images];
}

function asParts(content: string | ChatContentPart[]): ChatContentPart[] {
  if (typeof content !== "string") return content;
  return content ? [{ type: "text", text: content }] : [];
}
