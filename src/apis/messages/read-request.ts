import { asText, keywordOf, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import * as chat from "../chat-completions/read-request.ts";
import {
  imageBlock,
  imageBlockAt,
  samplingOf,
  type SentBlock,
  type SentMessage,
  type SentPrompt,
  sentTool,
} from "../sent-prompt.ts";

const OWN_BLOCKS = new Set<unknown>(["tool_use", "tool_result", "redacted_thinking"]);

export function ownsRequest({
  system,
  tools,
  messages,
  thinking,
  cache_control,
  thread,
}: JsonObject): boolean {
  const isOwn = (block: JsonObject) =>
    OWN_BLOCKS.has(keywordOf(block.type)) || block.source || block.signature;
  return (
    Array.isArray(messages) &&
    (Boolean(system ?? thinking ?? cache_control ?? thread) ||
      objectsIn(tools).some((tool) => tool.input_schema) ||
      objectsIn(messages).some(({ content }) => objectsIn(content).some(isOwn)))
  );
}

/** Relays and agents' histories mix in the spellings of Chat Completions, so those are read too. */
export function readRequest({ system, messages, ...body }: JsonObject): SentPrompt {
  const entries = Array.isArray(messages) ? messages.map(objectOf) : [];
  const kind = objectOf(body.tool_choice).type ?? body.tool_choice;
  const prompt = chat.readRequest(body);
  return {
    ...prompt,
    sampling: { ...prompt.sampling, ...samplingOf({ reasoningEffort: objectOf(body.output_config).effort }) },
    ...(objectOf(body.tool_choice).disable_parallel_tool_use === true && { parallelCalls: false }),
    toolChoice: kind === "any" ? "required" : (prompt.toolChoice ?? chat.readToolChoice(kind)),
    tools: objectsIn(body.tools).map((entry) => {
      const tool = objectOf(entry.function ?? entry);
      return sentTool(entry, tool, tool.input_schema ?? tool.parameters);
    }),
    messages: [...(system ? [{ role: "system", content: system }] : []), ...entries].flatMap(readEntry),
    continuesFrom: stringOf(objectOf(body.thread).previous_message_id),
  };
}

/** Results are blocks of a user message here. They become messages of their own. */
export function readEntry(entry: JsonObject): SentMessage[] {
  const isResult = (block: unknown) => keywordOf(objectOf(block).type) === "tool_result";
  const results = objectsIn(entry.content).filter(isResult);
  if (results.length === 0) return [chat.readMessage(entry, readBlock)];
  const content = [entry.content].flat().filter((block) => !isResult(block));
  const rest = chat.readMessage({ ...entry, content }, readBlock);
  return [
    ...results.map((result) => ({
      role: "tool",
      blocks: chat.readResult(result.content, readBlock),
      callId: stringOf(result.tool_use_id),
      isError: result.is_error === true,
      fields: rest.fields,
    })),
    ...(rest.blocks.length > 0 ? [rest] : []),
  ];
}

export function readBlock(block: JsonObject): SentBlock {
  const { media_type, data, url } = objectOf(block.source);
  switch (keywordOf(block.type)) {
    case "tool_use":
      return { kind: "call", id: stringOf(block.id), name: asText(block.name), text: asText(block.input) };
    case "thinking":
    case "redacted_thinking":
      if (!block.signature && !block.data) return chat.readPart(block);
      return { kind: "reasoning", text: asText(block.thinking), signed: true };
    case "image":
      // MCP and pi have the bytes in the block itself.
      if (stringOf(block.data))
        return imageBlock(asText(block.mimeType ?? block.mediaType), asText(block.data));
      if (!block.source) return chat.readPart(block);
      return stringOf(data) ? imageBlock(asText(media_type), asText(data)) : imageBlockAt(asText(url));
    default:
      return chat.readPart(block);
  }
}
