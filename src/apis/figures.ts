import { numberAt } from "../agent/fields.ts";
import type { Usage } from "../agent/model.ts";

/** Where an API puts each figure, as dotted paths with the most common first. */
export type FigurePaths = Partial<Record<keyof Usage, string[]>>;

/** Nothing when the endpoint reported no tokens: zeros are placeholders. */
export function readFigures(source: unknown, table: FigurePaths): Usage | undefined {
  const figures = Object.entries(table).map(([name, paths]) => [name, numberAt(source, paths)] as const);
  const usage = {
    inputTokens: 0,
    outputTokens: 0,
    ...Object.fromEntries(figures.filter(([, figure]) => figure !== undefined)),
  };
  return Object.values(usage).some(Boolean) ? usage : undefined;
}

/** For a count of the input that leaves out what was read from the cache or written to it. */
export function withCachedInput(usage: Usage | undefined): Usage | undefined {
  const cached = (usage?.cacheReadTokens ?? 0) + (usage?.cacheWriteTokens ?? 0);
  return usage && { ...usage, inputTokens: usage.inputTokens + cached };
}

/** For a count of the output that leaves out the reasoning, which is billed as output too. */
export function withReasoningOutput(usage: Usage | undefined): Usage | undefined {
  return usage && { ...usage, outputTokens: usage.outputTokens + (usage.reasoningTokens ?? 0) };
}
