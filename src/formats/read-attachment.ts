import { encodeBase64 } from "../agent/base64.ts";
import { decodeText } from "../agent/decode-text.ts";
import { FailureError } from "../agent/failure.ts";
import type { FilePart, ImagePart } from "../agent/message.ts";
import { say } from "../agent/say.ts";
import { isBinary } from "./binary-kind.ts";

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
      message: say`${name} is over the limit of ${limit / 1e6} MB.`,
      remedy: say`Attach a smaller file, or only the part that matters.`,
    });
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (mediaType) return { type: "image", mediaType, data: encodeBase64(bytes), name };
  if (!isBinary(bytes)) return { type: "file", name, text: decodeText(bytes) };
  throw new FailureError({
    code: "attachment-unreadable",
    message: say`${name} is neither text nor a PNG, JPEG, GIF or WebP image.`,
    remedy: say`Save it as UTF-8 text or in one of those formats, and attach that.`,
  });
}
