import { createHash } from "node:crypto";

/** Numbers from 0 up to 1, the same for the same seed, and unrelated for seeds that are close. */
export function seededRandom(seed: number): () => number {
  let drawn = 0;
  return () => createHash("sha256").update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

/** The usual ways to use those numbers. */
export function seededChoices(seed: number) {
  const next = seededRandom(seed);
  const below = (limit: number) => Math.floor(next() * limit);
  return {
    below,
    chance: (odds: number) => next() < odds,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)],
    /** Text or bytes in up to `most` pieces, cut anywhere. */
    split<Whole extends string | Uint8Array>(whole: Whole, most: number): Whole[] {
      const cuts = Array.from({ length: below(most) }, () => below(whole.length)).sort((a, b) => a - b);
      return [0, ...cuts].map((start, at) => whole.slice(start, cuts[at]) as Whole);
    },
  };
}

export type Choices = ReturnType<typeof seededChoices>;
