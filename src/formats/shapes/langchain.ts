import { asText, objectOf, objectsIn, stringOf } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import { readFigures } from "../../apis/figures.ts";
import { readEntry } from "../../apis/messages/read-request.ts";
import type { MessageShape } from "./shape.ts";

const TYPE = /^(human|ai|system|tool|function|chat)(?:Message(?:Chunk)?)?$/i;
/** A provider's own blocks for the calls, which `tool_calls` repeats. */
const CALL_BLOCKS = new Set<unknown>(["tool_use", "tool_call", "function_call"]);

const COUNTS = {
  inputTokens: ["usage_metadata.input_tokens", "response_metadata.token_usage.prompt_tokens"],
  outputTokens: ["usage_metadata.output_tokens", "response_metadata.token_usage.completion_tokens"],
  cacheReadTokens: ["usage_metadata.input_token_details.cache_read"],
  cacheWriteTokens: ["usage_metadata.input_token_details.cache_creation"],
  reasoningTokens: ["usage_metadata.output_token_details.reasoning"],
};

/** LangChain's messages, as `model_dump`, `messages_to_dict` and `dumpd` write them. */
export const langchain: MessageShape = {
  owns(entry) {
    const { type, fields } = opened(entry);
    // Langfuse gives them a role, and leaves their calls where LangChain had them.
    return (type !== undefined && !entry.role && "content" in fields) || "additional_kwargs" in entry;
  },

  read(entry) {
    const { type, fields } = opened(entry);
    const { content, tool_calls, invalid_tool_calls, additional_kwargs, response_metadata, ...rest } = fields;
    const provided = objectOf(additional_kwargs);
    const parsed = objectsIn([tool_calls, invalid_tool_calls].flat());
    const isRepeated = (block: unknown) => parsed.length > 0 && CALL_BLOCKS.has(objectOf(block).type);
    const { model_name, model } = objectOf(response_metadata);
    const facts = { modelId: stringOf(model_name ?? model), usage: readFigures(fields, COUNTS) };
    return readEntry({
      ...provided,
      ...rest,
      role: rest.role ?? type,
      content: Array.isArray(content) ? content.filter((block) => !isRepeated(block)) : content,
      ...(parsed.length > 0 && { tool_calls: parsed, function_call: undefined }),
    }).map((message) => ({ ...message, facts, ...(rest.status === "error" && { isError: true }) }));
  },
};

function opened(entry: JsonObject): { type?: string; fields: JsonObject } {
  const name = entry.lc && Array.isArray(entry.id) ? entry.id.at(-1) : entry.type;
  return { type: TYPE.exec(asText(name))?.[1], fields: objectOf(entry.kwargs ?? entry.data ?? entry) };
}
