import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import { isBackup } from "../../formats/backup.ts";
import type { ConversationData } from "../../formats/conversation.ts";
import { importBlob } from "../../formats/import-file.ts";
import type { Host } from "../host.ts";
import { withSwitchesKept } from "../tools/imported-switches.ts";
import { restore, type Restored } from "./restore.ts";
import { withSwitchesMoved } from "./servers/named-servers.ts";

export interface ImportReport {
  /** The conversations that were added. The first is the one to open. */
  ids: string[];
  /** Some of the first could not be read. Its `origin` says what. */
  hasOmissions?: boolean;
  /** Present for a backup. */
  restored?: Restored;
}

export async function importFile(host: Host, file: Blob): Promise<ImportReport> {
  return (await isBackup(file)) ? restore(host, file) : addAll(host, await importBlob(file));
}

/** The file of `wireloupe open`, when that is what serves this page. */
export async function servedFile(): Promise<Blob> {
  const response = await fetch("/file").catch(() => undefined);
  if (response?.ok && response.headers.get("content-type") === "application/octet-stream")
    return response.blob();
  throw new FailureError({
    code: "file-not-served",
    message: say`Nothing serves this file any more.`,
    remedy: say`Run wireloupe open again, or import the file here.`,
  });
}

export async function addAll(host: Host, imported: ConversationData[]): Promise<ImportReport> {
  const ids: string[] = [];
  for (const data of imported)
    ids.push(
      (await host.conversations.add(await withSwitchesKept(host, await withSwitchesMoved(host, data)))).id,
    );
  return { ids, hasOmissions: Boolean(imported[0]?.conversation.origin?.omissions.length) };
}
