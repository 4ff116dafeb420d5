import { asText, objectOf } from "../../agent/fields.ts";
import { say } from "../../agent/say.ts";
import { type Change, REFUSED } from "../quirk.ts";
import { withThinkingBudget, withTokenLimit } from "./thinking.ts";
import type { MessagesBody } from "./write-request.ts";

/** Anthropic's `32000 > 8192`, and DeepSeek's `[1, 8192]`. */
const ALLOWED_TOKENS = /(?:max_tokens\W+\d+ > |\[1, ?|at most |less than or equal to |<= )(\d+)/i;

/** In the order in which they are tried. */
export const QUIRKS: Record<string, Change<MessagesBody>> = {
  "token-limit": {
    when: [/\bmax_tokens\b/, ALLOWED_TOKENS],
    details: (error) => [{ value: ALLOWED_TOKENS.exec(error)?.[1] }],
    replaces: ["token-limit"],
    onBody: (body, { value }) => withTokenLimit(body, Number(value)),
    description: ({ value = "" }) => say`The token limit is at most ${value}.`,
  },
  // vLLM counts it against what the prompt leaves of the context.
  "lower-token-limit": {
    when: [/\bmax_tokens\b/, /too large/i],
    once: true,
    onBody: (body) => withTokenLimit(body, Math.max(256, Number(body.max_tokens) >> 2)),
    description: say`This request asks for a shorter reply.`,
  },
  "effort-level": {
    when: [/\beffort\b/i, /\b(xhigh|max)\b/],
    details: (_, { body }) => [{ value: asText(objectOf(body.output_config).effort) }],
    onBody(body, { value }) {
      const config = objectOf(body.output_config);
      const isMeant = config.effort === value && (value === "xhigh" || value === "max");
      return isMeant ? { ...body, output_config: { ...config, effort: "high" } } : body;
    },
    description: ({ value = "" }) => say`The reasoning effort ${value} is sent as high.`,
  },
  // Claude 4.5 and earlier.
  "thinking-budget": {
    when: [/adaptive|\beffort\b/i, new RegExp(`${REFUSED.source}|does not match|should be`, "i")],
    onBody: withThinkingBudget,
    description: say`The reasoning effort is sent as a budget of tokens.`,
  },
  "no-thinking": {
    when: [/thinking/i, /tool_choice forces|must start with a thinking block|expected .thinking./i],
    once: true,
    onBody: (body) => ({ ...body, thinking: undefined }),
    description: say`This request goes without thinking.`,
  },
};
