/** The rate is taken over about this long, so the estimate follows a change of speed. */
const WINDOW_MS = 10_000;
const FIRST_ESTIMATE_MS = 500;

/** Gives the seconds that a transfer still needs, once there is enough to go by. */
export function createTimeLeft(): (bytesLeft: number, now: number) => number | undefined {
  const samples: { bytesLeft: number; at: number }[] = [];
  return (bytesLeft, now) => {
    samples.push({ bytesLeft, at: now });
    while (samples[1] && now - samples[1].at >= WINDOW_MS) samples.shift();
    const [first] = samples;
    if (!first || now - first.at < FIRST_ESTIMATE_MS || first.bytesLeft <= bytesLeft) return undefined;
    return Math.ceil((bytesLeft * (now - first.at)) / (first.bytesLeft - bytesLeft) / 1000);
  };
}
