import type { Prices } from "../../agent/settings.ts";

/** Changes one price. The others, and an emptied one, follow the endpoint's list; with none of the user's left, so do all. */
export function withPrice(
  own: Prices | undefined,
  listed: Prices | undefined,
  kind: keyof Prices,
  price: number | undefined,
): Prices | undefined {
  const base: Prices = listed ?? { input: 0, output: 0 };
  const next = { ...(own ?? base), [kind]: price ?? base[kind] };
  const kinds = ["input", "output", "cachedInput", "cacheWrite"] as const;
  return price === undefined && kinds.every((each) => next[each] === base[each]) ? undefined : next;
}
