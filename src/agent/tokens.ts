import { estimateTokenCount } from "tokenx";
import type { ModelRequest, RequestMessage, RequestTool } from "./model-request.ts";

/** The role markers that a chat template puts around a message. */
export const MESSAGE_OVERHEAD_TOKENS = 4;

/** A typical charge for one image; providers range from under 100 to over 1,500. */
export const IMAGE_TOKENS = 800;

const SAMPLE_LENGTH = 1000;
const SAMPLES = 8;

/** A tokenizer-free estimate. Long text is sampled at even steps, so the cost is bounded. */
export function estimateTokens(text: string): number {
  if (text.length <= SAMPLE_LENGTH * SAMPLES) return estimateTokenCount(text);
  const step = text.length / SAMPLES;
  let sampled = 0;
  for (let index = 0; index < SAMPLES; index++) {
    const start = Math.floor(index * step + (step - SAMPLE_LENGTH) / 2);
    sampled += estimateTokenCount(text.slice(start, start + SAMPLE_LENGTH));
  }
  return Math.round((sampled * step) / SAMPLE_LENGTH);
}

/** A tool as most chat templates write it into the prompt. */
export function toolText(tool: RequestTool): string {
  return JSON.stringify({ type: "function", function: tool });
}

function estimateMessageTokens(message: RequestMessage): number {
  let tokens = MESSAGE_OVERHEAD_TOKENS + estimateTokens(message.text);
  if (message.role === "user") tokens += (message.images?.length ?? 0) * IMAGE_TOKENS;
  if (message.role !== "assistant") return tokens;
  for (const { field, text } of message.own?.reasoning ?? []) if (field) tokens += estimateTokens(text);
  for (const { name, input } of message.calls) tokens += estimateTokens(name + JSON.stringify(input));
  return tokens;
}

export function estimateRequestTokens(request: ModelRequest): number {
  let tokens = 0;
  for (const tool of request.tools) tokens += estimateTokens(toolText(tool));
  for (const message of request.messages) tokens += estimateMessageTokens(message);
  return tokens;
}
