import { FailureError } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import type { Part } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import { changesOnlyApi, defaultSettings, type Settings } from "../../agent/settings.ts";
import type { Conversation } from "../../formats/conversation.ts";
import type { Host } from "../host.ts";
import { fetched } from "../part-missing.ts";
import { type Carried, carriedBy } from "./carried-settings.ts";
import { FailureMarks } from "./failure-marks.ts";
import { isCapture } from "./is-capture.ts";
import type { ConversationSearch } from "./search.ts";
import { summaryOf } from "./shelf.ts";
import type { ConversationSummary } from "./view.ts";

const loadBranching = () => fetched(import("./branching.ts"));

export default function conversationsFeature({ conversations, profile }: Host) {
  const defaults = profile.collection<Carried[keyof Carried]>("defaults");
  const marks = new FailureMarks(conversations);
  let search: ConversationSearch | undefined;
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

  async function find(query: string, limit: number): Promise<ConversationSummary[]> {
    if (query.trim() === "") {
      search?.forget();
      return (await conversations.headers(limit)).map(summaryOf);
    }
    const { ConversationSearch } = await fetched(import("./search.ts"));
    return (search ??= new ConversationSearch(conversations)).find(query, limit);
  }

  /** Opens the path last taken through a message, and gives the stretch around that. */
  async function switchBranch(id: string, messageId: string) {
    const conversation = await conversations.get(id);
    conversation.requireIdle();
    conversation.update({ leafId: conversation.leafUnder(messageId) });
    return conversation.tree.pageAround(messageId, conversation.header.leafId);
  }

  /** Whatever changes a branch is refused with the code `run-under-way` during a run. */
  const api = {
    /** Pinned first, then the latest. With a query: those whose title or messages hold it. */
    async list({ limit, query = "" }: { limit: number; query?: string }) {
      const found = await find(query, limit + 1);
      return { items: found.slice(0, limit), more: found.length > limit };
    },

    /** The ids of those whose open branch has a failed turn. Apart from `list`, which need not wait for it. */
    async withFailures(listed: Pick<ConversationSummary, "id" | "leafId">[]) {
      const failed: string[] = [];
      for (const { id, leafId } of listed) if (await marks.hasFailed(id, leafId)) failed.push(id);
      return failed;
    },

    /**
     * Makes this the conversation that the `conversation` topic reports on, starting with a `view`
     * event. Without an id, or with one that is gone, a new one is opened; it is listed once used.
     */
    async open(id?: string) {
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

    /** The stretch of the open branch that ends just before a message. */
    async earlier(id: string, beforeMessageId: string) {
      const conversation = await conversations.get(id);
      return conversation.tree.pageEndingAt(conversation.message(beforeMessageId).parentId);
    },

    /** The stretch of the open branch that starts just after a message. */
    async later(id: string, afterMessageId: string) {
      const conversation = await conversations.get(id);
      return conversation.tree.pageAfter(afterMessageId, conversation.header.leafId);
    },

    /** The stretch around a message. If that is not on the open branch, the path last taken through it opens. */
    async around(id: string, messageId: string) {
      const conversation = await conversations.get(id);
      return (
        conversation.tree.pageAround(messageId, conversation.header.leafId) ?? switchBranch(id, messageId)
      );
    },

    async update(id: string, change: Partial<Pick<Conversation, "title" | "pinned" | "draft" | "kept">>) {
      const conversation = await conversations.get(id);
      const { leafId, draft } = conversation.header;
      // An unsent draft alone puts a conversation on the list, or takes it off.
      const relisted = leafId === undefined && "draft" in change && !draft !== !change.draft;
      conversation.update(relisted ? { ...change, updatedAt: Date.now() } : change);
    },

    /** Replaces the given keys, from the next request on. `undefined` unsets an optional one. */
    async changeSettings(id: string, change: Partial<Settings>) {
      const conversation = await conversations.get(id);
      const { settings: before, origin } = conversation.header;
      // An endpoint comes with an API, but choosing another for the same model is the user's wish.
      const converts = isCapture(origin) && changesOnlyApi(before.model, change.model);
      conversation.changeSettings(converts ? { ...change, convertsApi: true } : change);
      // Of the changes to an imported conversation, only the model becomes a default for new ones.
      const carried = carrying.then(() => carry(origin ? { model: change.model } : change, before));
      carrying = Promise.allSettled([carried]);
      await carried;
    },

    /** A copy under a new title; with `upToMessageId`, a fork that ends there. Gives the new id. */
    async duplicate(id: string, { title, upToMessageId }: { title: string; upToMessageId?: string }) {
      const [conversation, { forkData }] = await Promise.all([conversations.get(id), loadBranching()]);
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

    /** Moves it to the bin. */
    remove: (id: string) => conversations.moveToBin(id),

    /** What is in the bin, the last deleted first. */
    async binned(limit = Infinity) {
      return (await conversations.headers(limit, "bin")).map(({ id, title, deletedAt }) => ({
        id,
        title,
        deletedAt,
      }));
    },

    async restore(id: string) {
      if (await conversations.bringBack(id)) return;
      throw new FailureError({
        code: "conversation-erased",
        message: say`The conversation has been deleted for good.`,
        remedy: say`Import its snapshot or a backup, if you have one.`,
      });
    },

    /** Deletes for good those that are still in the bin: another tab may have restored some. Gives their ids. */
    async erase(ids: string[]) {
      const wanted = new Set(ids);
      const erased = (await conversations.headers(Infinity, "bin"))
        .map(({ id }) => id)
        .filter((id) => wanted.has(id));
      const { experimentStore } = await fetched(import("../experiments/experiment-store.ts"));
      for (const id of erased)
        await Promise.all([conversations.remove(id), experimentStore(profile).remove(id)]);
      return erased;
    },

    /** Waits for the end of its run, in whichever tab. False if it has been deleted. */
    async whenIdle(id: string) {
      await (await conversations.find(id))?.whenIdle();
      return (await conversations.find(id)) !== undefined;
    },

    switchBranch,

    branchMap: async (id: string) =>
      (await fetched(import("./branch-map.ts"))).branchMap(await conversations.get(id)),

    /** Branches with a changed copy of a message, and starts no run. Gives the copy's id. */
    async editMessage(id: string, messageId: string, content: Part[]) {
      const { editMessage } = await loadBranching();
      return editMessage(await conversations.get(id), messageId, content);
    },

    async addCheckpoint(id: string, messageId: string, name: string) {
      const [conversation, { createCheckpoint }] = await Promise.all([
        conversations.get(id),
        loadBranching(),
      ]);
      conversation.update({
        checkpoints: [...conversation.header.checkpoints, createCheckpoint(conversation, messageId, name)],
      });
    },

    async removeCheckpoint(id: string, checkpointId: string) {
      const conversation = await conversations.get(id);
      conversation.update({
        checkpoints: conversation.header.checkpoints.filter((point) => point.id !== checkpointId),
      });
    },

    /** Returns to the point, with its settings and workspace. Later messages stay as a branch. */
    async restoreCheckpoint(id: string, checkpointId: string) {
      const [conversation, { restoreCheckpoint }] = await Promise.all([
        conversations.get(id),
        loadBranching(),
      ]);
      const checkpoint = conversation.header.checkpoints.find((point) => point.id === checkpointId);
      if (checkpoint) restoreCheckpoint(conversation, checkpoint);
    },
  };

  return { api, newSettings };
}
