/** The part of `Storage` that drafts need. */
export type DraftStorage = Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">;

interface Held {
  value: unknown;
  /** The storage key that it was read from or written to. Another tab's, until this tab changes the draft. */
  key?: string;
}

const PREFIX = "wireloupe.unsent ";

/**
 * One tab's drafts, by name. Each tab writes under keys of its own, so tabs never overwrite each other.
 * A tab without a draft of some name shows another tab's, and takes it over with the first change.
 * That other tab may be closed; if it is not, it puts its own back.
 */
export class DraftStore {
  readonly #storage: DraftStorage | undefined;
  readonly #tab: string;
  readonly #onChange: (name: string) => void;
  readonly #held = new Map<string, Held>();
  readonly #refused = new Set<string>();

  constructor(storage: DraftStorage | undefined, tab: string, onChange: (name: string) => void) {
    this.#storage = storage;
    this.#tab = tab;
    this.#onChange = onChange;
  }

  /** Whether the storage had no room for something, which a reload would therefore lose. */
  get isAtRisk(): boolean {
    return this.#refused.size > 0;
  }

  read(name: string): unknown {
    return this.#hold(name).value;
  }

  /** `undefined` discards. `stored` is what may outlast the page: the value without its credentials. */
  write(name: string, value: unknown, stored: unknown): void {
    const own = this.#ownKey(name);
    const { key } = this.#hold(name);
    this.#held.set(name, { value, key: stored === undefined ? undefined : own });
    this.#refused.delete(name);
    if (key !== undefined && (key !== own || stored === undefined)) this.#storage?.removeItem(key);
    if (stored !== undefined) this.#store(name, stored);
    this.#onChange(name);
  }

  /** The names that begin like this and have a draft, in any tab. */
  names(start: string): string[] {
    const stored = this.#keys(start).map((key) => key.slice(PREFIX.length, key.lastIndexOf("\n")));
    const all = new Set([...stored, ...this.#held.keys()]);
    return [...all].filter((name) => name.startsWith(start) && this.read(name) !== undefined);
  }

  /** Gives the drafts whose names begin one way another beginning. */
  move(from: string, to: string): void {
    for (const name of this.names(from)) {
      const { value, key } = this.#hold(name);
      // What a closed tab left is taken too, but an open one puts its own back.
      this.write(to + name.slice(from.length), value, key && this.#parse(key));
      this.write(name, undefined, undefined);
    }
  }

  /** Removes every tab's drafts whose names begin like this. */
  erase(start: string): void {
    for (const name of this.names(start)) this.write(name, undefined, undefined);
    for (const key of this.#keys(start)) this.#storage?.removeItem(key);
  }

  /** Another tab has removed a key, which held this text. */
  removedElsewhere(key: string, text: string): void {
    const name = key.slice(PREFIX.length, key.lastIndexOf("\n"));
    if (this.#held.get(name)?.key !== key) return;
    if (key === this.#ownKey(name)) return this.#store(name, JSON.parse(text));
    this.#held.set(name, { value: undefined });
    this.#onChange(name);
  }

  #hold(name: string): Held {
    let held = this.#held.get(name);
    if (!held) {
      const keys = this.#keys(`${name}\n`);
      const key = keys.find((each) => each === this.#ownKey(name)) ?? keys[0];
      held = { value: key && this.#parse(key), key };
      this.#held.set(name, held);
    }
    return held;
  }

  #store(name: string, stored: unknown): void {
    try {
      this.#storage?.setItem(this.#ownKey(name), JSON.stringify(stored));
    } catch {
      this.#refused.add(name);
    }
  }

  #parse(key: string): unknown {
    try {
      return JSON.parse(this.#storage?.getItem(key) ?? "");
    } catch {
      return undefined;
    }
  }

  #ownKey(name: string): string {
    return `${PREFIX}${name}\n${this.#tab}`;
  }

  #keys(start: string): string[] {
    const storage = this.#storage;
    const keys = Array.from({ length: storage?.length ?? 0 }, (_, index) => storage?.key(index) ?? "");
    return keys.filter((key) => key.startsWith(PREFIX + start));
  }
}
