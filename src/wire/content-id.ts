import { sha256 } from "@noble/hashes/sha2.js";
import { encodeBase64Url } from "../agent/base64.ts";

const ID_BYTES = 15;
const chunk = new Uint8Array(4096);

/**
 * The first 120 bits of the SHA-256 of the text as UTF-16BE, in base64url. Code units keep lone surrogates
 * distinct. `crypto.subtle` would not do: it is asynchronous, and missing on plain-http pages.
 */
export function contentId(text: string): string {
  const hash = sha256.create();
  for (let at = 0; at < text.length;) {
    let length = 0;
    while (at < text.length && length < chunk.length) {
      const unit = text.charCodeAt(at++);
      chunk[length++] = unit >> 8;
      chunk[length++] = unit;
    }
    hash.update(chunk.subarray(0, length));
  }
  hash.digestInto(chunk);
  return encodeBase64Url(chunk.subarray(0, ID_BYTES));
}
