import { Check, type IconNode, Unplug, Wrench, X } from "lucide";
import { createMemo, createSignal, For, Show } from "solid-js";
import type { Report } from "../../evals/report.ts";
import type { Trial } from "../../evals/run-suite.ts";
import { worker } from "../../worker/client.ts";
import { t, translate } from "../i18n/index.ts";
import { Icon } from "../kit/icon.tsx";
import { createPaging } from "../kit/paging.tsx";
import { Segmented } from "../kit/segmented.tsx";
import { reportFailure } from "../kit/toast.ts";
import { openPanel } from "../state/layout.ts";
import { showConversation } from "../state/navigate.ts";
import { describeTrial } from "./names.ts";

const ICONS: Record<Trial["outcome"], IconNode> = {
  passed: Check,
  repaired: Wrench,
  failed: X,
  error: Unplug,
};

const failures = (cell: Trial[]) => cell.filter(({ outcome }) => outcome === "failed").length;

function firstDetail(cell: Trial[]): string | undefined {
  const failed = cell.find((trial) => trial.outcome === "failed");
  return failed && translate(failed.detail);
}

/** Each takes a case's trials by variant. */
const FILTERS = {
  all: () => true,
  failing: (cells: Trial[][]) => cells.some(failures),
  differing: (cells: Trial[][]) => new Set(cells.filter((cell) => cell.length > 0).map(failures)).size > 1,
};

const [filter, setFilter] = createSignal<keyof typeof FILTERS>("all");

/** Cases by variants. With repeats it is `compact`: an icon for each trial. */
export function Matrix(props: { runId: string; report: Report; compact: boolean }) {
  const filtered = createMemo(() => {
    const { cases, questions, results, trials } = props.report;
    const all = cases.map((id, at) => ({
      id,
      question: questions?.[at],
      cells: results.map((): Trial[] => []),
    }));
    for (const trial of trials) all[trial.case]?.cells[trial.variant]?.push(trial);
    return all.filter(({ cells }) => FILTERS[filter()](cells));
  });
  const { rows, More } = createPaging(filtered);

  async function open(trial: Trial) {
    showConversation(await worker.evals.openTrial(props.runId, trial));
    openPanel("inspector");
  }

  return (
    <div class="stack">
      <div class="row wrap">
        <Segmented
          label={t`Cases`}
          options={[
            { value: "all", label: t`All` },
            { value: "failing", label: t`With failures` },
            { value: "differing", label: t`Variants differ` },
          ]}
          value={filter()}
          onChange={setFilter}
        />
        <p class="hint">
          {filtered().length > 0 ? t`A cell opens its conversation and wire.` : t`No case is like that.`}
        </p>
      </div>
      <div class="table-scroll">
        <table class="eval-table matrix" aria-label={t`Cases`}>
          <thead>
            <tr>
              <th>{t`Case`}</th>
              <For each={props.report.results} keyed={false}>
                {(result) => <th>{translate(result().label)}</th>}
              </For>
            </tr>
          </thead>
          <tbody>
            <For each={rows()} keyed={(row) => row.id}>
              {(row) => (
                <tr>
                  <th scope="row" title={row().question}>
                    <div class="case-question">{row().question}</div>
                    <div class="mono truncate hint">{row().id}</div>
                  </th>
                  <For each={row().cells} keyed={false}>
                    {(cell) => (
                      <td>
                        <For each={cell()} keyed={false}>
                          {(trial) => (
                            <TrialButton
                              trial={trial()}
                              compact={props.compact}
                              onOpen={() => void open(trial()).catch(reportFailure)}
                            />
                          )}
                        </For>
                        <p class="trial-detail">{firstDetail(cell())}</p>
                      </td>
                    )}
                  </For>
                </tr>
              )}
            </For>
          </tbody>
        </table>
      </div>
      <More />
    </div>
  );
}

function TrialButton(props: { trial: Trial; compact: boolean; onOpen: () => void }) {
  const told = createMemo(() => describeTrial(props.trial));
  return (
    <button
      type="button"
      class="trial"
      data-tone={told().tone}
      aria-label={told().name}
      title={told().detail ?? told().name}
      onClick={() => props.onOpen()}
    >
      <Icon icon={ICONS[props.trial.outcome]} size={13} />
      <Show when={!props.compact}>
        <span class="truncate">{told().name}</span>
      </Show>
    </button>
  );
}
