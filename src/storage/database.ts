import { openDB, type OpenDBCallbacks } from "idb";
import { describeThrown, type Failure, FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import { type Connection, DATABASE_NAME, MIGRATIONS, type Schema } from "./schema.ts";

const KEEP_A_COPY = say`The chat keeps working. Export what you want to keep before closing this tab.`;

const EVICTED: Failure = {
  code: "storage-evicted",
  message: say`The browser cleared this site's storage. Conversations that were not open in this tab are gone.`,
  remedy: KEEP_A_COPY,
};

const OUTDATED: Failure = {
  code: "storage-newer",
  message: say`A newer version of Wireloupe has upgraded the stored data, so this tab cannot save.`,
  remedy: say`Export what is unsaved, then reload the page.`,
};

/** Room may be made in another tab or on the disk, and no event tells of that. */
const RETRY_MS = { first: 2000, longest: 30_000 };

type Work<Result> = (db: Connection) => Promise<Result>;

/**
 * IndexedDB behind calls that never throw: trouble is reported, and the caller goes on in memory.
 * The warning stays until every write that failed has succeeded.
 */
export class Database {
  readonly #report: (failure: Failure | undefined) => void;
  readonly #evictionListeners: (() => void)[] = [];
  /** How to try again each write that failed, by the name of what it writes. */
  readonly #owed = new Map<string, () => void>();
  /** The last write that was asked for under each name, until it has succeeded. */
  readonly #latest = new Map<string, Work<unknown>>();
  #connection: Promise<Connection> | undefined;
  #failing = false;
  #outdated = false;
  #doubtfulReads = 0;
  #retryMs = RETRY_MS.first;
  #retryTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(report: (failure: Failure | undefined) => void) {
    this.#report = report;
  }

  /** Counts the reads that failed, or that a newer version's data answered. Whatever spans one may have gaps. */
  get doubtfulReads(): number {
    return this.#doubtfulReads;
  }

  /** Gives `undefined` when the database cannot be read. */
  async read<Result>(work: Work<Result>): Promise<Result | undefined> {
    const done = await this.#attempt(work);
    if (!done || this.#outdated) this.#doubtfulReads++;
    return done?.result;
  }

  /** One attempt. Gives whether it was saved; a caller that needs it saved then calls `owe`. */
  async write(work: Work<unknown>): Promise<boolean> {
    const done = await this.#attempt((db) =>
      this.#outdated ? Promise.reject(new FailureError(OUTDATED)) : work(db),
    );
    return done !== undefined;
  }

  /** Resolves after the first attempt, and goes on trying until it is saved or a write of the same name follows. */
  async writeUntilSaved(name: string, work: Work<unknown>, onSaved?: () => void): Promise<void> {
    const attempt = async (): Promise<void> => {
      if (this.#latest.get(name) !== work) return;
      const saved = await this.write(work);
      if (this.#latest.get(name) !== work) return;
      if (!saved) return this.owe(name, () => void attempt());
      this.#latest.delete(name);
      onSaved?.();
      this.settle(name);
    };
    this.#latest.set(name, work);
    await attempt();
  }

  /** Keeps the warning up, and calls `retry` now and then, until `settle` is called with this name. */
  owe(name: string, retry: () => void): void {
    this.#owed.set(name, retry);
    if (this.#retryTimer !== undefined || this.#outdated) return;
    this.#retryTimer = setTimeout(() => this.retry(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, RETRY_MS.longest);
  }

  /** Nothing of this name is left to save. */
  settle(name: string): void {
    const wasOwed = this.#owed.delete(name);
    if (this.#owed.size > 0) return wasOwed ? this.retry() : undefined;
    this.#retryMs = RETRY_MS.first;
    if (!this.#failing || this.#outdated) return;
    this.#failing = false;
    this.#report(undefined);
  }

  /** Tries every failed write again, as when room has been made. */
  retry(): void {
    clearTimeout(this.#retryTimer);
    this.#retryTimer = undefined;
    for (const [name, retry] of this.#owed) {
      // It stays owed, but is not started a second time while this attempt is under way.
      this.#owed.set(name, () => {});
      retry();
    }
  }

  onEvicted(listener: () => void): void {
    this.#evictionListeners.push(listener);
  }

  async #attempt<Result>(work: Work<Result>): Promise<{ result: Result } | undefined> {
    try {
      return { result: await work(await this.#open()) };
    } catch (thrown) {
      this.#fail(thrown);
      return undefined;
    }
  }

  #open(): Promise<Connection> {
    return (this.#connection ??= this.#connect().catch((thrown: unknown) => {
      // A refusal may pass, as when the disk was full, so the next call asks again.
      this.#connection = undefined;
      throw thrown;
    }));
  }

  /** A newer version's database is opened as it is and only read, so that this tab can still chat and export. */
  async #connect(): Promise<Connection> {
    const callbacks: OpenDBCallbacks<Schema> = {
      upgrade(db, from) {
        for (const migrate of MIGRATIONS.slice(from)) migrate(db);
      },
      blocking: (_, newVersion, event) => {
        (event.target as IDBDatabase).close();
        this.#connection = undefined;
        if (newVersion === null) this.#evicted();
        else this.#report(OUTDATED);
      },
      terminated: () => {
        this.#connection = undefined;
        this.#evicted();
      },
    };
    this.#outdated = false;
    try {
      return await openDB(DATABASE_NAME, MIGRATIONS.length, callbacks);
    } catch (thrown) {
      if (nameOf(thrown) !== "VersionError") throw thrown;
      this.#outdated = true;
      this.#fail(thrown);
      return openDB(DATABASE_NAME, undefined, callbacks);
    }
  }

  #evicted(): void {
    for (const listener of this.#evictionListeners) listener();
    this.#report(EVICTED);
  }

  #fail(thrown: unknown): void {
    this.#failing = true;
    this.#report(this.#outdated ? OUTDATED : explain(thrown));
  }
}

const nameOf = (thrown: unknown) => (thrown instanceof Error ? thrown.name : "");

function explain(thrown: unknown): Failure {
  if (nameOf(thrown) === "QuotaExceededError") {
    return {
      code: "storage-full",
      message: say`This site's storage is full, so changes are not being saved.`,
      remedy: say`The chat and Export keep working. To make room, delete conversations and empty the bin, or delete downloaded models.`,
    };
  }
  return {
    code: "storage-blocked",
    message: say`The browser refuses this site's storage, so changes are not being saved.`,
    remedy: KEEP_A_COPY,
    detail: describeThrown(thrown),
  };
}
