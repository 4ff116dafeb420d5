import { decodeBase64, encodeBase64Url } from "../agent/base64.ts";
import { FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import { checkSize } from "./limits.ts";

/** Safari, the strictest browser, stops at about 80,000 characters of address. */
export const MAX_LINK_LENGTH = 64_000;

/** A text, compressed and spelled for a URL's fragment. Unlike raw deflate, the format has a checksum. */
export async function packFragment(text: string): Promise<string> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  return encodeBase64Url(new Uint8Array(await new Response(packed).arrayBuffer()));
}

/** Stops as soon as the text outgrows the limit: a short link can unpack to a thousand times its size. */
export async function unpackFragment(fragment: string): Promise<string> {
  const bytes = decodeBase64(fragment);
  if (!bytes?.length) throw brokenLink();
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const decoder = new TextDecoder();
  let text = "";
  for (let size = 0; ;) {
    const { done, value } = await reader.read().catch(() => Promise.reject(brokenLink()));
    if (done) return text;
    checkSize((size += value.length));
    text += decoder.decode(value, { stream: true });
  }
}

function brokenLink(): FailureError {
  return new FailureError({
    code: "broken-link",
    message: say`This share link is cut off or damaged. Chat and mail programs often shorten long links.`,
    remedy: say`Ask for the whole link, or for the snapshot as a file.`,
  });
}
