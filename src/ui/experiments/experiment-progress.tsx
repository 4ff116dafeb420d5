import { Play } from "lucide";
import { createMemo, Match, Show, Switch } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { GivenPrices } from "../../worker/experiments/tasks.ts";
import type { ExperimentView } from "../../worker/experiments/views.ts";
import { MissingKeys } from "../evals/missing-keys.tsx";
import { ProgressRow } from "../evals/progress-row.tsx";
import { activity } from "../evals/state.ts";
import { t, translate } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { createQuery } from "../kit/query.ts";
import { createTopic } from "../state/topic.ts";
import { BudgetForm } from "./budget-form.tsx";

/** Stop while it runs, the way to go on if it has no answer yet, and nothing once it has. */
export function ExperimentProgress(props: { view: ExperimentView }) {
  const id = createMemo(() => props.view.id);
  const cap = createMemo(() => props.view.cap);
  const state = createMemo(() => activity()?.[id()]);
  const isRunning = createMemo(() => state()?.progress !== undefined);
  const endpointRevision = createTopic("endpoint-revision", 0);
  const missingKeys = createQuery(
    () => ({ id: id(), isRunning: isRunning(), revision: endpointRevision() }),
    (asked) => worker.experiments.missingKeys(asked.id),
    { quiet: true },
  );
  const isAtCap = () => props.view.spent.requests >= cap() || state()?.failure?.code === "cap-reached";
  const budgetOf = (usual: number, asked: number | undefined, prices: GivenPrices) =>
    worker.experiments.budgetOfStored(id(), asked ?? usual, prices);

  async function enterKeys(keys: Record<string, string>, remember: boolean) {
    await worker.experiments.enterKeys(id(), keys, remember);
    await worker.experiments.resume(id());
  }

  return (
    <Switch>
      <Match when={state()?.progress}>
        {(progress) => (
          <>
            <ProgressRow progress={progress()} onStop={() => worker.experiments.cancel(id())}>
              {t`${progress().done} of at most ${progress().total}`}
            </ProgressRow>
            <p class="hint truncate">{translate(props.view.steps.at(-1)?.name ?? "")}</p>
          </>
        )}
      </Match>
      <Match when={state()?.isElsewhere}>
        <p class="muted" role="status">{t`This run is under way in another tab.`}</p>
      </Match>
      <Match when={!props.view.isFinished}>
        <FailureView failure={state()?.failure} />
        <Show
          when={!missingKeys()?.length}
          fallback={<MissingKeys baseUrls={missingKeys() ?? []} onEnter={enterKeys} />}
        >
          <Show
            when={isAtCap()}
            fallback={
              <div class="row wrap">
                <Button
                  variant="primary"
                  icon={Play}
                  onClick={() => worker.experiments.resume(id())}
                >{t`Resume`}</Button>
                <p class="muted">{t`It was stopped. No request will be repeated.`}</p>
              </div>
            }
          >
            <BudgetForm
              wish={2 * cap()}
              budgetOf={budgetOf}
              action={t`Resume`}
              onStart={(higher) => worker.experiments.resume(id(), higher)}
            />
          </Show>
        </Show>
      </Match>
    </Switch>
  );
}
