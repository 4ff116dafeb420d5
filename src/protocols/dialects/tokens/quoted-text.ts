const ESCAPE = /\\(?:(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5})|([0-7]{1,3})|([^]))/g;
const LETTERS: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\n": "",
};

/** Between two special tokens a backslash is just a backslash. */
export function hasEscapes(quote: string): boolean {
  return !quote.startsWith("<");
}

/** Reads a string from after its opening quote. `end` is after the closing one. */
export function readString(text: string, start: number, quote: string): { value: string; end: number } {
  const escapes = hasEscapes(quote);
  let at = start;
  while (at < text.length && !text.startsWith(quote, at)) at += escapes && text[at] === "\\" ? 2 : 1;
  const written = text.slice(start, at);
  return { value: escapes ? withoutEscapes(written) : written, end: at + quote.length };
}

/** As in Python, an unknown escape keeps its backslash. */
function withoutEscapes(text: string): string {
  return text.replace(ESCAPE, (whole, hex?: string, octal?: string, letter: string = "") => {
    if (hex) return String.fromCodePoint(parseInt(hex.slice(1), 16));
    if (octal) return String.fromCodePoint(parseInt(octal, 8));
    return LETTERS[letter] ?? (`\\'"`.includes(letter) ? letter : whole);
  });
}
