import { isJsonObject } from "../../agent/json.ts";
import { readBackup, type SavedItem, unreadableLine } from "../../formats/backup.ts";
import type { ConversationData } from "../../formats/conversation.ts";
import { isPreset } from "../../formats/schemas/settings.ts";
import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { takeLock } from "../locks.ts";
import { PORTABLE_COLLECTIONS, type Profile } from "../profile/profile.ts";

export interface Restored {
  /** Conversations that this browser already had, just as they are in the backup. */
  alreadyHere: number;
  /** Those of the added conversations that this browser had in another state, which it keeps too. */
  otherVersions: number;
  /** Presets and suites that were added. */
  items: number;
  problems: string[];
}

/** Only these collections can be written by a file. A suite is checked again whenever it is read. */
const ACCEPTS = { presets: isPreset, suites: isJsonObject };

/** Adds what is missing and overwrites nothing. Tabs take turns, so restoring twice is the same as restoring once. */
export async function restore(host: Host, file: Blob): Promise<{ ids: string[]; restored: Restored }> {
  const lock = await takeLock("wireloupe-restore");
  return addMissing(host, file).finally(() => lock?.release());
}

async function addMissing({ conversations, profile }: Host, file: Blob) {
  // An earlier restore may have had to replace a conversation's id, but it kept the time of its creation.
  const idsByTime = new Map<number, string[]>();
  for (const { id, createdAt } of await conversations.headers())
    idsByTime.set(createdAt, [...(idsByTime.get(createdAt) ?? []), id]);
  const ids: string[] = [];
  const restored: Restored = { alreadyHere: 0, otherVersions: 0, items: 0, problems: [] };

  async function addConversation(data: ConversationData): Promise<void> {
    let isOtherVersion = false;
    for (const id of idsByTime.get(data.conversation.createdAt) ?? []) {
      const here = await conversations.find(id);
      if (here && hasSameContent(data, here)) {
        restored.alreadyHere++;
        return;
      }
      isOtherVersion ||= id === data.conversation.id;
    }
    ids.push((await conversations.add(data)).id);
    if (isOtherVersion) restored.otherVersions++;
  }

  for await (const entry of readBackup(file)) {
    if (entry.kind === "problem") restored.problems.push(entry.sentence);
    else if (entry.kind === "conversation") await addConversation(entry.data);
    else {
      const collection = PORTABLE_COLLECTIONS.find((name) => name === entry.item.collection);
      if (!collection || !ACCEPTS[collection](entry.item.value))
        restored.problems.push(unreadableLine(entry.line));
      else if (await addItem(profile, entry.item)) restored.items++;
    }
  }
  return { ids, restored };
}

function hasSameContent({ conversation, messages }: ConversationData, here: LoadedConversation): boolean {
  const { header, tree } = here;
  const { id, updatedAt, origin, lastRun, deletedAt, takenIds, servers } = header;
  // Opening a conversation that names no model gives it this browser's.
  const settings = { ...conversation.settings, model: conversation.settings.model ?? header.settings.model };
  return (
    isSame(
      { ...conversation, id, updatedAt, origin, lastRun, deletedAt, takenIds, servers, settings },
      header,
    ) &&
    messages.length === tree.size &&
    messages.every((message) => isSame(message, tree.get(message.id)))
  );
}

/** A key that the export masked stands for whatever is in its place here. */
function isSame(saved: unknown, here: unknown): boolean {
  if (saved === here) return true;
  if (typeof saved === "string" && typeof here === "string")
    return (
      saved.length === here.length &&
      [...saved.matchAll(/[^•]+/g)].every(({ 0: text, index }) => here.startsWith(text, index))
    );
  if (Array.isArray(saved) && Array.isArray(here))
    return saved.length === here.length && saved.every((item, at) => isSame(item, here[at]));
  return (
    isJsonObject(saved) &&
    isJsonObject(here) &&
    Object.keys({ ...saved, ...here }).every((key) => isSame(saved[key], here[key]))
  );
}

/** Gives false if it is there already. A different item of the same key keeps its place. */
async function addItem(profile: Profile, { collection, key, value }: SavedItem): Promise<boolean> {
  const stored = profile.collection(collection);
  for (let copy = 1; ; copy++) {
    const free = copy === 1 ? key : `${key} (${copy})`;
    const existing = await stored.get(free);
    if (existing === undefined) return stored.put(free, value).then(() => true);
    if (isSame(value, existing)) return false;
  }
}
