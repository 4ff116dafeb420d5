import { type Failure, FailureError } from "../../agent/failure.ts";
import { withoutUndefined } from "../../agent/json.ts";
import type { Message } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import type { Settings, Setup } from "../../agent/settings.ts";
import type { Conversation, ConversationData } from "../../formats/conversation.ts";
import type { Database } from "../../storage/database.ts";
import type { StoredConversation } from "../../storage/load-conversation.ts";
import { recordsOf } from "../../storage/save-changes.ts";
import { WireStore } from "../../storage/wire-store.ts";
import { WriteQueue } from "../../storage/write-queue.ts";
import { isCapture } from "./is-capture.ts";
import { MessageTree } from "./message-tree.ts";
import { applyRunChange, laneAt, type LaneState, type RunChange, type RunState } from "./run-state.ts";
import type { ConversationEvent, ConversationView, Forks } from "./view.ts";
import { filesOf, type ToolScope, withoutMarks, type Workspace } from "./workspace.ts";

export const RUN_UNDER_WAY: Failure = {
  code: "run-under-way",
  message: say`A run is under way in this conversation.`,
  remedy: say`Wait for it to end, or stop it.`,
};

type HeaderFields = Omit<Conversation, "id" | "settings">;

/** Every way that a conversation changes. Other tabs apply the same changes to their copy. */
export type Change =
  | { type: "header"; change: Partial<HeaderFields> }
  | { type: "settings"; change: Partial<Settings> }
  /** `extends`: it continues the open branch. */
  | { type: "message"; message: Message; extends: boolean }
  | { type: "setup"; setup: Setup }
  | RunChange;

export interface ConversationListener {
  /** A change that was made in this tab. */
  onChange(conversation: LoadedConversation, change: Change): void;
  /** Lazy, since only the open conversation's events are wanted. */
  onEvent(conversation: LoadedConversation, event: () => ConversationEvent): void;
  onUnsaved(conversation: LoadedConversation, unsaved: boolean): void;
}

/** A conversation in memory. Each change is shown, saved and passed to the other tabs. */
export class LoadedConversation {
  readonly id: string;
  readonly tree: MessageTree;
  readonly setups: Map<string, Setup>;
  readonly queue: WriteQueue;
  readonly wire: WireStore;
  readonly workspace: Workspace;
  #header: Conversation;
  #run: RunState | undefined;
  readonly #awaitingIdle: (() => void)[] = [];
  /** How many of its stored messages could not be read. */
  readonly damaged: number;
  readonly #listener: ConversationListener;
  readonly #toolScopeWatchers = new Set<() => void>();

