import { unlessThrown } from "../agent/unless-thrown.ts";

/** How much of a file is looked at to tell UTF-16 without a byte-order mark. */
const SAMPLE_BYTES = 4096;

/** A text file's content, whether it was saved as UTF-8, UTF-16, GBK or Windows-1252. Drops the byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  const wide = utf16Order(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  const text = new TextDecoder().decode(bytes);
  // Valid UTF-8 may hold replacement characters of its own, as tool results often do.
  const isValid = () => unlessThrown(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  if (!text.includes("\uFFFD") || isValid() || isMostlyUtf8(text)) return text;
  return new TextDecoder(highBytesComeInPairs(bytes) ? "gb18030" : "windows-1252").decode(bytes);
}

/** Which UTF-16 a file that starts with these bytes is in, if any. */
export function utf16Order(bytes: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zerosAt = (parity: number) => sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (odd > sample.length / 8 && odd > even * 8) return "utf-16le";
  if (even > sample.length / 8 && even > odd * 8) return "utf-16be";
  return undefined;
}

/** A log cut inside a character is still UTF-8. GBK read as UTF-8 is mostly errors. */
function isMostlyUtf8(text: string): boolean {
  let errors = 0;
  let characters = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 0xfffd) errors++;
    else if (code > 0x7f) characters++;
  }
  return characters > errors * 2;
}

/** A Chinese character is two high bytes; an accented letter is one, among ASCII. */
function highBytesComeInPairs(bytes: Uint8Array): boolean {
  let high = 0;
  let pairs = 0;
  for (let at = 0; at < bytes.length; at++) {
    if ((bytes[at] ?? 0) < 0x80) continue;
    high++;
    if ((bytes[at + 1] ?? 0) >= 0x80) pairs++;
  }
  return pairs * 3 > high;
}
