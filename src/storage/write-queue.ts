import type { Conversation } from "../formats/conversation.ts";
import type { Database } from "./database.ts";
import { saveChanges, type StoredChange } from "./save-changes.ts";

interface Source {
  conversation(): Conversation;
  /** All records still in memory, for when the database has none of them. */
  everything(): StoredChange[];
  /** Told when there comes to be something unsaved, and when there no longer is. */
  onUnsaved(unsaved: boolean): void;
}

/** One conversation's writes. Those of one task share a transaction; one that fails is kept for the next. */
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
    this.#source.onUnsaved(false);
  }

  async #save(): Promise<void> {
    this.#scheduled = false;
    const batch = [...this.#unsaved].filter(([, change]) => !this.#underWay.has(change));
    const changes = batch.map(([, change]) => change);
    for (const change of changes) this.#underWay.add(change);
    const saved =
      changes.length > 0 &&
      (await this.#database.write((db) =>
        saveChanges(db, this.#source.conversation(), changes, () => this.#source.everything()),
      ));
    for (const [name, change] of batch) {
      this.#underWay.delete(change);
      if (saved && this.#unsaved.get(name) === change) this.#unsaved.delete(name);
    }
    if (this.#unsaved.size === 0) this.#source.onUnsaved(false);
  }
}
