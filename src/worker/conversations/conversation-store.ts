import { FailureError } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import { withoutUndefined } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import type { Settings } from "../../agent/settings.ts";
import type { Conversation, ConversationData } from "../../formats/conversation.ts";
import type { Database } from "../../storage/database.ts";
import {
  listHeaders,
  loadConversation,
  loadHeader,
  type StoredConversation,
  type Shelf,
} from "../../storage/load-conversation.ts";
import { deleteConversation, recordsOf } from "../../storage/save-changes.ts";
import type { Publish } from "../topics.ts";
import { followRun } from "./follow-run.ts";
import { type Change, LoadedConversation, type ConversationListener } from "./loaded-conversation.ts";
import { isBinned, onShelf } from "./shelf.ts";

type TabMessage = { id: string } & (Change | { type: "deleted" | "created" | "stop" | "who-runs" });

/**
 * The conversations in memory, kept in step with the database and with other tabs. A conversation lives
 * while it is open, unsaved or held by a caller; until then, its id always gives the same object.
 */
export class ConversationStore {
  readonly database: Database;
  /** How to stop each run that this tab owns. */
  readonly runs = new Map<string, AbortController>();
  readonly #publish: Publish;
  readonly #loaded = new Map<string, WeakRef<LoadedConversation>>();
  readonly #loading = new Map<string, Promise<LoadedConversation | undefined>>();
  readonly #unsaved = new Set<LoadedConversation>();
  readonly #listWatchers = new Set<(id: string) => void>();
  readonly #tabs = new BroadcastChannel("wireloupe");
  #open: LoadedConversation | undefined;
  #revision = 0;

  readonly #listener: ConversationListener = {
    onChange: (conversation, change) => {
      this.#tell({ id: conversation.id, ...change });
      if (changesList(change, conversation)) this.#listChanged(conversation.id);
    },
    onEvent: (conversation, event) => {
      if (conversation !== this.#open) return;
      if (isBinned(conversation.header)) this.#close(conversation.id);
      else this.#publish("conversation", event());
    },
    onUnsaved: (conversation, unsaved) => {
      if (unsaved) this.#unsaved.add(conversation);
      else this.#unsaved.delete(conversation);
    },
  };

  constructor(database: Database, publish: Publish) {
    this.database = database;
    this.#publish = publish;
    this.#tabs.addEventListener("message", ({ data }: MessageEvent<TabMessage>) => void this.#hear(data));
  }

  async get(id: string): Promise<LoadedConversation> {
    const conversation = await this.find(id);
    if (conversation) return conversation;
    throw new FailureError({
      code: "conversation-not-found",
      message: say`That conversation has been deleted.`,
      remedy: say`Restore it from the bin, or import its snapshot.`,
    });
  }

  /** One that is in the bin counts as gone. */
  async find(id: string): Promise<LoadedConversation | undefined> {
    const conversation = await this.#findAnywhere(id);
    return conversation && !isBinned(conversation.header) ? conversation : undefined;
  }

  /** Like `find`, but takes it out of the bin if it is there. */
  async bringBack(id: string): Promise<LoadedConversation | undefined> {
    const conversation = await this.#findAnywhere(id);
    if (conversation && isBinned(conversation.header)) conversation.update({ deletedAt: undefined });
    return conversation;
  }

  /** A run is stopped, and what had arrived of its reply is kept. */
  async moveToBin(id: string): Promise<void> {
    const conversation = await this.find(id);
    this.stop(id);
    conversation?.update({ deletedAt: Date.now() });
    await conversation?.queue.settled();
  }

