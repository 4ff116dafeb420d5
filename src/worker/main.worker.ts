import { expose } from "comlink";
import { type Failure, toFailure } from "../agent/failure.ts";
import { newId } from "../agent/id.ts";
import { createHost } from "./create-host.ts";
import { takeLock } from "./locks.ts";

/** What the page can call. Each is fetched on first use. */
const features = {
  conversations: () => import("./conversations/feature.ts"),
  profile: () => import("./profile/feature.ts"),
  runs: () => import("./runs/feature.ts"),
  attachments: () => import("./attachments/feature.ts"),
  endpoints: () => import("./endpoints/feature.ts"),
  settings: () => import("./settings/feature.ts"),
  local: () => import("./local/feature.ts"),
  tools: () => import("./tools/feature.ts"),
  mcp: () => import("./mcp/feature.ts"),
  inspector: () => import("./inspector/feature.ts"),
  overview: () => import("./overview/feature.ts"),
  transfer: () => import("./transfer/feature.ts"),
  handover: () => import("./transfer/servers/feature.ts"),
  drafting: () => import("./evals/drafting.ts"),
  compare: () => import("./compare/feature.ts"),
  watch: () => import("./watch/feature.ts"),
  evals: () => import("./evals/feature.ts"),
  experiments: () => import("./experiments/feature.ts"),
};

export type Features = {
  [Name in keyof typeof features]: ReturnType<Awaited<ReturnType<(typeof features)[Name]>>["default"]>;
};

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
      const load = features[feature as keyof Features];
      const methods = (await host.lazyFeature<{ api: object }>(load)).api as Record<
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
