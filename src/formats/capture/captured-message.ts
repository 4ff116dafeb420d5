import { asText, instantOf, keywordOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import type { ImagePart, ReasoningPart } from "../../agent/message.ts";
import type { Usage } from "../../agent/model.ts";
import { usageOf } from "./usage-of.ts";

export interface CapturedCall {
  id?: string;
  name: string;
  argumentsText: string;
}

export interface CapturedResult {
  callId?: string;
  texts: string[];
  images: ImagePart[];
  isError: boolean;
}

/** Another agent's message, freed of its vendor's shape but with its protocol markup still in it. */
export interface CapturedMessage {
  role: "system" | "user" | "assistant";
  texts: string[];
  reasoning?: ReasoningPart;
  images: ImagePart[];
  calls: CapturedCall[];
  results: CapturedResult[];
  /** The types of the parts that a conversation has no place for. */
  skipped: string[];
  createdAt?: number;
  modelId?: string;
  usage?: Usage;
}

const ROLES = new Map<unknown, CapturedMessage["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["tool", "user"],
  ["function", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
]);

export function emptyMessage(role: CapturedMessage["role"]): CapturedMessage {
  return { role, texts: [], images: [], calls: [], results: [], skipped: [] };
}

/** Reads OpenAI's shape, Anthropic's, and Cline's additions to it. Gives `undefined` for an unknown role. */
export function readMessage(entry: JsonObject): CapturedMessage | undefined {
  const written = keywordOf(entry.role);
  const role = ROLES.get(written);
  if (!role) return undefined;
  const message = emptyMessage(role);
  if (written === "tool" || written === "function") addResult(message, entry.tool_call_id, entry);
  else addContent(message, entry.content);
  for (const field of ["reasoning_content", "reasoning"] as const) {
    const text = stringOf(entry[field]);
    if (text) message.reasoning ??= { type: "reasoning", text, field };
  }
  for (const call of [...objectsIn(entry.tool_calls), ...objectsIn([entry.function_call])]) {
    const { name, arguments: input } = isJsonObject(call.function) ? call.function : call;
    message.calls.push({ id: stringOf(call.id), name: asText(name), argumentsText: asText(input) });
  }
  const model = objectOf(entry.modelInfo);
  message.createdAt = instantOf(entry.ts);
  message.modelId = stringOf(model.modelId ?? model.id);
  message.usage = usageOf(entry.metrics);
  return message;
}

type BlockReader = (message: CapturedMessage, block: JsonObject) => void;

const addText: BlockReader = (message, { text, refusal }) => addContent(message, asText(text ?? refusal));

const addReasoning: BlockReader = (message, block) => {
  const thought = block.thinking ?? block.text;
  const text = Array.isArray(thought)
    ? objectsIn(thought)
        .map((part) => asText(part.text))
        .join("")
    : asText(thought);
  if (text) message.reasoning = { type: "reasoning", text: (message.reasoning?.text ?? "") + text };
};

const addImage: BlockReader = (message, block) => {
  const { media_type, data } = objectOf(block.source);
  const url = stringOf(block.image_url) ?? asText(objectOf(block.image_url).url);
  const inline = /^data:(image\/[\w.+-]+);base64,/.exec(url);
  if (inline?.[1])
    message.images.push({ type: "image", mediaType: inline[1], data: url.slice(inline[0].length) });
  else if (stringOf(data))
    message.images.push({ type: "image", mediaType: asText(media_type), data: asText(data) });
  else message.skipped.push(asText(block.type));
};

const BLOCKS = new Map<unknown, BlockReader>([
  ["text", addText],
  ["input_text", addText],
  ["output_text", addText],
  ["refusal", addText],
  ["thinking", addReasoning],
  ["reasoning", addReasoning],
  ["image", addImage],
  ["image_url", addImage],
  [
    "tool_use",
    ({ calls }, { id, name, input }) =>
      calls.push({ id: stringOf(id), name: asText(name), argumentsText: asText(input) }),
  ],
  ["tool_result", (message, block) => addResult(message, block.tool_use_id, block)],
  // The library's own messages, as `agent.snapshot()` gives them.
  [
    "tool-call",
    ({ calls }, { toolCallId, toolName, input }) =>
      calls.push({ id: stringOf(toolCallId), name: asText(toolName), argumentsText: asText(input) }),
  ],
  [
    "tool-result",
    (message, { toolCallId, output, isError }) =>
      addResult(message, toolCallId, { content: asText(output), is_error: isError }),
  ],
]);

function addContent(message: CapturedMessage, content: unknown): void {
  for (const block of Array.isArray(content) ? (content as unknown[]) : [content]) {
    const read =
      isJsonObject(block) && (BLOCKS.get(keywordOf(block.type)) ?? (stringOf(block.text) && addText));
    if (read) read(message, objectOf(block));
    else if (isJsonObject(block) && typeof block.type === "string") message.skipped.push(block.type);
    else if (asText(block)) message.texts.push(asText(block));
  }
}

function addResult(message: CapturedMessage, callId: unknown, { content, is_error }: JsonObject): void {
  const inner = emptyMessage("user");
  // A tool may give any JSON, which only looks like content blocks by chance.
  const isBlocks =
    Array.isArray(content) &&
    content.length > 0 &&
    content.every((block) => BLOCKS.has(objectOf(block).type));
  addContent(inner, isBlocks ? content : asText(content));
  const own = {
    callId: stringOf(callId),
    texts: inner.texts,
    images: inner.images,
    isError: is_error === true,
  };
  for (const result of inner.results.length > 0 ? inner.results : [own]) message.results.push(result);
  for (const type of inner.skipped) message.skipped.push(type);
}
