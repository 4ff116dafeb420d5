import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import { decodeText } from "../../formats/decode-text.ts";
import { MAX_FILE_CHARACTERS, refuseLargeFile } from "../../tools/workspace/workspace-rules.ts";

const MOST_BYTES_A_CHARACTER = 4;

/** The text of a file from disk, in any encoding that an import reads. */
export async function readTextFile(path: string, file: Blob): Promise<string> {
  if (file.size > MAX_FILE_CHARACTERS * MOST_BYTES_A_CHARACTER) refuseLargeFile(path);
  const text = decodeText(new Uint8Array(await file.arrayBuffer()));
  if (!text.includes("\0")) return text;
  throw new FailureError({
    code: "not-text",
    message: say`${path} is not text in UTF-8, UTF-16 or GBK.`,
    remedy: say`The workspace holds text only. Save the file as UTF-8 and add it again.`,
  });
}
