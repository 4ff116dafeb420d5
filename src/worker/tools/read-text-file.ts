import { decodeText } from "../../agent/decode-text.ts";
import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import { isBinary } from "../../formats/binary-kind.ts";
import { MAX_FILE_CHARACTERS, refuseLargeFile } from "../../tools/workspace/workspace-rules.ts";

const MOST_BYTES_A_CHARACTER = 4;

/** The text of a file from disk. It keeps its byte-order mark, without which Excel misreads a downloaded CSV. */
export async function readTextFile(path: string, file: Blob): Promise<string> {
  if (file.size > MAX_FILE_CHARACTERS * MOST_BYTES_A_CHARACTER) refuseLargeFile(path);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!isBinary(bytes)) return decodeText(bytes, { keepMark: true });
  throw new FailureError({
    code: "not-text",
    message: say`${path} is not text.`,
    remedy: say`The workspace holds text only. Save the file as UTF-8 and add it again.`,
  });
}
