import type { JsonObject } from "../../agent/json.ts";
import type { Sampling } from "../../agent/settings.ts";
import type { ChatRequest } from "./chat-request.ts";

export type RequestBody = ChatRequest & JsonObject;

/** Holds only what is set. In the extra JSON, `null` takes a field out. */
export function requestBody(modelId: string, request: ChatRequest, sampling: Sampling): RequestBody {
  const hasTools = Boolean(request.tools?.length);
  const fields = {
    tools: hasTools ? request.tools : undefined,
    tool_choice: hasTools ? request.tool_choice : undefined,
    stream: true,
    stream_options: sampling.extraBody?.stream === false ? undefined : { include_usage: true },
    temperature: sampling.temperature,
    top_p: sampling.topP,
    max_tokens: sampling.maxTokens,
    seed: sampling.seed,
    ...sampling.extraBody,
  };
  const set = Object.entries(fields).filter(([, value]) => value != null);
  return { model: modelId, messages: request.messages, ...Object.fromEntries(set) };
}

/** Lays a run's sampling over a provider's `options`, whose unknown keys are extra request JSON. */
export function withOptions(options: JsonObject, sampling: Sampling): Sampling {
  const { temperature, topP, maxTokens, seed, ...extra } = options;
  const figure = (value: unknown) => (typeof value === "number" ? value : undefined);
  return {
    temperature: sampling.temperature ?? figure(temperature),
    topP: sampling.topP ?? figure(topP),
    maxTokens: sampling.maxTokens ?? figure(maxTokens),
    seed: sampling.seed ?? figure(seed),
    extraBody: { ...extra, ...sampling.extraBody },
  };
}
