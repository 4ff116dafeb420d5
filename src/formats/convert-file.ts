import { decodeText } from "../agent/decode-text.ts";
import { unlessThrown } from "../agent/unless-thrown.ts";

export interface EncodingPreview {
  /** The first lines in which encodings differ. */
  lines: string;
  isValid: boolean;
}

const PREVIEW = { lines: 8, before: 40, after: 120 };

export async function previewEncoding(file: Blob, encoding: string): Promise<EncodingPreview> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const valid = unlessThrown(() => decodeText(bytes, { encoding }));
  const text = valid ?? decodeText(bytes, { encoding, lossy: true });
  const beyondAscii = /[^\t-~]/g;
  const lines: string[] = [];
  for (let found; lines.length < PREVIEW.lines && (found = beyondAscii.exec(text));) {
    const before = text.slice(Math.max(0, found.index - PREVIEW.before), found.index).replace(/.*\n/s, "");
    const after = text.slice(found.index, found.index + PREVIEW.after).replace(/[\r\n].*/s, "");
    lines.push(before + after);
    beyondAscii.lastIndex = found.index + after.length;
  }
  const start = text.slice(0, PREVIEW.lines * PREVIEW.after).split("\n", PREVIEW.lines);
  return { lines: (lines.length > 0 ? lines : start).join("\n"), isValid: valid !== undefined };
}

/** The file as UTF-8, which every reader takes. What is not valid becomes U+FFFD, as in the preview. */
export async function convertFile(file: File, encoding: string): Promise<File> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = decodeText(bytes, { encoding, lossy: true, keepMark: true });
  return new File([text.replaceAll("\0", "\uFFFD")], file.name);
}
