import type { Notice } from "../../agent/failure.ts";
import { mapStrings } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import type { ChatContentPart, ChatMessage, ChatRequest } from "../../apis/chat-completions/chat-request.ts";

export type TextMessage = Exclude<ChatMessage, { role: "user" }> | { role: "user"; content: string };

/** A request whose every text is a string that holds no control token. */
export interface TextRequest extends ChatRequest {
  messages: TextMessage[];
}

export function toTextRequest(
  request: ChatRequest,
  escapeTokens: (text: string) => string,
  onNotice: (notice: Notice) => void,
): TextRequest {
  const last = request.messages.at(-1)?.content;
  if (Array.isArray(last) && last.some((part) => part.type === "image_url")) {
    onNotice({
      code: "images-left-out",
      message: say`Models in this browser get text only, so the image was left out.`,
    });
  }
  const messages = request.messages.map((message): TextMessage =>
    message.role === "user" ? { role: "user", content: flatten(message.content) } : message,
  );
  return mapStrings({ ...request, messages }, escapeTokens);
}

function flatten(content: string | ChatContentPart[]): string {
  if (typeof content === "string") return content;
  return content.map((part) => (part.type === "text" ? part.text : "[An image was left out.]")).join("\n\n");
}
