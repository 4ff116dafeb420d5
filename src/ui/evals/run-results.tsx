import { createMemo, createSignal, For, Show } from "solid-js";
import type { JSX } from "@solidjs/web";
import { Download, Scale, Trash2, WandSparkles } from "lucide";
import type { Report } from "../../evals/report.ts";
import type { Verdict } from "../../evals/summarize.ts";
import { worker } from "../../worker/client.ts";
import type { StoredRun } from "../../worker/evals/run-store.ts";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button, IconButton } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { Field } from "../kit/field.tsx";
import { Menu } from "../kit/menu.tsx";
import { createQuery } from "../kit/query.ts";
import { saveFile } from "../transfer/save-file.ts";
import { Confusions } from "./confusions.tsx";
import { DriftNotice } from "./drift-notice.tsx";
import { Matrix } from "./matrix.tsx";
import { runName } from "./names.ts";
import { RateChart } from "./rate-chart.tsx";
import { RunProgress } from "./run-progress.tsx";
import { activity, chooseSuite, createReport, openImprove, refresh } from "./state.ts";
import { SummaryTable } from "./summary-table.tsx";
import { WinnerCard } from "./winner-card.tsx";

/** `children` start its toolbar. */
export function RunResults(props: { run: StoredRun; earlier: StoredRun[]; children: JSX.Element }) {
  const [deleting, setDeleting] = createSignal(false);
  const state = createMemo(() => activity()?.[props.run.id]);
  const report = createReport(() => props.run.id);
  const isJudged = ({ results, cases }: Report) =>
    results.every(({ total, errors }) => total > 0 && total + errors === cases.length * props.run.repeats);

  async function improve() {
    const { suiteId, id } = props.run;
    const { variant } = await worker.evals.winner(id);
    chooseSuite(suiteId);
    openImprove(variant);
  }

  return (
    <div class="stack run-results">
      <div class="row wrap">
        {props.children}
        <Show when={report()?.results.some(({ passed, total }) => passed < total) && !state()?.progress}>
          <Button icon={WandSparkles} onClick={improve}>{t`Look for a better wording`}</Button>
        </Show>
        <Menu
          icon={Download}
          label={t`Download`}
          items={(["json", "csv", "xml"] as const).map((format) => ({
            label: format === "xml" ? "JUnit" : format.toUpperCase(),
            onSelect: () => saveFile({ format: "results", id: props.run.id, as: format }),
          }))}
        />
        <IconButton icon={Trash2} label={t`Delete the run`} onClick={() => setDeleting(true)} />
      </div>
      <DriftNotice run={props.run} />
      <RunProgress run={props.run} report={report()} />
      <Show when={report()}>
        {(shown) => (
          <>
            {/* No verdict during the run: stopping as soon as one looks clear would give more than 5% false ones. */}
            <Show when={!state()?.progress && !state()?.isElsewhere}>
              <Verdicts verdicts={shown().verdicts} />
            </Show>
            <div class={["run-overview row wrap", { many: shown().results.length > 3 }]}>
              <RateChart results={shown().results} />
              <SummaryTable results={shown().results} />
            </div>
            <Show when={isJudged(shown()) && !state()?.progress}>
              <WinnerCard run={props.run} />
            </Show>
            <Confusions results={shown().results} />
            <Show when={props.earlier.length > 0 && !state()?.progress}>
              <Regressions runId={props.run.id} earlier={props.earlier} />
            </Show>
            <Matrix runId={props.run.id} report={shown()} compact={props.run.repeats > 1} />
          </>
        )}
      </Show>
      <Show when={deleting()}>
        <Dialog
          title={t`Delete the run`}
          onClose={() => setDeleting(false)}
          footer={
            <Button
              variant="danger"
              onClick={() => worker.evals.removeRun(props.run.id).then(refresh)}
            >{t`Delete`}</Button>
          }
        >
          <p>{t`Its results and recorded requests will be gone for good.`}</p>
        </Dialog>
      </Show>
    </div>
  );
}

/** Several that find no difference are folded into one. */
function Verdicts(props: { verdicts: Verdict[] }) {
  const unclear = () => props.verdicts.filter(({ clear }) => !clear);
  const isFolded = () => unclear().length > 1;
  return (
    <>
      <For each={props.verdicts.filter(({ clear }) => clear || !isFolded())} keyed={false}>
        {(verdict) => (
          <Callout icon={Scale} tone={verdict().clear ? "accent" : "neutral"} role="status">
            {translate(verdict().sentence)}
          </Callout>
        )}
      </For>
      <Show when={isFolded()}>
        <Callout icon={Scale} tone="neutral" role="status">
          <Disclosure summary={t`${unclear().length} variants show no clear difference from the first.`}>
            <For each={unclear()} keyed={false}>
              {(verdict) => <p>{translate(verdict().sentence)}</p>}
            </For>
          </Disclosure>
        </Callout>
      </Show>
    </>
  );
}

function Regressions(props: { runId: string; earlier: StoredRun[] }) {
  const [chosen, setChosen] = createSignal<string>();
  const changes = createQuery(
    () => [props.runId, chosen() ?? props.earlier[0]?.id ?? props.runId] as const,
    (ids) => worker.evals.changes(...ids),
  );
  return (
    <section class="card stack" aria-label={t`Against an earlier run`}>
      <Field label={t`Against an earlier run`}>
        <select class="run-choice" onChange={(event) => setChosen(event.currentTarget.value)}>
          <For each={props.earlier} keyed={(run) => run.id}>
            {(run) => <option value={run().id}>{runName(run())}</option>}
          </For>
        </select>
      </Field>
      <For each={changes()} keyed={false}>
        {(change) => (
          <div class="stack tight">
            <strong>
              {change().label === change().earlierLabel
                ? change().label
                : `${change().earlierLabel} → ${change().label}`}
            </strong>
            <p class="muted">{translate(change().sentence)}</p>
            <Show when={change().worse.length > 0}>
              <p>
                <Badge tone="danger">{t`Worse`}</Badge> <span class="mono">{change().worse.join(", ")}</span>
              </p>
            </Show>
            <Show when={change().better.length > 0}>
              <p>
                <Badge tone="success">{t`Better`}</Badge>{" "}
                <span class="mono">{change().better.join(", ")}</span>
              </p>
            </Show>
          </div>
        )}
      </For>
    </section>
  );
}
