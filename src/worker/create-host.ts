import { describeThrown, FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import { Database } from "../storage/database.ts";
import { Sessions } from "./conversations/sessions.ts";
import { type Features, features } from "./features.ts";
import type { Host } from "./host.ts";
import { createPendingRecords } from "./pending.ts";
import { Profile } from "./profile/profile.ts";
import type { Publish } from "./topics.ts";

export function createHost(publish: Publish): { host: Host; answer(id: string, answer: unknown): void } {
  const database = new Database((failure) => publish("storage-failure", failure));
  const { ask, answer } = createPendingRecords(publish);
  const loaded = new Map<keyof Features, Promise<unknown>>();

  async function load(name: keyof Features): Promise<unknown> {
    const module = await features[name]().catch((thrown: unknown) => {
      loaded.delete(name);
      throw new FailureError({
        code: "part-missing",
        message: say`A part of the page could not be fetched.`,
        remedy: say`Check the connection to this site, then reload the page.`,
        detail: describeThrown(thrown),
      });
    });
    return module.default(host);
  }

  const host: Host = {
    sessions: new Sessions(database, publish),
    profile: new Profile(database),
    publish,
    ask,
    feature<Name extends keyof Features>(name: Name) {
      if (!loaded.has(name)) loaded.set(name, load(name));
      return loaded.get(name) as Promise<Features[Name]>;
    },
  };
  return { host, answer };
}
