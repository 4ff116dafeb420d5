import { describeThrown, FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import { Database } from "../storage/database.ts";
import { Sessions } from "./conversations/sessions.ts";
import type { Feature, Host } from "./host.ts";
import { createPendingRecords } from "./pending.ts";
import { Profile } from "./profile/profile.ts";
import type { Publish } from "./topics.ts";

export function createHost(publish: Publish): { host: Host; answer(id: string, answer: unknown): void } {
  const database = new Database((failure) => publish("storage-failure", failure));
  const { ask, answer } = createPendingRecords((pending) => publish("pending", pending));
  const instances = new Map<Feature<unknown>, unknown>();

  const host: Host = {
    sessions: new Sessions(database, publish),
    profile: new Profile(database),
    publish,
    ask,
    feature<Instance>(create: Feature<Instance>) {
      if (!instances.has(create)) instances.set(create, create(host));
      return instances.get(create) as Instance;
    },
    lazyFeature: (module) => module.then(({ default: create }) => host.feature(create), throwPartMissing),
  };
  return { host, answer };
}

function throwPartMissing(thrown: unknown): never {
  throw new FailureError({
    code: "part-missing",
    message: say`A part of the page could not be fetched.`,
    remedy: say`Check the connection to this site, then reload the page.`,
    detail: describeThrown(thrown),
  });
}
