import { For } from "solid-js";
import type { Report } from "../../evals/report.ts";
import type { FailureKind } from "../../evals/score.ts";
import { t, translate } from "../i18n/index.ts";
import { tokenLabel } from "../inspector/labels.ts";
import { formatDuration } from "../kit/format.ts";
import { FAILURE_NAMES, percent } from "./names.ts";

type Result = Report["results"][number];

interface Row {
  name: string;
  cell: (result: Result) => string | number;
  /** It is a part of the row above. */
  nested?: boolean;
}

function rowsOf(results: Result[]): Row[] {
  const count = (kind: FailureKind) => results.reduce((sum, { failures }) => sum + (failures[kind] ?? 0), 0);
  const kinds = (Object.keys(FAILURE_NAMES) as FailureKind[])
    .filter(count)
    .sort((a, b) => count(b) - count(a));
  return [
    { name: t`Passed`, cell: ({ passed, total }) => `${passed} / ${total}` },
    { name: t`95% interval`, cell: ({ interval }) => interval.map(percent).join(" – "), nested: true },
    { name: t`Right at once`, cell: ({ atOnce }) => atOnce, nested: true },
    { name: t`Right after repair`, cell: ({ afterRepair }) => afterRepair, nested: true },
    { name: t`Failed`, cell: ({ passed, total }) => total - passed },
    ...kinds.map((kind): Row => ({
      name: FAILURE_NAMES[kind](),
      cell: ({ failures }) => failures[kind] ?? 0,
      nested: true,
    })),
    { name: t`Constrained by a grammar`, cell: ({ constrainedTrials }) => constrainedTrials },
    { name: t`Endpoint errors`, cell: ({ errors }) => errors },
    {
      name: results.some(({ estimated }) => estimated)
        ? t`Mean tokens in / out (~ is an estimate)`
        : t`Mean tokens in / out`,
      cell: (result) =>
        [result.inputTokens, result.outputTokens]
          .map((tokens) => tokenLabel(tokens, result.estimated))
          .join(" / "),
    },
    { name: t`Mean time`, cell: ({ ms }) => formatDuration(ms) },
  ];
}

export function SummaryTable(props: { results: Result[] }) {
  return (
    <div class="table-scroll" tabindex="0">
      <table class="eval-table summary-table" aria-label={t`Summary`}>
        <thead>
          <tr>
            <th>
              <span class="sr-only">{t`Summary`}</span>
            </th>
            <For each={props.results} keyed={false}>
              {(result) => <th>{translate(result().label)}</th>}
            </For>
          </tr>
        </thead>
        <tbody>
          <For each={rowsOf(props.results)} keyed={false}>
            {(row) => (
              <tr class={{ nested: row().nested === true }}>
                <th scope="row">{row().name}</th>
                <For each={props.results} keyed={false}>
                  {(result) => <td>{row().cell(result())}</td>}
                </For>
              </tr>
            )}
          </For>
        </tbody>
      </table>
    </div>
  );
}
