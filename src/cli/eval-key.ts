import type { Score } from "../evals/score.ts";

/** A shorter key is a local server's dummy, and masking it would garble ordinary words. */
const KEY_START = 8;

/**
 * A failed trial quotes the reply, which may repeat the key. The quote may have been shortened in the
 * middle of it, so any start of the key is masked. The endpoint's errors come masked already.
 */
export function withoutKey(score: Score, apiKey = ""): Score {
  const key = apiKey.trim().replace(/^Bearer\s+/i, "");
  if (score.outcome !== "failed" || key.length < KEY_START) return score;
  return { ...score, detail: mask(score.detail, key), reply: mask(score.reply, key) };
}

function mask(text: string, key: string): string {
  const rest = key.slice(KEY_START);
  const [before = "", ...pieces] = text.split(key.slice(0, KEY_START));
  const after = pieces.map((piece) => {
    let length = 0;
    while (length < rest.length && piece[length] === rest[length]) length++;
    return piece.slice(length);
  });
  return [before, ...after].join("$API_KEY");
}
