import { Play } from "lucide";
import { createMemo, Show } from "solid-js";
import type { Report } from "../../evals/report.ts";
import { worker } from "../../worker/client.ts";
import type { StoredRun } from "../../worker/evals/run-store.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatCount, formatDuration } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { createTopic } from "../state/topic.ts";
import { MissingKeys } from "./missing-keys.tsx";
import { ProgressRow } from "./progress-row.tsx";
import { activity } from "./state.ts";

/** Stop and a progress bar during a run, Resume while trials are left, and nothing once all are judged. */
export function RunProgress(props: { run: StoredRun; report: Report | undefined }) {
  const state = createMemo(() => activity()?.[props.run.id]);
  const isRunning = createMemo(() => state()?.progress !== undefined);
  const left = () => {
    const { caseIds, variants, repeats } = props.run;
    const judged = props.report?.results.reduce((sum, { total }) => sum + total, 0);
    return judged === undefined ? 0 : caseIds.length * variants.length * repeats - judged;
  };
  const endpointRevision = createTopic("endpoint-revision", 0);
  const missingKeys = createQuery(
    () => ({ id: props.run.id, isRunning: isRunning(), revision: endpointRevision() }),
    ({ id }) => worker.evals.missingKeys(id),
    { quiet: true },
  );
  const failure = () =>
    state()?.failure ?? props.report?.trials.findLast((trial) => trial.outcome === "error")?.failure;

  return (
    <Show
      when={state()?.progress}
      fallback={
        <Show when={left() > 0}>
          <Show
            when={!state()?.isElsewhere}
            fallback={<p class="muted" role="status">{t`This run is under way in another tab.`}</p>}
          >
            <FailureView failure={failure()} quiet={!state()} />
            <div class="row wrap">
              <Show when={missingKeys()?.length === 0}>
                <Button
                  variant="primary"
                  icon={Play}
                  onClick={() => worker.evals.resume(props.run.id)}
                >{t`Resume`}</Button>
              </Show>
              <p class="muted">{t`Trials not yet judged: ${formatCount(left())}`}</p>
            </div>
            <Show when={missingKeys()?.length}>
              <MissingKeys
                baseUrls={missingKeys() ?? []}
                onEnter={(keys, remember) => worker.evals.resumeWithKeys(props.run.id, keys, remember)}
              />
            </Show>
          </Show>
        </Show>
      }
    >
      {(progress) => (
        <ProgressRow progress={progress()} onStop={() => worker.evals.cancel(props.run.id)}>
          {`${progress().done} / ${progress().total}`}
          <Show when={progress().msLeft}>
            {(ms) => <> · {t`about ${formatDuration(Math.ceil(ms() / 1000) * 1000)} left`}</>}
          </Show>
        </ProgressRow>
      )}
    </Show>
  );
}
