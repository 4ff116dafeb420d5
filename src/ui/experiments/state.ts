import { createMemo } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { StoredExperiment } from "../../worker/experiments/experiment-store.ts";
import type { Subject } from "../../worker/experiments/feature.ts";
import { modelName } from "../chat/names.ts";
import { activity, revision } from "../evals/state.ts";
import { translate } from "../i18n/index.ts";
import { formatDateTime } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";

/** The latest first. */
export function createExperiments(subject: () => Subject) {
  return createQuery(
    () => ({ subject: subject(), revision: revision() }),
    (asked) => worker.experiments.list(asked.subject),
  );
}

/** An experiment's trials and answer, read again as it goes on. */
export function createExperiment(id: () => string) {
  const state = createMemo(() => activity()?.[id()]);
  return createQuery(
    () => ({ id: id(), state: state() }),
    (asked) => worker.experiments.view(asked.id),
    { quiet: true },
  );
}

export function experimentName({ createdAt, title, variants }: StoredExperiment): string {
  const model = variants[0]?.variant.model;
  return [translate(title), model && modelName(model), formatDateTime(createdAt)].filter(Boolean).join(" · ");
}
