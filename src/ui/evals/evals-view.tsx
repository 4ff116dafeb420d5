import { createMemo, Match, Show, Switch } from "solid-js";
import { worker } from "../../worker/client.ts";
import "../compare/variants.css";
import { t } from "../i18n/index.ts";
import { Tabs } from "../kit/tabs.tsx";
import { createQuery } from "../kit/query.ts";
import { CaseList } from "./case-list.tsx";
import "./evals.css";
import { RunList } from "./run-list.tsx";
import { RunSetup } from "./run-setup.tsx";
import { chosenSuiteId, revision, setTab, tab } from "./state.ts";
import { SuiteBar } from "./suite-bar.tsx";

export default function EvalsView() {
  const suites = createQuery(revision, () => worker.evals.suites());
  const entry = createMemo(() => suites()?.find(({ id }) => id === chosenSuiteId()) ?? suites()?.[0]);
  return (
    <Show when={entry()}>
      {(suite) => (
        <div class="workbench stack">
          <SuiteBar suites={suites() ?? []} suite={suite()} />
          <Tabs
            label={t`Evaluate`}
            tabs={[
              { value: "cases", label: t`Cases` },
              { value: "setup", label: t`New run` },
              { value: "results", label: t`Results` },
            ]}
            value={tab()}
            onChange={setTab}
          >
            <Switch>
              <Match when={tab() === "cases"}>
                <CaseList entry={suite()} />
              </Match>
              <Match when={tab() === "setup"}>
                <RunSetup entry={suite()} />
              </Match>
              <Match when={tab() === "results"}>
                <RunList entry={suite()} />
              </Match>
            </Switch>
          </Tabs>
        </div>
      )}
    </Show>
  );
}
