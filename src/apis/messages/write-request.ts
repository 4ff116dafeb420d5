import type { JsonObject } from "../../agent/json.ts";
import type { ModelRequest, RequestImage, ResultMessage, UserMessage } from "../../agent/model-request.ts";
import type { WriteContext, WrittenRequest } from "../api.ts";
import { CallIds } from "../call-ids.ts";
import { type ItemFormat, WrittenHistory } from "../replay.ts";
import { systemTextOf, withExtraBody } from "../request-body.ts";
import { readBlock } from "./read-request.ts";
import { thinkingFields, withThinkingBudget } from "./thinking.ts";

export type MessageParam = { role: "user" | "assistant"; content: JsonObject[] };
export type MessagesBody = JsonObject & { messages: MessageParam[] };

/** The API demands a limit. Every model allows the first; the second leaves room for thinking. */
const SAFE_TOKEN_LIMIT = 8192;
const AMPLE_TOKEN_LIMIT = 32_000;

const BLOCKS: ItemFormat = {
  read: readBlock,
  text: (text) => ({ type: "text", text }),
  call: ({ id, name, input }, original) => ({ ...original, type: "tool_use", id, name, input }),
};

export function writeRequest(request: ModelRequest, context: WriteContext): WrittenRequest<MessagesBody> {
  const { modelId, sampling, traits } = context;
  const system = systemTextOf(request.messages);
  const tools = request.tools.map(({ name, description, parameters, strict }) => ({
    name,
    description,
    input_schema: parameters,
    ...(strict && { strict }),
  }));
  const ids = new CallIds(/^[\w-]{1,64}$/);
  const history = new WrittenHistory<MessageParam>(["messages", system, tools], ids, BLOCKS);
  const { entries } = history;

  for (const message of request.messages) {
    if (message.role === "assistant") entries.push({ role: "assistant", content: history.itemsOf(message) });
    else if (message.role === "user") addToUser(entries, userBlocks(message));
    else if (message.role === "tool")
      addToUser(entries, resultBlocks(message, ids.forResult(message.callId)));
  }

  const fields = {
    ...(tools.length > 0 && { tools, tool_choice: writeToolChoice(request) }),
    max_tokens: sampling.maxTokens ?? defaultTokenLimit(context),
    // At the top it marks the last block, so no message changes from one request to the next.
    cache_control: { type: "ephemeral" },
    stream: true,
    temperature: sampling.temperature,
    top_p: sampling.topP,
    ...thinkingFields(sampling.reasoningEffort),
  };
  const body = { model: modelId, system, messages: entries, ...withExtraBody(fields, sampling.extraBody) };
  const { prefix, lostReasoning } = history;
  return { body: traits.needsThinkingBudget ? withThinkingBudget(body) : body, prefix, lostReasoning };
}

function defaultTokenLimit({ sampling, traits }: WriteContext): number {
  const thinks = (sampling.reasoningEffort ?? "none") !== "none";
  const allowed = traits.replyLimit ?? (thinks ? AMPLE_TOKEN_LIMIT : SAFE_TOKEN_LIMIT);
  // Some servers count the limit against the context.
  return Math.min(allowed, AMPLE_TOKEN_LIMIT, Math.ceil((traits.contextLimit ?? Infinity) / 2));
}

function writeToolChoice({ toolChoice: choice, parallelCalls }: ModelRequest): JsonObject | undefined {
  const single =
    parallelCalls === false && choice !== "none" ? { disable_parallel_tool_use: true } : undefined;
  if (typeof choice === "object") return { type: "tool", name: choice.name, ...single };
  return (choice ?? single) && { type: choice === "required" ? "any" : (choice ?? "auto"), ...single };
}

/** Roles alternate, and results lead their message. */
function addToUser(entries: MessageParam[], blocks: JsonObject[]): void {
  if (entries.at(-1)?.role !== "user") entries.push({ role: "user", content: [] });
  const { content } = entries.at(-1)!;
  const isResult = ({ type }: JsonObject) => type === "tool_result";
  for (const block of blocks)
    content.splice(isResult(block) ? content.findLastIndex(isResult) + 1 : content.length, 0, block);
}

function userBlocks({ text, images = [], resultImages = [] }: UserMessage): JsonObject[] {
  return [...(text.trim() ? [BLOCKS.text(text)] : []), ...[...images, ...resultImages].map(imageBlock)];
}

/** An error result may hold only text, so its images follow the results. */
function resultBlocks({ text, isError, resultImages = [] }: ResultMessage, id: string): JsonObject[] {
  const result = { type: "tool_result", tool_use_id: id, content: text };
  const images = resultImages.map(imageBlock);
  if (isError) return [{ ...result, is_error: true }, ...images];
  return [images.length > 0 ? { ...result, content: [BLOCKS.text(text), ...images] } : result];
}

function imageBlock({ mediaType, data }: RequestImage): JsonObject {
  return { type: "image", source: { type: "base64", media_type: mediaType, data } };
}
