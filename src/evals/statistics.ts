const Z_95 = 1.959964;

/** Wilson's 95% interval for a rate that was seen in `size` independent samples. */
export function wilsonInterval(rate: number, size: number): [low: number, high: number] {
  if (size === 0) return [0, 1];
  const weight = Z_95 ** 2 / size;
  const centre = rate + weight / 2;
  const spread = Z_95 * Math.sqrt((rate * (1 - rate) + weight / 4) / size);
  return [
    rate === 0 ? 0 : (centre - spread) / (1 + weight),
    rate === 1 ? 1 : (centre + spread) / (1 + weight),
  ];
}

/** The exact two-sided sign test: how likely a fair coin is to split this unevenly or more. */
export function signTest(wins: number, losses: number): number {
  const size = wins + losses;
  // In logarithms, since 2 ** -size is zero from about a thousand on.
  let logTerm = -size * Math.LN2;
  let tail = 0;
  for (let count = 0; count <= Math.min(wins, losses); count++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((size - count) / (count + 1));
  }
  return Math.min(1, 2 * tail);
}

export interface Count {
  hits: number;
  total: number;
}

/** Fisher's exact test, one-sided: how likely `higher` is to lead `lower` by this much if both have one rate. */
export function fisherTest(higher: Count, lower: Count): number {
  const [hits, total] = [higher.hits + lower.hits, higher.total + lower.total];
  let tail = 0;
  for (let count = higher.hits; count <= Math.min(hits, higher.total); count++)
    tail += choose(hits, count) * choose(total - hits, higher.total - count);
  return tail / choose(total, higher.total);
}

function choose(from: number, count: number): number {
  return count === 0 ? 1 : (choose(from - 1, count - 1) * from) / count;
}
