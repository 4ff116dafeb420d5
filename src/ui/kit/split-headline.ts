const LONGEST = 160;

/** A long message quotes somebody else after its first sentence or colon, and only that much is a headline. */
export function splitHeadline(message: string): { headline: string; rest: string } {
  const end = message.length > LONGEST ? /[.:](?= )|[。：]/.exec(message.slice(0, LONGEST)) : null;
  const length = end ? end.index + 1 : message.length;
  return { headline: message.slice(0, length), rest: message.slice(length) };
}