  constructor(stored: StoredConversation, database: Database, listener: ConversationListener) {
    this.id = stored.conversation.id;
    this.tree = new MessageTree(stored.messages);
    this.setups = new Map(stored.setups.map((setup) => [setup.id, setup]));
    this.#header = stored.conversation;
    this.damaged = stored.damaged;
    this.#listener = listener;
    this.queue = new WriteQueue(database, {
      conversation: () => this.#header,
      messages: () => this.tree.all(),
      everything: () =>
        recordsOf({
          ...this.#history(),
          wire: { exchanges: [], rpc: [], pieces: this.wire.recordedPieces() },
        }),
      onUnsaved: (unsaved) => listener.onUnsaved(this, unsaved),
    });
    this.wire = new WireStore(database, this.id, this.queue, () => this.tree.all());
    this.workspace = {
      files: () => filesOf(this.branch(), this.#header.pendingFiles),
      write: (path, content) =>
        this.update({ pendingFiles: { ...this.#header.pendingFiles, [path]: content } }),
    };
  }

  get header(): Readonly<Conversation> {
    return this.#header;
  }

  get run(): Readonly<RunState> | undefined {
    return this.#run;
  }

  /** The lane of the run that continues the open branch. */
  get openLane(): Readonly<LaneState> | undefined {
    return laneAt(this.#run, this.#header.leafId);
  }

  /** The open branch, oldest first. */
  branch(): Message[] {
    return this.tree.branchTo(this.#header.leafId);
  }

  /** The open branch if the message is on it, or else the one through it that was taken last. */
  branchThrough(messageId: string): Message[] {
    const open = this.branch();
    if (open.some(({ id }) => id === messageId)) return open;
    return this.tree.branchTo(this.leafUnder(messageId));
  }

  /** The messages by which forks were last passed, one for each fork that has been. */
  takenIds(): Set<string> {
    const taken = new Set(this.#header.takenIds);
    for (const message of this.tree.hasFork ? this.branch() : []) {
      const siblings = this.tree.siblingsOf(message);
      for (const id of siblings ?? []) taken.delete(id);
      if (siblings) taken.add(message.id);
    }
    return taken;
  }

  /** Where the path last taken from a message ends. */
  leafUnder(messageId: string): string {
    return (this.#pathAfter(messageId).at(-1) ?? this.message(messageId)).id;
  }

  /** The last of the results that follow a message on that path, or the message itself. */
  endOfTurn(messageId: string): string {
    const path = [this.message(messageId), ...this.#pathAfter(messageId)];
    return path.find((_, at) => path[at + 1]?.role !== "tool")!.id;
  }

  message(id: string): Message {
    const message = this.tree.get(id);
    if (message) return message;
    throw new FailureError({
      code: "message-not-found",
      message: say`That message is not in this conversation.`,
      remedy: say`Open the conversation again.`,
    });
  }

  toolScope(): ToolScope {
    const { settings, origin } = this.#header;
    return {
      conversationId: this.id,
      settings,
      workspace: withoutMarks(this.workspace),
      isForeign: isCapture(origin),
    };
  }

  /** Tells of each change to the settings or the files, from any tab. Returns the function that stops. */
  onToolScopeChange(watcher: () => void): () => void {
    this.#toolScopeWatchers.add(watcher);
    return () => void this.#toolScopeWatchers.delete(watcher);
  }

  requireIdle(): void {
    if (this.#run) throw new FailureError(RUN_UNDER_WAY);
  }

  whenIdle(): Promise<void> {
    return new Promise((resolve) => (this.#run ? this.#awaitingIdle.push(resolve) : resolve()));
  }

  view(): ConversationView {
    const page = this.tree.pageEndingAt(this.#header.leafId);
    return { ...page, ...this.#forks(), conversation: this.#header, run: this.#run, damaged: this.damaged };
  }

  async data(): Promise<ConversationData> {
    const rest = { conversation: this.#header, ...this.#history() };
    return { ...rest, wire: await this.wire.whole() };
  }

  /** `undefined` unsets a key. */
  update(fields: Partial<HeaderFields>): void {
    const leaves = "leafId" in fields && fields.leafId !== this.#header.leafId && this.tree.hasFork;
    const change = leaves ? { ...fields, takenIds: [...this.takenIds()] } : fields;
    for (const key of Object.keys(change) as (keyof HeaderFields)[]) this.queue.add({ store: "header", key });
    this.#make({ type: "header", change });
  }

  changeSettings(change: Partial<Settings>): void {
    for (const key of Object.keys(change) as (keyof Settings)[]) this.queue.add({ store: "settings", key });
    this.#make({ type: "settings", change });
  }

  /** Adds a message under its `parentId`. By default the open branch grows if that is its end. */
  add(message: Message, grows = message.parentId === this.#header.leafId): void {
    this.queue.add({ store: "messages", position: this.tree.size + this.damaged, value: message });
    if (grows) this.queue.add({ store: "header", key: "leafId" });
    this.#make({ type: "message", message, extends: grows });
    this.update({ updatedAt: Date.now() });
  }

  addSetup(setup: Setup): void {
    if (this.setups.has(setup.id)) return;
    this.queue.add({ store: "setups", value: setup });
    this.#make({ type: "setup", setup });
  }

  changeRun(change: RunChange): void {
    this.#make(change);
  }

  /** Applies a change to this copy and shows it, without saving it or passing it on. */
  apply(change: Change): void {
    const conversationId = this.id;
    const show = (event: () => ConversationEvent) => this.#listener.onEvent(this, event);
    const showView = () => show(() => ({ conversationId, type: "view", view: this.view() }));
    const showHeader = () => show(() => ({ conversationId, type: "header", conversation: this.#header }));
    const { leafId, settings } = this.#header;

    if (change.type === "settings" || (change.type === "header" && "pendingFiles" in change.change))
      for (const watcher of this.#toolScopeWatchers) queueMicrotask(watcher);

    switch (change.type) {
      case "header":
        this.#header = withoutUndefined({ ...this.#header, ...change.change });
        return this.#header.leafId === leafId ? showHeader() : showView();
      case "settings":
        this.#header = { ...this.#header, settings: withoutUndefined({ ...settings, ...change.change }) };
        return showHeader();
      case "setup":
        return void this.setups.set(change.setup.id, change.setup);
      case "message": {
        const { message } = change;
        this.tree.add(message);
        const ids = this.tree.siblingsOf(message);
        if (ids) show(() => ({ conversationId, type: "siblings", ids }));
        if (ids || !change.extends) show(() => ({ conversationId, type: "forks", ...this.#forks() }));
        if (!change.extends) return;
        this.#header = { ...this.#header, leafId: message.id };
        if (message.parentId !== leafId) return showView();
        return show(() => ({ conversationId, type: "message", message }));
      }
      default:
        this.#run = applyRunChange(this.#run, change);
        if (!this.#run) for (const resolve of this.#awaitingIdle.splice(0)) resolve();
        return show(() => ({ conversationId, ...change }));
    }
  }

  #pathAfter(messageId: string | undefined): Message[] {
    if (this.tree.childrenOf(messageId).length === 0) return [];
    const [path, taken]: [Message[], Set<string>] = [[], this.takenIds()];
    for (let next; (next = this.tree.childTaken(path.at(-1)?.id ?? messageId, taken));) path.push(next);
    return path;
  }

  #forks(): Forks {
    const path = this.#pathAfter(this.#header.leafId);
    return { hasFork: this.tree.hasFork, following: path[0] && { firstId: path[0].id, count: path.length } };
  }

  #make(change: Change): void {
    this.apply(change);
    this.#listener.onChange(this, change);
  }

  #history() {
    return { messages: this.tree.all(), setups: [...this.setups.values()] };
  }
}
