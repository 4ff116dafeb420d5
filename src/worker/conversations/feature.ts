import { FailureError } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import { say } from "../../agent/say.ts";
import { defaultSettings, type Settings } from "../../agent/settings.ts";
import type { ConversationData } from "../../formats/conversation.ts";
import type { Host } from "../host.ts";
import type { ConversationsApi } from "./api.ts";
import { createCheckpoint, editMessage, forkData, restoreCheckpoint } from "./branching.ts";
import { type Carried, carriedBy } from "./carried-settings.ts";
import { searchConversations } from "./search.ts";

const UNDO_MS = 60_000;

export default function conversationsFeature({ sessions, profile }: Host) {
  const defaults = profile.collection<Carried[keyof Carried]>("defaults");
  const removed = new Map<string, ConversationData>();
  let opening = 0;
  /** Each change of the defaults builds on the one before it. */
  let carrying: Promise<unknown> = Promise.resolve();

  async function newSettings(): Promise<Settings> {
    return { ...defaultSettings(), ...Object.fromEntries(await defaults.entries()) };
  }

  async function carry(change: Partial<Settings>, before: Settings): Promise<void> {
    const carried = carriedBy(change, before, await newSettings());
    await Promise.all(Object.entries(carried).map(([key, value]) => defaults.put(key, value)));
  }

  const api: ConversationsApi = {
    async list({ limit, query }) {
      const found = query?.trim()
        ? await searchConversations(sessions, query, limit + 1)
        : (await sessions.headers(limit + 1)).map(({ id, title, updatedAt, pinned }) => ({
            id,
            title,
            updatedAt,
            pinned,
          }));
      return { items: found.slice(0, limit), more: found.length > limit };
    },

    async open(id) {
      const ticket = ++opening;
      const session =
        (id === undefined ? undefined : await sessions.find(id)) ??
        sessions.create(await carrying.then(newSettings));
      // An imported capture may name no model that this page can reach.
      const model = session.conversation.settings.model ? undefined : (await newSettings()).model;
      if (model) session.changeSettings({ model });
      if (ticket === opening) sessions.show(session);
      return session.view();
    },

    async earlier(id, beforeMessageId) {
      const session = await sessions.get(id);
      return session.tree.pageEndingAt(session.message(beforeMessageId).parentId);
    },

    async update(id, change) {
      const session = await sessions.get(id);
      const { leafId, draft } = session.conversation;
      // An unsent draft alone puts a conversation on the list, or takes it off.
      const relisted = leafId === undefined && "draft" in change && !draft !== !change.draft;
      session.update(relisted ? { ...change, updatedAt: Date.now() } : change);
    },

    async changeSettings(id, change) {
      const session = await sessions.get(id);
      const { settings: before, origin } = session.conversation;
      session.changeSettings(change);
      // Studying another agent's capture says nothing of how the user's own chats should begin.
      const carried = carrying.then(() => carry(origin ? { model: change.model } : change, before));
      carrying = Promise.allSettled([carried]);
      await carried;
    },

    async duplicate(id, { title, upToMessageId }) {
      const session = await sessions.get(id);
      const data =
        upToMessageId === undefined ? await session.data() : await forkData(session, upToMessageId);
      const { pinned: _pinned, ...header } = data.conversation;
      const now = Date.now();
      const copy = await sessions.add({
        ...data,
        conversation: { ...header, id: newId(), title, createdAt: now, updatedAt: now },
      });
      return copy.id;
    },

    async remove(id) {
      const session = await sessions.find(id);
      if (session) {
        removed.set(id, await session.data());
        setTimeout(() => removed.delete(id), UNDO_MS);
      }
      await sessions.remove(id);
    },

    async undoRemove(id) {
      const data = removed.get(id);
      if (!data) {
        throw new FailureError({
          code: "undo-expired",
          message: say`The conversation was deleted too long ago to bring back.`,
          remedy: say`Import its snapshot or a backup, if you have one.`,
        });
      }
      removed.delete(id);
      await sessions.add(data);
    },

    async switchBranch(id, messageId) {
      const session = await sessions.get(id);
      session.requireIdle();
      session.update({ leafId: session.tree.latestLeafUnder(session.message(messageId).id) });
    },

    async editMessage(id, messageId, content) {
      return editMessage(await sessions.get(id), messageId, content);
    },

    async addCheckpoint(id, messageId, name) {
      const session = await sessions.get(id);
      session.update({
        checkpoints: [...session.conversation.checkpoints, createCheckpoint(session, messageId, name)],
      });
    },

    async removeCheckpoint(id, checkpointId) {
      const session = await sessions.get(id);
      session.update({
        checkpoints: session.conversation.checkpoints.filter((point) => point.id !== checkpointId),
      });
    },

    async restoreCheckpoint(id, checkpointId) {
      const session = await sessions.get(id);
      const checkpoint = session.conversation.checkpoints.find((point) => point.id === checkpointId);
      if (checkpoint) restoreCheckpoint(session, checkpoint);
    },
  };

  return { api, newSettings };
}