  async #findAnywhere(id: string): Promise<LoadedConversation | undefined> {
    const known = this.peek(id) ?? this.#loading.get(id);
    if (known) return known;
    const loading = this.#load(id).finally(() => this.#loading.delete(id));
    this.#loading.set(id, loading);
    return loading;
  }

  /** An empty conversation, which is saved with its first change. */
  create(settings: Settings): LoadedConversation {
    const now = Date.now();
    const conversation = {
      id: newId(),
      title: "",
      createdAt: now,
      updatedAt: now,
      settings,
      checkpoints: [],
    };
    return this.#hold({ conversation, messages: [], setups: [], damaged: 0 });
  }

  /** Stores a whole conversation. It keeps its id unless that is taken, so nothing is overwritten. */
  async add(data: ConversationData): Promise<LoadedConversation> {
    const { id } = data.conversation;
    const taken = this.#loaded.has(id) || (await this.database.read((db) => db.getKey("conversations", id)));
    const conversation = this.#hold({
      ...data,
      conversation: withoutUndefined({
        ...data.conversation,
        id: taken ? newId() : id,
        deletedAt: undefined,
      }),
      damaged: 0,
    });
    for (const record of recordsOf({ ...data, messages: [], setups: [] })) conversation.queue.add(record);
    conversation.queue.add({ store: "header", key: "title" });
    await conversation.queue.settled();
    this.#tell({ id: conversation.id, type: "created" });
    this.#listChanged(conversation.id);
    return conversation;
  }

  /** Deletes it for good. */
  async remove(id: string): Promise<void> {
    this.#forget(id);
    await this.database.writeUntilSaved(`deletion ${id}`, (db) => deleteConversation(db, id));
    this.#tell({ id, type: "deleted" });
    this.#listChanged(id);
    this.database.retry();
  }

  /** The listed conversations, saved or not: pinned first, then the latest. */
  async headers(limit = Infinity, shelf: Shelf = "list"): Promise<Conversation[]> {
    const stored = (await this.database.read((db) => listHeaders(db, limit, shelf))) ?? [];
    const inMemory = [...this.#unsaved, ...(this.#open ? [this.#open] : [])].map(
      (conversation) => conversation.header,
    );
    const byId = new Map([...stored, ...inMemory].map((header) => [header.id, header]));
    return onShelf([...byId.values()], shelf).slice(0, limit);
  }

  /** One conversation's, wherever it is shelved, without loading its messages. */
  async header(id: string): Promise<Conversation | undefined> {
    return this.peek(id)?.header ?? this.database.read((db) => loadHeader(db, id));
  }

  /** Tells whose entry in the list may have changed, in any tab. */
  onListChange(watcher: (id: string) => void): void {
    this.#listWatchers.add(watcher);
  }

  /** Without loading it. */
  peek(id: string): LoadedConversation | undefined {
    return this.#loaded.get(id)?.deref();
  }

  show(conversation: LoadedConversation): void {
    this.#open = conversation;
    this.#publish("conversation", {
      conversationId: conversation.id,
      type: "view",
      view: conversation.view(),
    });
  }

  stop(id: string): void {
    const run = this.runs.get(id);
    if (run) run.abort();
    else this.#tell({ id, type: "stop" });
  }

  async #load(id: string): Promise<LoadedConversation | undefined> {
    const stored = await this.database.read((db) => loadConversation(db, id));
    if (!stored) return undefined;
    const conversation = this.#hold(stored);
    if (stored.journal) {
      this.#tell({ id, type: "who-runs" });
      await followRun(conversation, this.database);
    }
    return conversation;
  }

  #hold(stored: StoredConversation): LoadedConversation {
    const conversation = new LoadedConversation(stored, this.database, this.#listener);
    this.#loaded.set(conversation.id, new WeakRef(conversation));
    return conversation;
  }

  #forget(id: string): void {
    this.runs.get(id)?.abort();
    this.peek(id)?.queue.close();
    this.#loaded.delete(id);
    this.#close(id);
  }

  #close(id: string): void {
    if (this.#open?.id !== id) return;
    this.#open = undefined;
    this.#publish("conversation", { conversationId: id, type: "deleted" });
  }

  async #hear(message: TabMessage): Promise<void> {
    const { id } = message;
    const conversation = this.peek(id) ?? (await this.#loading.get(id));
    switch (message.type) {
      case "stop":
        return this.runs.get(id)?.abort();
      case "who-runs":
        if (conversation && this.runs.has(id)) this.#tell({ id, type: "run", run: conversation.run });
        return;
      case "deleted":
        this.#forget(id);
        return this.#listChanged(id);
      case "created":
        return this.#listChanged(id);
      case "run":
        if (this.runs.has(id)) return;
        // A tab that still runs release 0.1 tells of no lanes.
        conversation?.apply({
          ...message,
          run: message.run && { lanes: message.run.lanes ?? [], elsewhere: true },
        });
        if (conversation && message.run) await followRun(conversation, this.database);
        return;
      default:
        conversation?.apply(message);
        if (changesList(message, conversation)) this.#listChanged(id);
    }
  }

  #tell(message: TabMessage): void {
    this.#tabs.postMessage(message);
  }

  #listChanged(id: string): void {
    for (const watcher of this.#listWatchers) watcher(id);
    this.#publish("list-revision", ++this.#revision);
  }
}

/** Any change may put a conversation without messages on the list, or take it off. */
function changesList(change: Change, conversation: LoadedConversation | undefined): boolean {
  if (change.type !== "header" && change.type !== "settings") return false;
  const listedKeys = ["title", "pinned", "updatedAt", "leafId", "deletedAt"];
  return conversation?.header.leafId === undefined || listedKeys.some((key) => key in change.change);
}
