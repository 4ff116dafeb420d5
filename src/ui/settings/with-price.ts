import type { Prices } from "../../agent/settings.ts";

/** Sets or empties one of the user's prices. Those that the user has not given follow the endpoint's list. */
export function withPrice(
  own: Partial<Prices> | undefined,
  kind: keyof Prices,
  price: number | undefined,
): Partial<Prices> | undefined {
  const given = Object.entries({ ...own, [kind]: price }).filter(([, value]) => value !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}
