import { FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import type { ConversationData } from "./conversation.ts";
import { importText } from "./import-text.ts";
import { headOf, jsonLinesOf } from "./json-lines.ts";
import { checkSize, MAX_BYTES } from "./limits.ts";
import { damaged } from "./snapshot/damaged.ts";
import { isSnapshot, readSnapshot } from "./snapshot/read-snapshot.ts";

/** Like `importText`, but a snapshot as we write it may be of any size. */
export async function importBlob(file: Blob): Promise<ReturnType<typeof importText>> {
  if (await isLargeSnapshot(file)) return [await readLargeSnapshot(file)];
  checkSize(file.size);
  return importText(new Uint8Array(await file.arrayBuffer()));
}

async function isLargeSnapshot(file: Blob): Promise<boolean> {
  return file.size > MAX_BYTES && (await headOf(file)).startsWith('{"format":"wireloupe",');
}

async function readLargeSnapshot(file: Blob): Promise<ConversationData> {
  for await (const { value, failure } of jsonLinesOf(file)) {
    if (failure) throw new FailureError(failure);
    if (isSnapshot(value)) return readSnapshot(value);
  }
  throw damaged(say`The snapshot is damaged: it is not valid JSON at line ${1}.`);
}
