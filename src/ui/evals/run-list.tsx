import { ChartBar } from "lucide";
import { createMemo, For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { SuiteEntry } from "../../worker/evals/suite-store.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Empty } from "../kit/empty.tsx";
import { createQuery } from "../kit/query.ts";
import { runName } from "./names.ts";
import { RunResults } from "./run-results.tsx";
import { chosenRunId, revision, setChosenRunId, setTab } from "./state.ts";

/** The runs of every suite, since a run outlives the suite that it was made of. */
export function RunList(props: { entry: SuiteEntry }) {
  const runs = createQuery(revision, () => worker.evals.runs());
  const run = createMemo(() => {
    const all = runs() ?? [];
    return (
      all.find(({ id }) => id === chosenRunId()) ??
      all.find(({ suiteId }) => suiteId === props.entry.id) ??
      all[0]
    );
  });
  const earlier = () =>
    runs()?.filter(
      ({ suiteId, createdAt }) => suiteId === run()?.suiteId && createdAt < (run()?.createdAt ?? 0),
    ) ?? [];

  return (
    <>
      <Show when={runs()?.length === 0}>
        <Empty
          icon={ChartBar}
          title={t`No runs yet`}
          text={t`Run a suite to see how often each variant gets it right.`}
        >
          <Button onClick={() => setTab("setup")}>{t`Set up a run`}</Button>
        </Empty>
      </Show>
      <Show when={run()?.id} keyed>
        {(_id) => (
          <RunResults run={run()!} earlier={earlier()}>
            <select
              class="run-choice"
              aria-label={t`Shown run`}
              onChange={(event) => setChosenRunId(event.currentTarget.value)}
            >
              <For each={runs()} keyed={(it) => it.id}>
                {(it) => (
                  <option value={it().id} selected={it().id === run()?.id}>
                    {runName(it())}
                  </option>
                )}
              </For>
            </select>
          </RunResults>
        )}
      </Show>
    </>
  );
}
