import { numberAt } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import type { Usage } from "../../agent/model.ts";

/** Where providers put each figure, most common first. */
const COUNTS = {
  inputTokens: ["prompt_tokens", "input_tokens"],
  outputTokens: ["completion_tokens", "output_tokens"],
  cacheReadTokens: ["prompt_tokens_details.cached_tokens", "prompt_cache_hit_tokens", "cached_tokens"],
  reasoningTokens: ["completion_tokens_details.reasoning_tokens", "reasoning_tokens"],
  cost: ["cost"],
} satisfies Partial<Record<keyof Usage, string[]>>;

/** llama-server's `timings`. */
const SPEEDS = {
  prefillTokensPerSecond: ["prompt_per_second"],
  decodeTokensPerSecond: ["predicted_per_second"],
} satisfies Partial<Record<keyof Usage, string[]>>;

/** Nothing when the endpoint reported no tokens: zeros are placeholders. */
export function readUsage(usage: JsonObject | undefined, timings: unknown): Usage | undefined {
  const counts = readFigures(usage, COUNTS);
  if (!counts.inputTokens && !counts.outputTokens) return undefined;
  return { inputTokens: 0, outputTokens: 0, ...counts, ...readFigures(timings, SPEEDS) };
}

export function reportsTokens(usage: unknown): usage is JsonObject {
  if (!isJsonObject(usage)) return false;
  return Boolean(usage.prompt_tokens || usage.completion_tokens || usage.input_tokens || usage.output_tokens);
}

function readFigures(source: unknown, table: Record<string, string[]>): Partial<Usage> {
  const figures = Object.entries(table).map(([name, paths]) => [name, numberAt(source, paths)] as const);
  return Object.fromEntries(figures.filter(([, figure]) => figure !== undefined));
}
