import { asText, numberOf, objectOf, stringOf } from "../agent/fields.ts";
import { isTooDeep, type JsonObject, parseJson } from "../agent/json.ts";
import type { ImagePart, ReasoningPart } from "../agent/message.ts";
import type { ModelRequest, RequestMessage, RequestTool } from "../agent/model-request.ts";
import { REASONING_EFFORTS, type Sampling } from "../agent/settings.ts";

/** Any agent's request, laid out in the same way whatever its API. */
export interface SentPrompt extends Pick<ModelRequest, "toolChoice" | "parallelCalls"> {
  modelId?: string;
  sampling: Sampling;
  /** Every field that holds neither the conversation nor the tools, with its value as JSON. */
  options: { name: string; value: string }[];
  tools: SentTool[];
  /** The system prompt is a message too, and so is each tool's result. */
  messages: SentMessage[];
  /** When it goes on from a history that the provider has stored: the id of the last reply, or of the conversation. */
  continuesFrom?: string;
}

export interface SentTool extends RequestTool {
  /** The whole entry. */
  json: string;
}

export interface SentMessage {
  /** As written. Empty for an entry that is no message. */
  role: string;
  blocks: SentBlock[];
  /** On a result: the call that it answers. */
  callId?: string;
  isError?: boolean;
  /** The entry's other fields, where agents keep notes of their own. */
  fields?: JsonObject;
}

/** `text` is what there is to read. */
export type SentBlock = { text: string } & (
  | { kind: "text" }
  /** `signed`: signed or encrypted, so that the model gets more than `text`. */
  | { kind: "reasoning"; field?: ReasoningPart["field"]; signed?: boolean }
  | { kind: "call"; id?: string; name: string }
  /** Without `image` it is a link. */
  | { kind: "image"; image?: ImagePart }
  | { kind: "other"; value: unknown }
);

export function blockText(block: SentBlock): string {
  return block.kind === "call" ? `${block.name} ${block.text}` : block.text;
}

export function messageText(message: SentMessage): string {
  return message.blocks.map(blockText).join("\n");
}

export function isSystem(message: SentMessage): boolean {
  return message.role === "system" || message.role === "developer";
}

/** What was sent, ready to be written for any API. Reasoning and unknown parts are left out. */
export function toModelRequest({ messages, tools, toolChoice }: SentPrompt): ModelRequest {
  return {
    messages: messages.map(toRequestMessage),
    tools: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
    toolChoice,
  };
}

function toRequestMessage(message: SentMessage): RequestMessage {
  const { role, blocks, callId = "", isError = false } = message;
  const isText = ({ kind }: SentBlock) => kind === "text" || (kind === "other" && role === "tool");
  const text = blocks.filter(isText).map(blockText).join("\n\n");
  if (isSystem(message)) return { role: "system", text };
  if (role === "tool") return { role, callId, text, isError };
  if (role !== "assistant") return { role: "user", text, images: imagesIn(blocks) };
  const calls = blocks
    .filter((block) => block.kind === "call")
    .map(({ id = "", name, text: written }) => ({ id, name, input: objectOf(parseJson(written)) }));
  return { role, text, calls, own: { reasoning: [] } };
}

export function imagesIn(blocks: readonly SentBlock[]): ImagePart[] {
  return blocks.flatMap((block) => (block.kind === "image" && block.image) || []);
}

export function sentResult(callId: unknown, output: unknown, isError = false): SentMessage {
  return {
    role: "tool",
    callId: stringOf(callId),
    isError,
    blocks: [{ kind: "text", text: asText(output) }],
  };
}

/** For a format that has results among a message's parts. They follow a reply, and precede a user's words. */
export function withResults(
  role: string,
  pieces: (SentBlock | SentMessage)[],
  fields?: JsonObject,
): SentMessage[] {
  const results = pieces.filter((piece) => "role" in piece);
  const message = { role, blocks: pieces.filter((piece) => "kind" in piece), fields };
  if (message.blocks.length === 0 && results.length > 0) return results;
  return role === "assistant" ? [message, ...results] : [...results, message];
}

export function otherBlock(value: unknown): SentBlock {
  return { kind: "other", text: asText(value), value };
}

export function imageBlock(mediaType: string, data: string): SentBlock {
  const text = `${mediaType}: ${data.slice(0, 32)}… (${data.length})`;
  return { kind: "image", text, image: { type: "image", mediaType, data } };
}

export function imageBlockAt(url: string): SentBlock {
  const [start, mediaType] = /^data:(image\/[\w.+-]+);base64,/.exec(url) ?? [""];
  return mediaType
    ? imageBlock(mediaType, url.slice(start.length))
    : { kind: "image", text: url.slice(0, 200) };
}

export function sentTool(entry: JsonObject, { name, description }: JsonObject, schema: unknown): SentTool {
  const parameters = objectOf(schema);
  return { name: asText(name), description: asText(description), parameters, json: JSON.stringify(entry) };
}

export function optionsOf(fields: JsonObject): SentPrompt["options"] {
  return Object.entries(fields).map(([name, value]) => ({
    name,
    value: isTooDeep(value) ? "…" : JSON.stringify(value),
  }));
}

/** Those of the figures that are numbers, and the effort if we know it. */
export function samplingOf({ reasoningEffort, ...figures }: { [Key in keyof Sampling]: unknown }): Sampling {
  const numbers = Object.entries(figures).map(([key, value]) => [key, numberOf(value)] as const);
  const effort = REASONING_EFFORTS.find((known) => known === reasoningEffort);
  return {
    ...Object.fromEntries(numbers.filter(([, value]) => value !== undefined)),
    ...(effort && { reasoningEffort: effort }),
  };
}
