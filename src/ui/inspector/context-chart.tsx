import { createMemo, For, Show } from "solid-js";
import type { TurnCost } from "../../worker/inspector/views.ts";
import { t } from "../i18n/index.ts";
import { formatCompact, formatCount } from "../kit/format.ts";
import { selectTurn } from "../state/layout.ts";
import { percent, tokenLabel } from "./labels.ts";
import { byCategory } from "./token-bar.tsx";

/** A limit further above the prompts than this would flatten them, so it is named and not drawn. */
const MOST_HEADROOM = 8;

/** A column for each turn's prompt, against the model's limit. The header's buttons are its keyboard. */
export function ContextChart(props: { turns: TurnCost[]; chosen: TurnCost | undefined }) {
  const peak = createMemo(() => props.turns.reduce((most, turn) => Math.max(most, turn.tokens), 1));
  const limit = () => (props.chosen ?? props.turns.at(-1))?.contextLimit;
  const drawnLimit = createMemo(() =>
    (limit() ?? Infinity) <= peak() * MOST_HEADROOM ? limit() : undefined,
  );
  const top = createMemo(() => Math.max(peak(), drawnLimit() ?? 0));
  const summary = () => {
    const most = limit();
    return most === undefined
      ? t`The largest prompt has ${formatCount(peak())} tokens. The model's limit is not known; you can give it in the settings.`
      : t`The largest prompt has ${formatCount(peak())} tokens, ${Math.round((100 * peak()) / most)}% of the limit of ${formatCount(most)}.`;
  };
  const title = (turn: TurnCost) =>
    [t`Turn ${turn.number}`, tokenLabel(turn.tokens, !turn.reported), turn.compacted && t`compacted`]
      .filter(Boolean)
      .join(" · ");

  return (
    <figure class="stack tight">
      <div class="context-chart muted numeric" aria-hidden="true">
        <div class="context-axis">
          <span>{formatCompact(top())}</span>
          <span>0</span>
        </div>
        <div class={["context-plot", { dense: props.turns.length > 40 }]}>
          <Show when={drawnLimit()}>
            {(tokens) => (
              <div class="context-limit" style={{ bottom: percent(tokens(), top()) }}>
                <span>{t`limit`}</span>
              </div>
            )}
          </Show>
          <For each={props.turns} keyed={false}>
            {(turn) => (
              <div
                class={["context-column", { chosen: turn() === props.chosen, compacted: turn().compacted }]}
                title={title(turn())}
                onClick={() => selectTurn(turn().messageId)}
              >
                <Show
                  when={turn().breakdown}
                  fallback={<span style={{ height: percent(turn().tokens, top()) }} />}
                >
                  {(breakdown) => (
                    <For each={byCategory(breakdown())} keyed={false}>
                      {(share) => (
                        <span
                          data-category={share().category}
                          style={{ height: percent(share().tokens, top()) }}
                        />
                      )}
                    </For>
                  )}
                </Show>
                <Show when={props.turns.length <= 12 || turn() === props.chosen}>
                  <small>{turn().number}</small>
                </Show>
              </div>
            )}
          </For>
        </div>
      </div>
      <figcaption class="hint">{summary()}</figcaption>
    </figure>
  );
}
