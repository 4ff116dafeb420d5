import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import type { Database } from "../../storage/database.ts";
import { Collection } from "../../storage/collection.ts";

/** The collections that a backup holds. None of them has a credential or grants anything. */
export const PORTABLE_COLLECTIONS = ["presets", "suites"] as const;

/** What belongs to this browser and to no conversation. */
export class Profile {
  readonly #database: Database;
  readonly #collections = new Map<string, Collection<unknown>>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** A name always holds one type of value, which its feature chooses. */
  collection<Value>(name: string): Collection<Value> {
    const collection = this.#collections.get(name) ?? new Collection(this.#database, name);
    this.#collections.set(name, collection);
    return collection as Collection<Value>;
  }

  /** The user's choice for each tool, by `grantKey`. */
  get approvals(): Collection<"ask" | "allow"> {
    return this.collection("approvals");
  }

  /** Only ever the result of the user's own act: typing an address, or pressing Connect. */
  accept(address: string): Promise<void> {
    return this.collection<true>("addresses").put(addressKey(address), true);
  }

  async isAccepted(address: string): Promise<boolean> {
    return (await this.collection<true>("addresses").get(addressKey(address))) === true;
  }

  /** Call before sending anything to an address that came from settings, a link or a file. */
  async requireAccepted(address: string): Promise<void> {
    if (await this.isAccepted(address)) return;
    throw new FailureError({
      code: "address-not-accepted",
      message: say`This browser has not used ${address} before, so nothing was sent to it.`,
      remedy: say`Press Connect if you trust that address, or choose another model.`,
    });
  }
}

/** The whole address counts and not only its origin, since one host can serve many tenants. */
function addressKey(address: string): string {
  const trimmed = address.trim();
  return (URL.canParse(trimmed) ? new URL(trimmed).href : trimmed).replace(/\/$/, "");
}
