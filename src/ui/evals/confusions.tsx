import { createMemo, For, Show } from "solid-js";
import type { Report } from "../../evals/report.ts";
import { t, translate } from "../i18n/index.ts";
import { createPaging } from "../kit/paging.tsx";

/** Which tool was chosen in place of which, and how often under each variant. */
export function Confusions(props: { results: Report["results"] }) {
  const pairs = createMemo(() => {
    const rows = new Map<string, { expected?: string; got?: string; counts: number[] }>();
    for (const [index, { confusions }] of props.results.entries()) {
      for (const { expected, got, count } of confusions) {
        const key = JSON.stringify([expected, got]);
        const { counts } = rows.get(key) ?? { counts: props.results.map(() => 0) };
        rows.set(key, { expected, got, counts: counts.with(index, count) });
      }
    }
    return [...rows.values()].sort((a, b) => Math.max(...b.counts) - Math.max(...a.counts));
  });
  const { rows, More } = createPaging(pairs);
  const Tool = (tool: { key?: string }) => (
    <td class={tool.key ? "mono" : "muted"}>{tool.key ?? t`No call`}</td>
  );
  return (
    <Show when={pairs().length > 0}>
      <section class="stack snug">
        <h3>{t`Confused tools`}</h3>
        <div class="table-scroll" tabindex="0">
          <table class="eval-table confusions" aria-label={t`Confused tools`}>
            <thead>
              <tr>
                <th>{t`Expected`}</th>
                <th>{t`Got`}</th>
                <For each={props.results} keyed={false}>
                  {(result) => <th>{translate(result().label)}</th>}
                </For>
              </tr>
            </thead>
            <tbody>
              <For each={rows()} keyed={false}>
                {(row) => (
                  <tr>
                    <Tool key={row().expected} />
                    <Tool key={row().got} />
                    <For each={row().counts} keyed={false}>
                      {(count) => <td class={["numeric", { muted: count() === 0 }]}>{count()}</td>}
                    </For>
                  </tr>
                )}
              </For>
            </tbody>
          </table>
        </div>
        <More />
      </section>
    </Show>
  );
}
