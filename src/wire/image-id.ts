import { contentId } from "./content-id.ts";

const bytes = new Uint8Array(1 << 16);
const words = new Int32Array(bytes.buffer);

/**
 * The id of a long text in base64. SHA-256 in JavaScript would take seconds over one message's photographs, so it
 * gets only a sum of 128 bits. That tells images apart, and is no defence against one who makes both.
 */
export function imageId(data: string): string {
  const encoder = new TextEncoder();
  const sums = new Int32Array([1, 2, 3, 4]);
  for (let at = 0; at < data.length; at += bytes.length) {
    bytes.fill(0, encoder.encodeInto(data.slice(at, at + bytes.length), bytes).written);
    addWords(sums);
  }
  return contentId(`i${data.length} ${sums.join()}`);
}

function addWords(sums: Int32Array): void {
  let [a, b, c, d] = [sums[0]!, sums[1]!, sums[2]!, sums[3]!];
  for (let at = 0; at < words.length; at += 4) {
    a = (round(a, words[at]!) + b) | 0;
    b = (round(b, words[at + 1]!) + c) | 0;
    c = (round(c, words[at + 2]!) + d) | 0;
    d = (round(d, words[at + 3]!) + a) | 0;
  }
  sums.set([a, b, c, d]);
}

/** xxHash's. */
function round(sum: number, word: number): number {
  const mixed = (sum + Math.imul(word, 0x85ebca77)) | 0;
  return Math.imul((mixed << 13) | (mixed >>> 19), 0x9e3779b1);
}
