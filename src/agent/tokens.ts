import { estimateTokenCount } from "tokenx";
import type { ChatMessage, ChatRequest } from "./chat-request.ts";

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

function estimateMessageTokens(message: ChatMessage): number {
  let tokens = MESSAGE_OVERHEAD_TOKENS;
  if (Array.isArray(message.content)) {
    for (const part of message.content)
      tokens += part.type === "text" ? estimateTokens(part.text) : IMAGE_TOKENS;
  } else {
    tokens += estimateTokens(message.content ?? "");
  }
  if (message.role === "assistant") {
    tokens += estimateTokens(message.reasoning_content ?? message.reasoning ?? "");
    for (const call of message.tool_calls ?? [])
      tokens += estimateTokens(call.function.name + call.function.arguments);
  }
  return tokens;
}

export function estimateRequestTokens(request: ChatRequest): number {
  let tokens = 0;
  for (const tool of request.tools ?? []) tokens += estimateTokens(JSON.stringify(tool));
  for (const message of request.messages) tokens += estimateMessageTokens(message);
  return tokens;
}
