import type { Usage } from "../agent/model.ts";
import type { Prices } from "../agent/settings.ts";

export interface Price {
  dollars: number;
  /** `reported` by the endpoint, `computed` from reported tokens, or `estimated` from our own count. */
  basis: "reported" | "computed" | "estimated";
}

export function priceOf(
  { usage, estimate }: { usage?: Usage; estimate?: Usage },
  prices: Prices | undefined,
): Price | undefined {
  if (usage?.cost !== undefined) return { dollars: usage.cost, basis: "reported" };
  const tokens = usage ?? estimate;
  if (!prices || !tokens) return undefined;
  const cached = Math.min(tokens.cacheReadTokens ?? 0, tokens.inputTokens);
  const written = Math.min(tokens.cacheWriteTokens ?? 0, tokens.inputTokens - cached);
  const microdollars =
    (tokens.inputTokens - cached - written) * prices.input +
    written * (prices.cacheWrite ?? prices.input) +
    cached * (prices.cachedInput ?? prices.input) +
    tokens.outputTokens * prices.output;
  return { dollars: microdollars / 1e6, basis: usage ? "computed" : "estimated" };
}

/** A sum is as uncertain as its least certain term. */
export function totalPrice(prices: readonly Price[]): Price | undefined {
  const bases = ["estimated", "computed", "reported"] as const;
  const basis = bases.find((candidate) => prices.some((price) => price.basis === candidate));
  return basis && { dollars: prices.reduce((sum, price) => sum + price.dollars, 0), basis };
}

/** A cost that left out the input or the output would look lower than it is. */
export function completePrices({ input, output, ...rest }: Partial<Prices> = {}): Prices | undefined {
  return input === undefined || output === undefined ? undefined : { ...rest, input, output };
}
