import type { ApiError } from "../../apis/api-error.ts";

const WORDINGS = [
  /context_length_exceeded|exceeds the context window/, // OpenAI
  /maximum context length|exceeds the maximum allowed input length/, // OpenRouter, vLLM, DeepSeek, GLM
  /prompt is too long|exceeds? context limit/, // Anthropic
  /input token count.{0,40}exceeds the maximum/, // Gemini
  /maximum prompt length is/, // xAI
  /reduce the length of the messages/, // Groq
  /range of input length should be/, // DashScope
  /exceeds the available context size|exceed_context_size_error/, // llama.cpp
  /greater than the context length|context length of only/, // LM Studio
  /input is too long/, // Bedrock
  /exceeded model token limit|longer than the maximum model length|prompt exceeds max length/, // Kimi, vLLM, GLM
  /context (length|window|size) (\w+ ){0,2}exceeded/,
];

/** Each captures the model's limit, never the size of the request. */
const LIMITS = [
  /"n_ctx"\s*:\s*(\d+)/,
  /\blimit:? (\d+),? requested/,
  /with (\d[\d,]*) maximum context length/,
  /\d(?: tokens)? (?:>|\\u003e) (\d[\d,]*)/,
  /input length should be \[1, (\d+)\]/,
  /(?:context (?:length|size|window)|(?:maximum|allowed) (?:prompt|input|model) length|tokens allowed|token limit|n_ctx)(?: is| of only| of|:)? \(?(\d[\d,]*)/,
];

/** OpenAI and Groq report it as a limit on the rate, but no wait lets through a request above a minute's allowance. */
export function exceedsAllowance({ searchText }: ApiError): boolean {
  const [, limit, requested] = /\blimit:? (\d+),? requested:? ~?(\d+)/i.exec(searchText) ?? [];
  return Number(requested) > Number(limit) || /request.too.large/i.test(searchText);
}

export function isOverflow(error: ApiError): boolean {
  if (exceedsAllowance(error)) return true;
  const text = error.searchText.toLowerCase();
  // vLLM quotes the context length also when only the reply's limit is too high.
  if (/max_(completion_)?tokens'? is too large/.test(text)) return false;
  return WORDINGS.some((wording) => wording.test(text));
}

export function limitNamedIn({ raw }: ApiError): number | undefined {
  const text = raw.toLowerCase();
  const limits = LIMITS.map((pattern) => Number(pattern.exec(text)?.[1]?.replaceAll(",", "")));
  return limits.find((limit) => limit > 0);
}
