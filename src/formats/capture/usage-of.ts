import { numberOf, objectOf } from "../../agent/fields.ts";
import type { Usage } from "../../agent/model.ts";

/** Token counts, in OpenAI's spelling, Anthropic's, or either of Cline's. */
export function usageOf(value: unknown): Usage | undefined {
  const usage = objectOf(value);
  const tokens = objectOf(usage.tokens);
  const input = numberOf(usage.prompt_tokens ?? usage.input_tokens ?? usage.inputTokens ?? tokens.prompt);
  const output = numberOf(
    usage.completion_tokens ?? usage.output_tokens ?? usage.outputTokens ?? tokens.completion,
  );
  if (input === undefined && output === undefined) return undefined;
  // Anthropic alone leaves cached tokens out of the prompt's count.
  const uncounted =
    usage.prompt_tokens === undefined
      ? (numberOf(usage.cache_read_input_tokens) ?? 0) + (numberOf(usage.cache_creation_input_tokens) ?? 0)
      : 0;
  const cacheReadTokens = numberOf(
    objectOf(usage.prompt_tokens_details).cached_tokens ??
      usage.prompt_cache_hit_tokens ??
      usage.cache_read_input_tokens ??
      usage.cacheReadTokens ??
      tokens.cached,
  );
  const reasoningTokens = numberOf(objectOf(usage.completion_tokens_details).reasoning_tokens);
  const cost = numberOf(usage.cost);
  return {
    inputTokens: (input ?? 0) + uncounted,
    outputTokens: output ?? 0,
    ...(cacheReadTokens ? { cacheReadTokens } : {}),
    ...(reasoningTokens ? { reasoningTokens } : {}),
    ...(cost ? { cost } : {}),
  };
}
