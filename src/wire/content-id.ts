const primes: number[] = [];
for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);

const fractionBits = (root: number) => (root % 1) * 2 ** 32;
const INITIAL = Int32Array.from(primes.slice(0, 8), (prime) => fractionBits(Math.sqrt(prime)));
const ROUNDS = Int32Array.from(primes, (prime) => fractionBits(Math.cbrt(prime)));
const UNITS_PER_BLOCK = 32;

const words = new Int32Array(64);

/**
 * The first 120 bits of the SHA-256 of the text as UTF-16BE, in base64url. It is computed here because
 * `crypto.subtle` is asynchronous and missing on plain-http pages; code units keep lone surrogates distinct.
 */
export function contentId(text: string): string {
  const state = INITIAL.slice();
  const unit = (at: number) => (at < text.length ? text.charCodeAt(at) : at === text.length ? 0x8000 : 0);
  const paddedLength = Math.ceil((text.length + 5) / UNITS_PER_BLOCK) * UNITS_PER_BLOCK;
  for (let at = 0; at < paddedLength;) {
    for (let i = 0; i < 16; i++, at += 2) words[i] = (unit(at) << 16) | unit(at + 1);
    if (at === paddedLength) words.set([text.length / 2 ** 28, text.length * 16], 14);
    compress(state);
  }
  let bytes = "";
  for (let i = 0; i < 15; i++) bytes += String.fromCharCode((state[i >> 2]! >>> (24 - 8 * (i & 3))) & 0xff);
  return btoa(bytes).replaceAll("+", "-").replaceAll("/", "_");
}

const rotate = (word: number, by: number) => (word >>> by) | (word << (32 - by));

function compress(state: Int32Array): void {
  for (let i = 16; i < 64; i++) {
    const x = words[i - 15]!;
    const y = words[i - 2]!;
    const near = rotate(y, 17) ^ rotate(y, 19) ^ (y >>> 10);
    words[i] = words[i - 16]! + (rotate(x, 7) ^ rotate(x, 18) ^ (x >>> 3)) + words[i - 7]! + near;
  }
  // prettier-ignore
  let a = state[0]!, b = state[1]!, c = state[2]!, d = state[3]!, e = state[4]!, f = state[5]!, g = state[6]!, h = state[7]!;
  for (let i = 0; i < 64; i++) {
    const choice = (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g));
    const majority = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    const sum = (h + choice + ROUNDS[i]! + words[i]!) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + sum) | 0;
    d = c;
    c = b;
    b = a;
    a = (sum + majority) | 0;
  }
  [a, b, c, d, e, f, g, h].forEach((word, i) => (state[i]! += word));
}
