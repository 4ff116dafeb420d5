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
