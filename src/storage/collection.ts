import type { Database } from "./database.ts";
import { keysUnder } from "./schema.ts";

/** Plain values by key, shared by all tabs. What cannot be stored is kept until the tab closes. */
export class Collection<Value> {
  readonly #database: Database;
  readonly #name: string;
  /** Overrides what is stored; `undefined` hides it. */
  readonly #memory = new Map<string, Value | undefined>();
  /** What `get` last found, so that a chat can go on after the browser has cleared the storage. */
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
    const record = await this.#database.read((db) => db.get("profile", [this.#name, key]));
    this.#inUse.set(key, record?.value as Value | undefined);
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
    const saved = await this.#database.write((db) =>
      remember && value !== undefined
        ? db.put("profile", { collection: this.#name, key, value })
        : db.delete("profile", [this.#name, key]),
    );
    if (saved && remember && this.#memory.get(key) === value) this.#memory.delete(key);
  }
}
