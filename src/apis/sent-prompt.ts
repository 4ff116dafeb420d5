import { asText, objectsIn } from "../agent/fields.ts";
import { isJsonObject, parseJson, type JsonObject } from "../agent/json.ts";

export interface SentBlock {
  kind: "text" | "reasoning" | "call" | "image" | "other";
  text: string;
  /** A call's function. */
  name?: string;
}

export interface SentMessage {
  role: string;
  blocks: SentBlock[];
  /** On a tool message: the call that it answers. */
  callId?: string;
}

export interface SentTool {
  name: string;
  description: string;
  parameters: JsonObject;
  /** The whole entry, as JSON. */
  json: string;
}

/** A request body, laid out for reading. */
export interface SentPrompt {
  /** Every field besides `messages` and `tools`, its value as JSON. */
  options: { name: string; value: string }[];
  tools: SentTool[];
  messages: SentMessage[];
}

/** Reads any agent's Chat Completions body. Undefined if it is not JSON with a list of messages. */
export function readSentPrompt(body: string): SentPrompt | undefined {
  const parsed = parseJson(body);
  return isJsonObject(parsed) && Array.isArray(parsed.messages) ? toSentPrompt(parsed) : undefined;
}

export function toSentPrompt(request: object): SentPrompt {
  const { messages, tools, ...options } = request as JsonObject;
  return {
    options: Object.entries(options).map(([name, value]) => ({ name, value: JSON.stringify(value) })),
    tools: objectsIn(tools).map(readTool),
    messages: objectsIn(messages).map(readMessage),
  };
}

export function messageText(message: SentMessage): string {
  return message.blocks
    .map((block) => (block.name === undefined ? block.text : `${block.name} ${block.text}`))
    .join("\n");
}

export function isSystem(message: SentMessage): boolean {
  return message.role === "system" || message.role === "developer";
}

export function forbidsCalls({ options }: SentPrompt): boolean {
  return options.some(({ name, value }) => name === "tool_choice" && value === '"none"');
}

function readTool(entry: JsonObject): SentTool {
  const tool = isJsonObject(entry.function) ? entry.function : entry;
  return {
    name: asText(tool.name),
    description: asText(tool.description),
    parameters: isJsonObject(tool.parameters) ? tool.parameters : {},
    json: JSON.stringify(entry),
  };
}

function readMessage(message: JsonObject): SentMessage {
  const reasoning = asText(message.reasoning_content ?? message.reasoning);
  const content: unknown[] = Array.isArray(message.content) ? message.content : [message.content];
  const blocks: SentBlock[] = [
    ...(reasoning ? [{ kind: "reasoning" as const, text: reasoning }] : []),
    ...content.filter((part) => part != null && part !== "").map(readPart),
    ...objectsIn(message.tool_calls).map(readCall),
  ];
  const callId = asText(message.tool_call_id);
  return { role: asText(message.role), blocks, ...(callId && { callId }) };
}

function readPart(part: unknown): SentBlock {
  if (!isJsonObject(part)) return { kind: "text", text: asText(part) };
  if (typeof part.text === "string") return { kind: "text", text: part.text };
  if (!isJsonObject(part.image_url)) return { kind: "other", text: asText(part) };
  const url = asText(part.image_url.url);
  return { kind: "image", text: url.length > 80 ? `${url.slice(0, 48)}… (${url.length})` : url };
}

function readCall(call: JsonObject): SentBlock {
  const { name, arguments: input } = isJsonObject(call.function) ? call.function : call;
  return { kind: "call", name: asText(name), text: asText(input) };
}
