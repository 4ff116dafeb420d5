import { decodeText } from "../agent/decode-text.ts";
import { unlessThrown } from "../agent/unless-thrown.ts";

/**
 * Only for `importConversation(bytes)` without an `encoding`, which has always read UTF-16 without a mark,
 * damaged UTF-8, GBK and Windows-1252. Every other reader asks instead of guessing.
 */
export function guessText(bytes: Uint8Array): string {
  const read = (encoding: string) => decodeText(bytes, { encoding, lossy: true });
  const start = bytes.subarray(0, 4096);
  const zerosAt = (parity: number) => start.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.max(even, odd) > Math.max(start.length / 8, Math.min(even, odd) * 8))
    return read(odd > even ? "utf-16le" : "utf-16be");

  const utf8 = read("utf-8");
  const isValid = unlessThrown(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes)) !== undefined;
  if (isValid || count(utf8, /[\x80-\uFFFC]/g) > count(utf8, /\uFFFD/g) * 2) return utf8;
  // A Chinese character is two high bytes. An accented letter is one, or two in a word such as "informação".
  const western = read("windows-1252");
  const pairs = count(western, /\P{ASCII}(?=\P{ASCII})/gu) - count(western, /[A-Za-z][à-ü]{2}[a-z]/g);
  return pairs * 3 > count(western, /\P{ASCII}/gu) ? read("gb18030") : western;
}

function count(text: string, pattern: RegExp): number {
  let found = 0;
  while (pattern.test(text)) found++;
  return found;
}
