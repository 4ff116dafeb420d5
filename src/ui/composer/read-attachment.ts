import type { FilePart, ImagePart } from "../../agent/message.ts";
import { FailureError } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { formatBytes } from "../kit/format.ts";

const MAX_IMAGE_BYTES = 10_000_000;
const MAX_TEXT_BYTES = 2_000_000;

/** What vision endpoints accept, by the bytes that such a file starts with. A file's name can lie. */
const IMAGE_SIGNATURES: [mediaType: string, start: RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
];

/** An image for a vision model, or any text file. */
export async function readAttachment(file: File): Promise<ImagePart | FilePart> {
  const { name } = file;
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 12).arrayBuffer()));
  const [mediaType] = IMAGE_SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  const limit = mediaType ? MAX_IMAGE_BYTES : MAX_TEXT_BYTES;
  if (file.size > limit) {
    throw new FailureError({
      code: "attachment-too-large",
      message: t`${name} is ${formatBytes(file.size)}, over the limit of ${formatBytes(limit)}.`,
      remedy: t`Attach a smaller file, or only the part that matters.`,
    });
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (mediaType) return { type: "image", mediaType, data: toBase64(bytes), name };
  const text = decode(bytes);
  if (text !== undefined) return { type: "file", name, text };
  throw new FailureError({
    code: "attachment-unreadable",
    message: t`${name} is neither text nor a PNG, JPEG, GIF or WebP image.`,
    remedy: t`Save it as UTF-8 text or in one of those formats, and attach that.`,
  });
}

function decode(bytes: Uint8Array): string | undefined {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  // Without a byte-order mark, the first encoding in which the bytes make sense.
  const encodings =
    mark === 0xfffe ? ["utf-16le"] : mark === 0xfeff ? ["utf-16be"] : ["utf-8", "gb18030", "windows-1252"];
  for (const encoding of encodings) {
    try {
      const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
      return text.includes("\0") || text.startsWith("%PDF-") ? undefined : text;
    } catch {
      continue;
    }
  }
  return undefined;
}

function toBase64(bytes: Uint8Array): string {
  const STEP = 0x8000;
  let binary = "";
  for (let at = 0; at < bytes.length; at += STEP)
    binary += String.fromCharCode(...bytes.subarray(at, at + STEP));
  return btoa(binary);
}
