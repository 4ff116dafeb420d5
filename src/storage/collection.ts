import type { Database } from "./database.ts";
import { keysUnder } from "./schema.ts";

/** Plain values by key, shared by all tabs. What cannot be stored yet is kept in memory, and tried again. */
export class Collection<Value> {
  readonly #database: Database;
  readonly #name: string;
  /** Overrides what is stored; `undefined` hides it. */
  readonly #memory = new Map<string, Value | undefined>();
  /** What `get` last found, so that a chat can go on when the storage is cleared or cannot be read. */
  readonly #inUse = new Map<string, Value | undefined>();

  constructor(database: Database, name: string) {
    this.#database = database;
    this.#name = name;
    database.onEvicted(() => {
      for (const [key, value] of this.#inUse)
        if (value !== undefined && !this.#memory.has(key)) this.#memory.set(key, value);
    });
  }

  async get(key: string): Promise<Value | undefined> {
    if (this.#memory.has(key)) return this.#memory.get(key);
    await this.#database.read(async (db) => {
      const record = await db.get("profile", [this.#name, key]);
      this.#inUse.set(key, record?.value as Value | undefined);
    });
    return this.#inUse.get(key);
  }

  /** In the order of their keys; with a prefix, only the keys that start with it. */
  async entries(prefix = ""): Promise<[key: string, value: Value][]> {
    const range = () =>
      prefix
        ? IDBKeyRange.bound([this.#name, prefix], [this.#name, `${prefix}\uffff`])
        : keysUnder(this.#name);
    const records = (await this.#database.read((db) => db.getAll("profile", range()))) ?? [];
    const stored = records.map(({ key, value }) => [key, value as Value | undefined] as const);
    return [...new Map([...stored, ...this.#memory])]
      .filter((entry): entry is [string, Value] => entry[1] !== undefined && entry[0].startsWith(prefix))
      .sort(([a], [b]) => (a < b ? -1 : 1));
  }

  async values(prefix?: string): Promise<Value[]> {
    return (await this.entries(prefix)).map(([, value]) => value);
  }

  /** With `remember: false` the value lives in this tab only, and a stored one is erased. */
  put(key: string, value: Value, { remember = true } = {}): Promise<void> {
    return this.#set(key, value, remember);
  }

  delete(key: string): Promise<void> {
    return this.#set(key, undefined, true);
  }

  async #set(key: string, value: Value | undefined, remember: boolean): Promise<void> {
    this.#memory.set(key, value);
    this.#inUse.delete(key);
    await this.#database.writeUntilSaved(
      `profile ${this.#name} ${key}`,
      (db) =>
        remember && value !== undefined
          ? db.put("profile", { collection: this.#name, key, value })
          : db.delete("profile", [this.#name, key]),
      () => remember && this.#memory.delete(key),
    );
  }
}
