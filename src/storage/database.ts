import { openDB } from "idb";
import { describeThrown, type Failure } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import { type Connection, DATABASE_NAME, MIGRATIONS, type Schema } from "./schema.ts";

const KEEP_A_COPY = say`The chat keeps working. Export what you want to keep before closing this tab.`;

const EVICTED: Failure = {
  code: "storage-evicted",
  message: say`The browser cleared this site's storage. Conversations that were not open in this tab are gone.`,
  remedy: KEEP_A_COPY,
};

/** IndexedDB behind calls that never throw: trouble is reported, and the caller goes on in memory. */
export class Database {
  readonly #report: (failure: Failure | undefined) => void;
  readonly #evictionListeners: (() => void)[] = [];
  #connection: Promise<Connection> | undefined;
  #failing = false;

  constructor(report: (failure: Failure | undefined) => void) {
    this.#report = report;
  }

  /** Gives `undefined` when the database cannot be read. */
  async read<Result>(work: (db: Connection) => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work(await this.#open());
    } catch (thrown) {
      this.#fail(thrown);
      return undefined;
    }
  }

  /** Gives whether it was saved. */
  async write(work: (db: Connection) => Promise<unknown>): Promise<boolean> {
    const saved = await this.read((db) => work(db).then(() => true));
    return saved === true;
  }

  onEvicted(listener: () => void): void {
    this.#evictionListeners.push(listener);
  }

  /** Withdraws the warning, once the caller knows that nothing is left unsaved. */
  recovered(): void {
    if (this.#failing) this.#report(undefined);
    this.#failing = false;
  }

  #open(): Promise<Connection> {
    return (this.#connection ??= openDB<Schema>(DATABASE_NAME, MIGRATIONS.length, {
      upgrade(db, from) {
        for (const migrate of MIGRATIONS.slice(from)) migrate(db);
      },
      blocking: (_, newVersion, event) => {
        (event.target as IDBDatabase).close();
        this.#connection = undefined;
        if (newVersion === null) this.#evicted();
      },
      terminated: () => {
        this.#connection = undefined;
        this.#evicted();
      },
    }).catch((thrown: unknown) => {
      // A refusal may pass, as when the disk was full, so the next call asks again.
      this.#connection = undefined;
      throw thrown;
    }));
  }

  #evicted(): void {
    for (const listener of this.#evictionListeners) listener();
    this.#report(EVICTED);
  }

  #fail(thrown: unknown): void {
    this.#failing = true;
    this.#report(explain(thrown));
  }
}

function explain(thrown: unknown): Failure {
  const name = thrown instanceof Error ? thrown.name : "";
  if (name === "QuotaExceededError") {
    return {
      code: "storage-full",
      message: say`This site's storage is full, so changes are not being saved.`,
      remedy: say`The chat and Export keep working. To make room, delete conversations and empty the bin, or delete downloaded models.`,
    };
  }
  if (name === "VersionError") {
    return {
      code: "storage-newer",
      message: say`A newer version of Wireloupe has upgraded the stored data, so this tab cannot save.`,
      remedy: say`Export what is unsaved, then reload the page.`,
    };
  }
  return {
    code: "storage-blocked",
    message: say`The browser refuses this site's storage, so changes are not being saved.`,
    remedy: KEEP_A_COPY,
    detail: describeThrown(thrown),
  };
}
