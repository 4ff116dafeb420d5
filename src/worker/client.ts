import { wrap } from "comlink";
import { type Failure, FailureError, toFailure } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import type { CallResult, Features, TopicMessage, WorkerApi } from "./main.worker.ts";
import type { PendingKind, PendingKinds } from "./pending.ts";
import type { Topics } from "./topics.ts";

// The few pure functions that the page shares with the worker.
export { FailureError, toFailure } from "../agent/failure.ts";
export { isJsonObject, parseJson, sortedJson } from "../agent/json.ts";
export { partsOf, textOf } from "../agent/message.ts";
export { pointedAt } from "../agent/json-pointer.ts";
export { outputText, paragraphs } from "../agent/model-text.ts";
export { changesWords, parameterWordings } from "../agent/reword.ts";
export { settingKey, toolKey } from "../agent/tool.ts";
export { parseWebUrl } from "../agent/web-url.ts";
export { describeDrift } from "../evals/drift.ts";
export { attachedFiles } from "../protocols/wording.ts";
export { questionOf } from "../tools/question.ts";
export { isCapture } from "./conversations/is-capture.ts";
export { applyRunChange, laneAt } from "./conversations/run-state.ts";

interface PageTopics extends Topics {
  /** `restarted`: what the worker knew is gone, so open the conversation again. */
  "worker-state": { state: "restarted" } | { state: "failed"; failure: Failure };
}

type Remote<Api> = {
  [Method in keyof Api]: Api[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

const WORKER_STOPPED: Failure = {
  code: "worker-stopped",
  message: say`The page's background worker stopped.`,
  remedy: say`Try again. Everything that was saved is still there.`,
};

const WORKER_MISSING: Failure = {
  code: "worker-missing",
  message: say`The page's background worker could not be started.`,
  remedy: say`Check the connection to this site, then reload the page.`,
};

const listeners = new Map<string, Set<(value: never) => void>>();
const latest = new Map<string, unknown>();
const unanswered = new Set<(result: CallResult) => void>();

function deliver<Topic extends keyof PageTopics>(topic: Topic, value: PageTopics[Topic]): void {
  if (topic !== "conversation") latest.set(topic, value);
  for (const listener of listeners.get(topic) ?? []) listener(value as never);
}

function failUnanswered(failure: Failure): void {
  for (const resolve of unanswered) resolve({ failure });
  unanswered.clear();
}

function startWorker() {
  const thread = new Worker(new URL("./main.worker.ts", import.meta.url), { type: "module" });
  const api = wrap<WorkerApi>(thread);
  const state = { api, started: false, missing: false };
  thread.addEventListener("error", () => {
    if (state.started) return;
    state.missing = true;
    failUnanswered(WORKER_MISSING);
    deliver("worker-state", { state: "failed", failure: WORKER_MISSING });
  });
  thread.addEventListener("message", ({ data }: MessageEvent<Partial<TopicMessage>>) => {
    if (data.topic !== undefined) deliver(data.topic as keyof Topics, data.value as never);
  });
  void api.lifeLock().then(async (lifeLock) => {
    state.started = true;
    if (lifeLock === undefined) return;
    // A worker's death fires no event, but it frees the locks that the worker held.
    await navigator.locks.request(lifeLock, () => thread.terminate());
    restart();
  });
  return state;
}

let current: ReturnType<typeof startWorker> | undefined;

function restart(): void {
  current = startWorker();
  failUnanswered(WORKER_STOPPED);
  latest.clear();
  deliver("pending", []);
  deliver("running", []);
  deliver("worker-state", { state: "restarted" });
}

async function call(feature: string, method: string, args: unknown[]): Promise<unknown> {
  const { api, missing } = (current ??= startWorker());
  if (missing) throw new FailureError(WORKER_MISSING);
  const result = await new Promise<CallResult>((resolve) => {
    unanswered.add(resolve);
    void api
      .call(feature, method, args)
      .then(resolve, (thrown: unknown) => resolve({ failure: toFailure(thrown) }))
      .finally(() => unanswered.delete(resolve));
  });
  if ("failure" in result) throw new FailureError(result.failure);
  return result.value;
}

function byName(member: (name: string) => unknown): object {
  return new Proxy(
    {},
    { get: (_, name) => (typeof name === "string" && name !== "then" ? member(name) : undefined) },
  );
}

/**
 * `worker.feature.method(…)`. Arguments and results are cloned, so pass plain data and not a
 * store's proxy. A call rejects with a `FailureError`.
 */
export const worker = byName((feature) =>
  byName(
    (method) =>
      (...args: unknown[]) =>
        call(feature, method, args),
  ),
) as {
  [Name in keyof Features]: Remote<Features[Name]["api"]>;
};

/** Hears a topic, starting with its latest value if it has one. Returns the function that stops. */
export function watch<Topic extends keyof PageTopics>(
  topic: Topic,
  listener: (value: PageTopics[Topic]) => void,
): () => void {
  const set = listeners.get(topic) ?? new Set();
  listeners.set(topic, set.add(listener));
  // Deferred, so that a component may start watching while it renders.
  queueMicrotask(() => {
    if (set.has(listener) && latest.has(topic)) listener(latest.get(topic) as PageTopics[Topic]);
  });
  return () => set.delete(listener);
}

export async function answer<Kind extends PendingKind>(
  pending: { id: string; kind: Kind },
  value: PendingKinds[Kind]["answer"],
): Promise<void> {
  await current?.api.answer(pending.id, value);
}
