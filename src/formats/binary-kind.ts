import { decodeText } from "../agent/decode-text.ts";
import { unlessThrown } from "../agent/unless-thrown.ts";

const SIGNATURES: [start: string, kind: string][] = [
  ["PK\x03\x04", "ZIP"],
  ["\x1f\x8b", "gzip"],
  ["%PDF-", "PDF"],
  ["\x89PNG", "PNG"],
  ["\xff\xd8\xff", "JPEG"],
  ["GGUF", "GGUF"],
  ["SQLite format 3", "SQLite"],
];

/** The kind of a file that is known not to be text in any encoding. */
export function binaryKindOf(bytes: Uint8Array): string | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 16));
  return SIGNATURES.find(([start]) => head.startsWith(start))?.[1];
}

/** Whether no choice of encoding would make text of it. Only UTF-16 has zero bytes. */
export function isBinary(bytes: Uint8Array): boolean {
  const fails = (encoding: string) => unlessThrown(() => decodeText(bytes, { encoding })) === undefined;
  return binaryKindOf(bytes) !== undefined || (bytes.includes(0) && fails("utf-16le") && fails("utf-16be"));
}
