import { createMemo, createSignal, For, Show } from "solid-js";
import type { Breakdown, Share } from "../../analysis/breakdown.ts";
import type { Category } from "../../analysis/passages.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { categoryLabel, percent, tokenLabel } from "./labels.ts";

const FIRST_TOOLS = 8;

/** A prompt's tokens side by side, each tool a segment of its own. `scale` is what the full width stands for. */
export function TokenBar(props: { breakdown: Breakdown; scale?: number }) {
  const title = (share: Share) =>
    `${share.tool ?? categoryLabel(share.category)}: ${tokenLabel(share.tokens, true)}`;
  return (
    <div class="token-bar" aria-hidden="true">
      <For each={props.breakdown.shares} keyed={false}>
        {(share) => (
          <span
            data-category={share().category}
            title={title(share())}
            style={{ width: percent(share().tokens, props.scale ?? props.breakdown.total) }}
          />
        )}
      </For>
    </div>
  );
}

export function byCategory({ shares }: Breakdown): Share[] {
  const sums = new Map<Category, number>();
  for (const { category, tokens } of shares) sums.set(category, (sums.get(category) ?? 0) + tokens);
  return [...sums].map(([category, tokens]) => ({ category, tokens }));
}

/** The bar's legend, with its figures. */
export function TokenTable(props: { breakdown: Breakdown; eachTool?: boolean }) {
  const [all, setAll] = createSignal(false);
  const tools = createMemo(() =>
    props.eachTool ? props.breakdown.shares.filter((share) => share.tool !== undefined) : [],
  );
  const rows = () =>
    byCategory(props.breakdown).flatMap((sum) =>
      sum.category === "tool" ? [sum, ...tools().slice(0, all() ? undefined : FIRST_TOOLS)] : [sum],
    );
  return (
    <>
      <table class="inspector-table" aria-label={t`Where the prompt's tokens go`}>
        <tbody>
          <For each={rows()} keyed={false}>
            {(row) => (
              <tr class={{ "inspector-subrow": row().tool !== undefined }}>
                <th scope="row">
                  <Show when={row().tool === undefined} fallback={<span class="mono">{row().tool}</span>}>
                    <span class="token-swatch" data-category={row().category} />
                    {categoryLabel(row().category)}
                  </Show>
                </th>
                <td>{tokenLabel(row().tokens, true)}</td>
                <td class="muted">{Math.round((100 * row().tokens) / props.breakdown.total)}%</td>
              </tr>
            )}
          </For>
        </tbody>
      </table>
      <Show when={tools().length > FIRST_TOOLS && !all()}>
        <Button small onClick={() => setAll(true)}>{t`List all ${tools().length} tools`}</Button>
      </Show>
    </>
  );
}
