import { type Accessor, createMemo, onSettled } from "solid-js";
import type { ModelChoice } from "../../agent/settings.ts";
import type { ModelDescription } from "../../models/local/describe-model.ts";
import type { LocalChoice } from "../../models/local/local-choice.ts";
import { worker } from "../../worker/client.ts";
import type { LocalModels } from "../../worker/local/feature.ts";
import { createQuery } from "../kit/query.ts";
import { reportFailure } from "../kit/toast.ts";
import { createTopic } from "../state/topic.ts";

export function asLocal(choice: ModelChoice | undefined): LocalChoice | undefined {
  return choice?.kind === "web-llm" || choice?.kind === "gguf" ? choice : undefined;
}

/** What is stored and what is loaded, once the worker has looked. */
export function createLocalModels(): Accessor<LocalModels | undefined> {
  onSettled(() => void worker.local.refresh().catch(reportFailure));
  return createTopic("local-models", undefined);
}

/** Asked again when `revision` changes. A choice that cannot be described says why when it is used. */
export function createDescription(
  choice: Accessor<ModelChoice | undefined>,
  revision: Accessor<unknown> = () => undefined,
): Accessor<ModelDescription | undefined> {
  const question = createMemo(() => ({ local: asLocal(choice()), revision: revision() }), {
    equals: (a, b) => JSON.stringify(a) === JSON.stringify(b),
  });
  return createQuery(
    question,
    async ({ local }) => local && worker.local.describe(local).catch(() => undefined),
  );
}

/** Starts or resumes a download. False if it was cancelled at once. */
export async function download(choice: LocalChoice): Promise<boolean> {
  // Asks the browser not to evict the files when its disk fills. Only a page may ask, not a worker.
  void navigator.storage?.persist().catch(() => false);
  return worker.local.download(choice);
}

export function countComplete(models: LocalModels | undefined): number {
  return models?.storedModels.filter((entry) => entry.complete).length ?? 0;
}
