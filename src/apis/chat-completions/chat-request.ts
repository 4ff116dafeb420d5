import type { JsonObject, JsonSchema } from "../../agent/json.ts";
import type { ModelRequest, ReplyMessage, RequestMessage, UserMessage } from "../../agent/model-request.ts";
import { dataUrlOf, markedResult, paragraphs } from "../../agent/model-text.ts";
import { CallIds } from "../call-ids.ts";
import { wellFormedJson } from "../request-body.ts";
import { toModelRequest } from "../sent-prompt.ts";
import { readRequest } from "./read-request.ts";

export interface ChatRequest {
  messages: ChatMessage[];
  tools?: ChatTool[];
  tool_choice?: "auto" | "none" | "required" | { type: "function"; function: { name: string } };
}

export type ChatContentPart =
  { type: "text"; text: string } | { type: "image_url"; image_url: { url: string } };

export type ChatMessage =
  | { role: "system"; content: string }
  | { role: "user"; content: string | ChatContentPart[] }
  | ChatAssistantMessage
  | { role: "tool"; tool_call_id: string; content: string };

export interface ChatAssistantMessage {
  role: "assistant";
  content: string | null;
  tool_calls?: ChatToolCall[];
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: JsonObject[];
}

export interface ChatToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
  extra_content?: JsonObject;
}

export interface ChatTool {
  type: "function";
  function: { name: string; description: string; parameters: JsonSchema };
}

/** What programs wrote in this spelling. It may hold fields that a `ModelRequest` has no place for. */
const writtenMessages = new WeakMap<ModelRequest["messages"], ChatMessage[]>();
const writtenTools = new WeakMap<ModelRequest["tools"], Pick<ChatRequest, "tools" | "tool_choice">>();

/** `toChatRequest` gives the same messages and tools back, as long as nothing has replaced them. */
export function fromChatRequest({ messages, tools, tool_choice }: ChatRequest): ModelRequest {
  const request = toModelRequest(readRequest({ messages, tools, tool_choice }));
  writtenMessages.set(request.messages, messages);
  writtenTools.set(request.tools, { tools, tool_choice });
  return request;
}

export function toChatRequest({ messages, tools, toolChoice }: ModelRequest): ChatRequest {
  const request = { messages: writtenMessages.get(messages) ?? writeMessages(messages) };
  // DashScope, DeepSeek and vLLM refuse an empty `tools`, and a `tool_choice` without any.
  if (tools.length === 0) return request;
  return {
    ...request,
    tools: tools.map((tool) => ({ type: "function", function: tool })),
    ...(toolChoice && {
      tool_choice: typeof toolChoice === "string" ? toolChoice : { type: "function", function: toolChoice },
    }),
    ...writtenTools.get(tools),
  };
}

function writeMessages(messages: readonly RequestMessage[]): ChatMessage[] {
  const written: ChatMessage[] = [];
  const ids = new CallIds(/^[\w.:-]{1,64}$/);
  for (const message of messages) {
    if (message.role === "system") written.push({ role: "system", content: message.text });
    else if (message.role === "user") addUser(written, message);
    else if (message.role === "assistant") written.push(writeReply(message, ids));
    else
      written.push({
        role: "tool",
        tool_call_id: ids.forResult(message.callId),
        content: markedResult(message),
      });
  }
  return written;
}

function addUser(written: ChatMessage[], { text, images = [], isNote }: UserMessage): void {
  const last = written.at(-1);
  // Mistral refuses a user message directly after a tool message.
  if (last?.role === "tool" && isNote) return void (last.content = paragraphs(last.content, text));
  if (last?.role === "tool") written.push({ role: "assistant", content: "(Paused.)" });

  // Gemma's and Mistral's templates demand that roles alternate, so neighbours merge.
  const turn = last?.role === "user" ? last : { role: "user" as const, content: "" };
  if (turn !== last) written.push(turn);
  const pictures = images.map((image): ChatContentPart => ({
    type: "image_url",
    image_url: { url: dataUrlOf(image) },
  }));
  turn.content = joinContent(turn.content, pictures.length > 0 ? [...asParts(text), ...pictures] : text);
}

/** It stays a string unless it has images, since some servers take no parts. */
export function joinContent(first: string | ChatContentPart[], second: string | ChatContentPart[]) {
  if (typeof first === "string" && typeof second === "string") return paragraphs(first, second);
  return [...asParts(first), ...asParts(second)];
}

function asParts(content: string | ChatContentPart[]): ChatContentPart[] {
  if (typeof content !== "string") return content;
  return content ? [{ type: "text", text: content }] : [];
}

function writeReply({ text, calls, own }: ReplyMessage, ids: CallIds): ChatAssistantMessage {
  const reply: ChatAssistantMessage = { role: "assistant", content: text };
  // Reasoning goes back in the field that it came in: DeepSeek demands one that Groq refuses.
  for (const { field, text: thought, details } of own?.reasoning ?? []) {
    if (field && thought) reply[field] = (reply[field] ?? "") + thought;
    if (details?.length) reply.reasoning_details = [...(reply.reasoning_details ?? []), ...details];
  }
  for (const { id, name, input, extra } of calls) {
    (reply.tool_calls ??= []).push({
      id: ids.forCall(id, own !== undefined),
      type: "function",
      function: { name, arguments: wellFormedJson(input) },
      ...(own && extra && { extra_content: extra }),
    });
  }
  return reply;
}
