/** Claude Code opens its system prompt with this line, which differs in every request. Anthropic caches without it. */
export const BILLING_LINE = /^x-anthropic-billing-header:.*/;
