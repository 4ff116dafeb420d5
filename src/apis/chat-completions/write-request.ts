import type { JsonObject } from "../../agent/json.ts";
import type { ModelRequest } from "../../agent/model-request.ts";
import type { WriteContext, WrittenRequest } from "../api.ts";
import { withExtraBody } from "../request-body.ts";
import { type ChatRequest, toChatRequest } from "./chat-request.ts";
import { toGbnf } from "./gbnf.ts";

export type ChatBody = ChatRequest & JsonObject;

export function writeRequest(
  request: ModelRequest,
  { modelId, sampling, grammar }: WriteContext,
): WrittenRequest<ChatBody> {
  const { messages, ...tools } = toChatRequest(request);
  const fields = {
    ...tools,
    parallel_tool_calls: tools.tools && request.parallelCalls,
    stream: true,
    stream_options: sampling.extraBody?.stream === false ? undefined : { include_usage: true },
    temperature: sampling.temperature,
    top_p: sampling.topP,
    max_tokens: sampling.maxTokens,
    seed: sampling.seed,
    reasoning_effort: sampling.reasoningEffort,
    grammar: grammar && toGbnf(grammar),
  };
  return { body: { model: modelId, messages, ...withExtraBody(fields, sampling.extraBody) } };
}
