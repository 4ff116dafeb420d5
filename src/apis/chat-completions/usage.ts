import { numberAt } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import type { Usage } from "../../agent/model.ts";
import { type FigurePaths, readFigures } from "../figures.ts";

const FIGURES: FigurePaths = {
  inputTokens: ["prompt_tokens", "input_tokens"],
  outputTokens: ["completion_tokens", "output_tokens"],
  cacheReadTokens: [
    "prompt_tokens_details.cached_tokens",
    "prompt_cache_hit_tokens",
    "cached_tokens",
    "cache_read_input_tokens",
  ],
  cacheWriteTokens: ["prompt_tokens_details.cache_write_tokens", "cache_creation_input_tokens"],
  reasoningTokens: ["completion_tokens_details.reasoning_tokens", "reasoning_tokens"],
  cost: ["cost"],
  // llama-server's.
  prefillTokensPerSecond: ["timings.prompt_per_second"],
  decodeTokensPerSecond: ["timings.predicted_per_second"],
};

export function readUsage(reported: JsonObject | undefined, timings: unknown): Usage | undefined {
  const usage = reported && readFigures({ ...reported, timings }, FIGURES);
  if (!usage) return undefined;
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  const uncounted = (numberAt(reported, ["total_tokens"]) ?? 0) - inputTokens - outputTokens;
  const cached = cacheReadTokens + cacheWriteTokens;
  // Relays pass on Anthropic's count of the prompt, which leaves the cache out.
  const isAnthropics = reported.prompt_tokens === undefined && "cache_read_input_tokens" in reported;
  if (isAnthropics || (cached > 0 && uncounted === cached))
    return { ...usage, inputTokens: inputTokens + cached };
  if (uncounted <= 0 || inputTokens === 0) return usage;
  // Gemini and xAI count thinking only in the total, and bill it as output.
  return {
    ...usage,
    outputTokens: outputTokens + uncounted,
    reasoningTokens: usage.reasoningTokens || uncounted,
  };
}

export function reportsTokens(usage: unknown): usage is JsonObject {
  if (!isJsonObject(usage)) return false;
  return Boolean(usage.prompt_tokens || usage.completion_tokens || usage.input_tokens || usage.output_tokens);
}
