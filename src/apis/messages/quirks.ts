import { say } from "../../agent/say.ts";
import { type Change, REFUSED } from "../quirk.ts";
import { withThinkingBudget } from "./thinking.ts";
import type { MessagesBody } from "./write-request.ts";

/** Anthropic's `32000 > 8192`, and DeepSeek's `[1, 8192]`. */
const ALLOWED_TOKENS = /(?:max_tokens\W+\d+ > |\[1, ?|at most |less than or equal to |<= )(\d+)/i;

/** In the order in which they are tried. */
export const QUIRKS: Record<string, Change<MessagesBody>> = {
  "token-limit": {
    when: [/\bmax_tokens\b/, /maximum|range|too large|at most|less than|<=/i],
    details: (error, { body }) => [
      { value: ALLOWED_TOKENS.exec(error)?.[1] ?? String(Math.max(256, Number(body.max_tokens) >> 2)) },
    ],
    replaces: ["token-limit"],
    onBody: (body, { value }) => ({ ...body, max_tokens: Math.min(Number(body.max_tokens), Number(value)) }),
    description: ({ value = "" }) => say`The token limit is at most ${value}.`,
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
