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

export default function conversationsFeature({ conversations, profile }: Host) {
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
        ? await searchConversations(conversations, query, limit + 1)
        : (await conversations.headers(limit + 1)).map(({ id, title, updatedAt, pinned }) => ({
            id,
            title,
            updatedAt,
            pinned,
          }));
      return { items: found.slice(0, limit), more: found.length > limit };
    },

    async open(id) {
      const ticket = ++opening;
      const conversation =
        (id === undefined ? undefined : await conversations.find(id)) ??
        conversations.create(await carrying.then(newSettings));
      // An imported capture may name no model that this page can reach.
      const model = conversation.header.settings.model ? undefined : (await newSettings()).model;
      if (model) conversation.changeSettings({ model });
      if (ticket === opening) conversations.show(conversation);
      return conversation.view();
    },

    async earlier(id, beforeMessageId) {
      const conversation = await conversations.get(id);
      return conversation.tree.pageEndingAt(conversation.message(beforeMessageId).parentId);
    },

    async update(id, change) {
      const conversation = await conversations.get(id);
      const { leafId, draft } = conversation.header;
      // An unsent draft alone puts a conversation on the list, or takes it off.
      const relisted = leafId === undefined && "draft" in change && !draft !== !change.draft;
      conversation.update(relisted ? { ...change, updatedAt: Date.now() } : change);
    },

    async changeSettings(id, change) {
      const conversation = await conversations.get(id);
      const { settings: before, origin } = conversation.header;
      conversation.changeSettings(change);
      // Of the changes to an imported conversation, only the model becomes a default for new ones.
      const carried = carrying.then(() => carry(origin ? { model: change.model } : change, before));
      carrying = Promise.allSettled([carried]);
      await carried;
    },

    async duplicate(id, { title, upToMessageId }) {
      const conversation = await conversations.get(id);
      const data =
        upToMessageId === undefined ? await conversation.data() : await forkData(conversation, upToMessageId);
      const { pinned: _pinned, ...header } = data.conversation;
      const now = Date.now();
      const copy = await conversations.add({
        ...data,
        conversation: { ...header, id: newId(), title, createdAt: now, updatedAt: now },
      });
      return copy.id;
    },

    async remove(id) {
      const conversation = await conversations.find(id);
      if (conversation) {
        removed.set(id, await conversation.data());
        setTimeout(() => removed.delete(id), UNDO_MS);
      }
      await conversations.remove(id);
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
      await conversations.add(data);
    },

    async switchBranch(id, messageId) {
      const conversation = await conversations.get(id);
      conversation.requireIdle();
      conversation.update({ leafId: conversation.tree.latestLeafUnder(conversation.message(messageId).id) });
    },

    async editMessage(id, messageId, content) {
      return editMessage(await conversations.get(id), messageId, content);
    },

    async addCheckpoint(id, messageId, name) {
      const conversation = await conversations.get(id);
      conversation.update({
        checkpoints: [...conversation.header.checkpoints, createCheckpoint(conversation, messageId, name)],
      });
    },

    async removeCheckpoint(id, checkpointId) {
      const conversation = await conversations.get(id);
      conversation.update({
        checkpoints: conversation.header.checkpoints.filter((point) => point.id !== checkpointId),
      });
    },

    async restoreCheckpoint(id, checkpointId) {
      const conversation = await conversations.get(id);
      const checkpoint = conversation.header.checkpoints.find((point) => point.id === checkpointId);
      if (checkpoint) restoreCheckpoint(conversation, checkpoint);
    },
  };

  return { api, newSettings };
}
