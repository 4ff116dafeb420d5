import { Database } from "../storage/database.ts";
import { ConversationStore } from "./conversations/conversation-store.ts";
import type { Host } from "./host.ts";
import { partMissing } from "./part-missing.ts";
import { createPendingRecords } from "./pending.ts";
import { Profile } from "./profile/profile.ts";
import type { Publish } from "./topics.ts";

export function createHost(publish: Publish): { host: Host; answer(id: string, answer: unknown): void } {
  const database = new Database((failure) => publish("storage-failure", failure));
  const { ask, answer } = createPendingRecords((pending) => publish("pending", pending));
  /** By the function that makes or loads each. */
  const instances = new WeakMap<object, unknown>();

  function once<Instance>(key: object, create: () => Instance): Instance {
    if (!instances.has(key)) instances.set(key, create());
    return instances.get(key) as Instance;
  }

  const host: Host = {
    conversations: new ConversationStore(database, publish),
    profile: new Profile(database),
    publish,
    ask,
    feature: (create) => once(create, () => create(host)),
    lazyFeature: (load) =>
      once(load, async () => {
        const module = await load().catch((thrown: unknown) => {
          instances.delete(load);
          throw partMissing(thrown);
        });
        return host.feature(module.default);
      }),
  };
  return { host, answer };
}
