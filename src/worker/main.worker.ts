import { expose } from "comlink";
import { type Failure, toFailure } from "../agent/failure.ts";
import { newId } from "../agent/id.ts";
import { createHost } from "./create-host.ts";
import type { Features } from "./features.ts";
import { takeLock } from "./locks.ts";

/** Failures cross as data, because comlink keeps only an error's message. */
export type CallResult = { value: unknown } | { failure: Failure };

/** Topics share the channel of call results, so a result never overtakes the events before it. */
export interface TopicMessage {
  topic: string;
  value: unknown;
}

const { host, answer } = createHost((topic, value) => postMessage({ topic, value } satisfies TopicMessage));

const api = {
  /** Gives the name of a lock that is held for as long as this worker lives. */
  async lifeLock(): Promise<string | undefined> {
    const name = `wireloupe-worker-${newId()}`;
    return (await takeLock(name))?.real ? name : undefined;
  },

  async call(feature: string, method: string, args: unknown[]): Promise<CallResult> {
    try {
      // The client's types tie each name to its arguments.
      const methods = (await host.feature(feature as keyof Features)).api as Record<
        string,
        (...args: unknown[]) => unknown
      >;
      const target = methods[method];
      if (!target) throw new Error(`There is no ${feature}.${method}`);
      return { value: await target.apply(methods, args) };
    } catch (thrown) {
      return { failure: toFailure(thrown) };
    }
  },

  answer,
};

export type WorkerApi = typeof api;

expose(api);
