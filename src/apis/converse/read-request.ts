import { asText, keywordOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import {
  imageBlock,
  optionsOf,
  otherBlock,
  samplingOf,
  type SentBlock,
  type SentMessage,
  type SentPrompt,
  sentTool,
  withResults,
} from "../sent-prompt.ts";

/** A block has no `type` here: its one key says what it is. */
const OWN_KEYS = [
  "toolUse",
  "toolResult",
  "reasoningContent",
  "cachePoint",
  "guardContent",
  "image",
  "document",
];

export function ownsMessage({ content }: JsonObject): boolean {
  return objectsIn(content).some((block) => !block.type && OWN_KEYS.some((key) => key in block));
}

export function ownsRequest({ messages, toolConfig, inferenceConfig }: JsonObject): boolean {
  return (
    Array.isArray(messages) &&
    (Boolean(toolConfig ?? inferenceConfig) || objectsIn(messages).some(ownsMessage))
  );
}

export function readRequest({ system, messages, toolConfig, ...options }: JsonObject): SentPrompt {
  const { temperature, topP, maxTokens } = objectOf(options.inferenceConfig);
  const { tools, toolChoice } = objectOf(toolConfig);
  const { any, auto, tool } = objectOf(toolChoice);
  const name = stringOf(objectOf(tool).name);
  return {
    modelId: stringOf(options.modelId),
    sampling: samplingOf({ temperature, topP, maxTokens }),
    toolChoice: name ? { name } : any ? "required" : auto ? "auto" : undefined,
    options: optionsOf(options),
    tools: objectsIn(tools).flatMap((entry) => {
      const spec = objectOf(entry.toolSpec);
      return entry.toolSpec ? sentTool(entry, spec, objectOf(spec.inputSchema).json) : [];
    }),
    messages: objectsIn([system && { role: "system", content: system }, messages].flat()).flatMap(
      readMessage,
    ),
  };
}

export function readMessage({ role, content, ...fields }: JsonObject): SentMessage[] {
  const written = keywordOf(role) ?? "";
  const pieces = blocksIn(content).map((block) => (block.toolResult ? readResult(block) : readBlock(block)));
  return withResults(written === "tool" ? "user" : written, pieces, fields);
}

function blocksIn(content: unknown): JsonObject[] {
  const blocks = [content].flat().map((block) => (typeof block === "string" ? { text: block } : block));
  return objectsIn(blocks).filter((block) => !block.cachePoint);
}

function readResult({ toolResult }: JsonObject): SentMessage {
  const { toolUseId, content, status } = objectOf(toolResult);
  return {
    role: "tool",
    callId: stringOf(toolUseId),
    isError: status === "error",
    blocks: blocksIn(content).map(readBlock),
  };
}

function readBlock(block: JsonObject): SentBlock {
  const { json, toolUse, reasoningContent, image, guardContent } = block;
  const text = block.text ?? json ?? objectOf(objectOf(guardContent).text).text;
  if (text != null) return { kind: "text", text: asText(text) };
  if (toolUse) {
    const { toolUseId, name, input } = objectOf(toolUse);
    return { kind: "call", id: stringOf(toolUseId), name: asText(name), text: asText(input) };
  }
  if (reasoningContent)
    return {
      kind: "reasoning",
      text: asText(objectOf(objectOf(reasoningContent).reasoningText).text),
      signed: true,
    };
  const { format, source } = objectOf(image);
  const bytes = stringOf(objectOf(source).bytes);
  return bytes ? imageBlock(`image/${asText(format)}`, bytes) : otherBlock(block);
}
