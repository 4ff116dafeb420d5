import { FailureError } from "../../agent/failure.ts";
import { isJsonObject } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { isBackup, readBackup, type SavedItem, unreadableLine } from "../../formats/backup.ts";
import type { ConversationData } from "../../formats/conversation.ts";
import { importText } from "../../formats/import-text.ts";
import { checkSize } from "../../formats/limits.ts";
import { isPreset } from "../../formats/schemas/settings.ts";
import type { Host } from "../host.ts";
import { PORTABLE_COLLECTIONS, type Profile } from "../profile/profile.ts";

export interface ImportReport {
  /** The conversations that were added. The first is the one to open. */
  ids: string[];
  /** Some of the first could not be read. Its `origin` says what. */
  hasOmissions?: boolean;
  /** Present for a backup. */
  restored?: {
    /** Conversations that this browser already had, just as they are in the backup. */
    alreadyHere: number;
    /** Presets and suites that were added. */
    items: number;
    problems: string[];
  };
}

/** Only these collections can be written by a file. A suite is checked again whenever it is read. */
const ACCEPTS = { presets: isPreset, suites: isJsonObject };

export async function importFile(host: Host, file: Blob): Promise<ImportReport> {
  if (await isBackup(file)) return restore(host, file);
  checkSize(file.size);
  return addAll(host, importText(new Uint8Array(await file.arrayBuffer())));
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

export async function addAll({ conversations }: Host, imported: ConversationData[]): Promise<ImportReport> {
  const ids: string[] = [];
  for (const data of imported) ids.push((await conversations.add(data)).id);
  return { ids, hasOmissions: Boolean(imported[0]?.conversation.origin?.omissions.length) };
}

/** Adds what is missing and overwrites nothing, so restoring twice is the same as restoring once. */
async function restore({ conversations, profile }: Host, file: Blob): Promise<ImportReport> {
  const present = new Set((await conversations.headers()).map(stateOf));
  const ids: string[] = [];
  const restored = { alreadyHere: 0, items: 0, problems: [] as string[] };
  for await (const entry of readBackup(file)) {
    if (entry.kind === "problem") restored.problems.push(entry.sentence);
    else if (entry.kind === "item") {
      const collection = PORTABLE_COLLECTIONS.find((name) => name === entry.item.collection);
      if (!collection || !ACCEPTS[collection](entry.item.value))
        restored.problems.push(unreadableLine(entry.line));
      else if (await addItem(profile, entry.item)) restored.items++;
    } else if (present.has(stateOf(entry.data.conversation))) restored.alreadyHere++;
    else ids.push((await conversations.add(entry.data)).id);
  }
  return { ids, restored };
}

/** Identifies a conversation without its id, which an earlier restore may have had to replace. */
function stateOf({ createdAt, updatedAt, leafId }: ConversationData["conversation"]): string {
  return `${createdAt} ${updatedAt} ${leafId}`;
}

/** Gives false if it is there already. A different item of the same key keeps its place. */
async function addItem(profile: Profile, { collection, key, value }: SavedItem): Promise<boolean> {
  const stored = profile.collection(collection);
  for (let copy = 1; ; copy++) {
    const free = copy === 1 ? key : `${key} (${copy})`;
    const existing = await stored.get(free);
    if (existing === undefined) return stored.put(free, value).then(() => true);
    if (JSON.stringify(existing) === JSON.stringify(value)) return false;
  }
}
