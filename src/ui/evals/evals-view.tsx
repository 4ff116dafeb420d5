import { createMemo, Show } from "solid-js";
import { Dynamic } from "@solidjs/web";
import { worker } from "../../worker/client.ts";
import { ImprovePanel } from "../experiments/improve-panel.tsx";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { createQuery } from "../kit/query.ts";
import { Tabs } from "../kit/tabs.tsx";
import { CaseList } from "./case-list.tsx";
import { runName } from "./names.ts";
import { RunList } from "./run-list.tsx";
import { RunSetup } from "./run-setup.tsx";
import { activity, chosenSuiteId, revision, setChosenRunId, setTab, tab } from "./state.ts";
import { SuiteBar } from "./suite-bar.tsx";
import "../compare/variants.css";
import "./evals.css";

const PANELS = { cases: CaseList, setup: RunSetup, results: RunList, improve: ImprovePanel };

export default function EvalsView() {
  const suites = createQuery(revision, () => worker.evals.suites());
  const entry = createMemo(() => suites()?.find(({ id }) => id === chosenSuiteId()) ?? suites()?.[0]);
  const unfinished = createQuery(
    () => [revision(), tab(), tab() !== "results" && activity()],
    () => worker.evals.unfinishedRun(),
  );
  return (
    <Show when={entry()}>
      {(suite) => (
        <div class="workbench stack">
          <SuiteBar suites={suites() ?? []} suite={suite()} />
          <Show when={tab() !== "results" && unfinished()}>
            {(run) => (
              <Callout>
                <div class="row wrap">
                  <p class="grow">{t`A run has not finished: ${runName(run())}`}</p>
                  <Button
                    small
                    onClick={() => {
                      setChosenRunId(run().id);
                      setTab("results");
                    }}
                  >{t`Show the run`}</Button>
                </div>
              </Callout>
            )}
          </Show>
          <Tabs
            label={t`Evaluate`}
            tabs={[
              { value: "cases", label: t`Cases` },
              { value: "setup", label: t`New run` },
              { value: "results", label: t`Results` },
              { value: "improve", label: t`Improve` },
            ]}
            value={tab()}
            onChange={setTab}
          >
            <Dynamic component={PANELS[tab()]} entry={suite()} />
          </Tabs>
        </div>
      )}
    </Show>
  );
}
