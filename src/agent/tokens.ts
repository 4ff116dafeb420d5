import { estimateTokenCount } from "tokenx";
import type { Message } from "./message.ts";
import type { ModelRequest, RequestMessage, RequestTool } from "./model-request.ts";
import { RequestMemo } from "./request-memo.ts";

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

function estimateMessageTokens(message: RequestMessage, count: typeof estimateTokens): number {
  let tokens = MESSAGE_OVERHEAD_TOKENS + count(message.text);
  if (message.role === "user") tokens += (message.images?.length ?? 0) * IMAGE_TOKENS;
  if (message.role !== "assistant") return tokens;
  for (const { field, text } of message.own?.reasoning ?? []) if (field) tokens += count(text);
  for (const { name, input } of message.calls) tokens += count(name + JSON.stringify(input));
  return tokens;
}

export function estimateRequestTokens(request: ModelRequest, count = estimateTokens): number {
  let tokens = 0;
  for (const tool of request.tools) tokens += count(toolText(tool));
  for (const message of request.messages) tokens += estimateMessageTokens(message, count);
  return tokens;
}

/** By a conversation's first message, so that the counts last from run to run, and no longer than the conversation. */
const counts = new WeakMap<Message, RequestMemo<number>>();

/** Estimates the requests of a history's next turn, without counting again what its last turn has counted. */
export function turnEstimator([first]: readonly Message[]): (request: ModelRequest) => number {
  const memo = (first && counts.get(first)) ?? new RequestMemo(estimateTokens);
  if (first) counts.set(first, memo);
  const count = memo.next();
  return (request) => estimateRequestTokens(request, count);
}
