import type { Message } from "../agent/message.ts";
import type { Conversation } from "../formats/conversation.ts";
import { imageSharer } from "../wire/shared-images.ts";
import type { Database } from "./database.ts";
import { saveChanges, type StoredChange } from "./save-changes.ts";

interface Source {
  conversation(): Conversation;
  messages(): Message[];
  /** All records still in memory, for when the database has none of them. */
  everything(): StoredChange[];
  /** Told when there comes to be something unsaved, and when there no longer is. */
  onUnsaved(unsaved: boolean): void;
}

/** One conversation's writes. Those of one task share a transaction; one that fails is tried again. */
export class WriteQueue {
  readonly #database: Database;
  readonly #source: Source;
  /** By record, so that a later write of one replaces an earlier. */
  readonly #unsaved = new Map<string, StoredChange>();
  readonly #underWay = new Set<StoredChange>();
  #last: Promise<void> = Promise.resolve();
  #scheduled = false;
  #closed = false;

  constructor(database: Database, source: Source) {
    this.#database = database;
    this.#source = source;
  }

  add(change: StoredChange): void {
    if (this.#closed) return;
    const name = "key" in change ? change.key : change.store === "journals" ? "" : change.value.id;
    this.#unsaved.set(`${change.store} ${name}`, change);
    this.retry();
  }

  retry(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    this.#source.onUnsaved(true);
    const earlier = this.#last;
    this.#last = Promise.resolve()
      .then(() => this.#save())
      .then(() => earlier);
  }

  unsaved(): StoredChange[] {
    return [...this.#unsaved.values()];
  }

  /** Resolves once every write so far has been tried. */
  settled(): Promise<void> {
    return this.#last;
  }

  /** Drops what is unsaved, and every later write. */
  close(): void {
    this.#closed = true;
    this.#unsaved.clear();
    this.#allSaved();
  }

  async #save(): Promise<void> {
    this.#scheduled = false;
    const batch = [...this.#unsaved].filter(([, change]) => !this.#underWay.has(change));
    const changes = batch.map(([, change]) => change);
    for (const change of changes) this.#underWay.add(change);
    const saved = changes.length > 0 && (await this.#write(changes));
    for (const [name, change] of batch) {
      this.#underWay.delete(change);
      if (saved && this.#unsaved.get(name) === change) this.#unsaved.delete(name);
    }
    if (this.#unsaved.size === 0) this.#allSaved();
    else if (changes.length > 0 && !saved) this.#database.owe(this.#name, () => this.retry());
  }

  #write(changes: StoredChange[]): Promise<boolean> {
    const source = this.#source;
    const share = imageSharer(() => source.messages());
    const stored = (change: StoredChange) =>
      change.store === "pieces" ? { ...change, value: share(change.value) } : change;
    return this.#database.write((db) =>
      saveChanges(db, source.conversation(), changes.map(stored), () => source.everything().map(stored)),
    );
  }

  #allSaved(): void {
    this.#source.onUnsaved(false);
    this.#database.settle(this.#name);
  }

  get #name(): string {
    return `conversation ${this.#source.conversation().id}`;
  }
}
