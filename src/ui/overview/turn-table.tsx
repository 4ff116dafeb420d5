import { MessageSquareText } from "lucide";
import { createEffect, createMemo, createSignal, For, onSettled, Show } from "solid-js";
import type { TurnRow } from "../../worker/overview/views.ts";
import { t, translate } from "../i18n/index.ts";
import { SEVERITY_ICONS, SEVERITY_TONES, tokenLabel } from "../inspector/labels.ts";
import { IconButton } from "../kit/button.tsx";
import { Icon } from "../kit/icon.tsx";
import { selectedTurnId, selectTurn } from "../state/layout.ts";
import { showMessage } from "../state/navigate.ts";
import { OUTCOMES, shareLabel, timeLabel } from "./labels.ts";

const TABLE_ID = "turn-table";
const ROW_HEIGHT = 28;
/** Rows drawn beyond each edge of what is in sight. */
const MARGIN = 10;

const elementId = ({ number }: TurnRow) => `turn-row-${number}`;

export function focusTable(): void {
  document.getElementById(TABLE_ID)?.focus();
}

/** Only the rows near what is in sight are on the page. The table keeps the focus, and names its active row. */
export function TurnTable(props: { rows: TurnRow[]; onInspect: (row: TurnRow) => void }) {
  let table!: HTMLDivElement;
  const [sight, setSight] = createSignal({ first: 0, count: 0 });
  const from = createMemo(() =>
    Math.max(0, Math.min(sight().first, props.rows.length - sight().count) - MARGIN),
  );
  const drawn = createMemo(() => props.rows.slice(from(), from() + sight().count + 2 * MARGIN));
  const selected = createMemo(() => props.rows.findIndex(({ messageId }) => messageId === selectedTurnId()));
  const active = () => drawn()[selected() - from()];

  function measure(): void {
    setSight({
      first: Math.floor(table.scrollTop / ROW_HEIGHT),
      count: Math.ceil(table.clientHeight / ROW_HEIGHT),
    });
  }

  /** A neighbour comes in at the edge, and a row from afar in the middle. The heading covers one row. */
  function bringIntoSight(index: number): void {
    const [top, room] = [index * ROW_HEIGHT, table.clientHeight - 2 * ROW_HEIGHT];
    const nearest = Math.min(top, Math.max(table.scrollTop, top - room));
    table.scrollTop = Math.abs(nearest - table.scrollTop) > 2 * ROW_HEIGHT ? top - room / 2 : nearest;
  }

  onSettled(() => {
    const sizes = new ResizeObserver(measure);
    sizes.observe(table);
    table.focus({ preventScroll: true });
    return () => sizes.disconnect();
  });
  createEffect(selected, (index) => {
    if (index >= 0) bringIntoSight(index);
  });
  // Whoever is at the end stays there as turns are added.
  createEffect(
    () => ({ count: props.rows.length, rows: props.rows, isFree: selected() < 0 }),
    (now, before) => {
      if (!before || !now.isFree || now.count <= before.count) return;
      const grew = now.rows[before.count - 1]?.messageId === before.rows.at(-1)?.messageId;
      const wasAtEnd = table.scrollTop + table.clientHeight >= before.count * ROW_HEIGHT;
      if (grew && wasAtEnd && before.count > 0) table.scrollTop = table.scrollHeight;
    },
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const at = selected();
    const page = Math.max(1, sight().count - 2);
    const targets: Record<string, number> = {
      ArrowDown: at < 0 ? sight().first : at + 1,
      ArrowUp: at < 0 ? sight().first : at - 1,
      PageDown: at + page,
      PageUp: at - page,
      Home: 0,
      End: Infinity,
    };
    const [target, row] = [targets[event.key], props.rows[at]];
    if (target !== undefined)
      selectTurn(props.rows[Math.max(0, Math.min(target, props.rows.length - 1))]?.messageId);
    else if (row && event.key === "Enter") props.onInspect(row);
    else if (row && event.key.toLowerCase() === "c") showMessage(row.messageId);
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={table}
      id={TABLE_ID}
      class="turn-table numeric"
      style={{ "--row": `${ROW_HEIGHT}px` }}
      role="grid"
      tabindex="0"
      aria-label={t`Turns of the run`}
      aria-rowcount={props.rows.length + 1}
      aria-activedescendant={active() && elementId(active()!)}
      onScroll={measure}
      onKeyDown={onKeyDown}
    >
      <div class="turn-row turn-heading" role="row" aria-rowindex={1}>
        <span role="columnheader" class="figure">{t`Turn`}</span>
        <span role="columnheader" class="turn-outcome">
          <span>{t`Outcome`}</span>
        </span>
        <span role="columnheader">{t`Calls or answer`}</span>
        <span role="columnheader" class="figure">{t`Tokens in`}</span>
        <span role="columnheader" class="figure optional">{t`Out`}</span>
        <span role="columnheader" class="figure optional">{t`Cached`}</span>
        <span role="columnheader" class="figure optional">{t`Time`}</span>
        <span role="columnheader" class="turn-row-findings">
          <span class="truncate">{t`Findings`}</span>
        </span>
        <span role="columnheader">
          <span class="sr-only">{t`Show in the chat`}</span>
        </span>
      </div>
      <div
        role="rowgroup"
        style={{ height: `${props.rows.length * ROW_HEIGHT}px`, "padding-top": `${from() * ROW_HEIGHT}px` }}
      >
        <For each={drawn()} keyed={(row) => row.messageId}>
          {(row, index) => (
            <Row
              row={row()}
              index={from() + index()}
              selected={from() + index() === selected()}
              onInspect={() => props.onInspect(row())}
            />
          )}
        </For>
      </div>
    </div>
  );
}

function Row(props: { row: TurnRow; index: number; selected: boolean; onInspect: () => void }) {
  const tokens = () => props.row.tokens;
  const outcome = () => OUTCOMES[props.row.outcome];
  const cachedShare = () => {
    const { cacheReadTokens, inputTokens } = tokens();
    return cacheReadTokens === undefined ? undefined : cacheReadTokens / (inputTokens || 1);
  };
  const titles = () => props.row.findings.map(({ title }) => translate(title));
  return (
    <div
      id={elementId(props.row)}
      class={["turn-row", { problem: props.row.isProblem, asked: props.row.asked !== undefined }]}
      role="row"
      aria-rowindex={props.index + 2}
      aria-selected={props.selected ? "true" : "false"}
      onClick={() => props.onInspect()}
    >
      <span
        role="gridcell"
        class="figure muted"
        title={props.row.asked && t`After the message: ${props.row.asked}`}
      >
        {props.row.number}
      </span>
      <span role="gridcell" class="turn-outcome" data-tone={outcome()[1]} title={outcome()[0]()}>
        <span class="truncate">{outcome()[0]()}</span>
      </span>
      <span role="gridcell" class="truncate">
        <Show when={props.row.calls.length > 1}>
          <span class="turn-call-count">{props.row.calls.length}</span>
        </Show>
        <For each={props.row.calls} keyed={false} fallback={translate(props.row.text)}>
          {(call) => (
            <span class="turn-call mono">
              <b>{call().tool}</b> {call().input}{" "}
            </span>
          )}
        </For>
      </span>
      <span role="gridcell" class="figure">
        {tokenLabel(tokens().inputTokens, tokens().estimated)}
      </span>
      <span role="gridcell" class="figure optional">
        {tokenLabel(tokens().outputTokens, tokens().estimated)}
      </span>
      <span role="gridcell" class="figure optional">
        {shareLabel(cachedShare())}
      </span>
      <span role="gridcell" class="figure optional">
        {timeLabel(props.row.time)}
      </span>
      <span role="gridcell" class="turn-row-findings" title={titles().join("\n")}>
        <Show when={props.row.findings[0]}>
          {(first) => (
            <span class="row" data-tone={first().repeated ? "neutral" : SEVERITY_TONES[first().severity]}>
              <Icon icon={SEVERITY_ICONS[first().severity]} size={13} />
              <span class="truncate">{titles()[0]}</span>
              {titles().length > 1 && <span>+{titles().length - 1}</span>}
            </span>
          )}
        </Show>
      </span>
      <span role="gridcell">
        <IconButton
          small
          tabindex="-1"
          icon={MessageSquareText}
          label={t`Show in the chat`}
          title={`${t`Show in the chat`} (C)`}
          onClick={(event) => {
            event.stopPropagation();
            showMessage(props.row.messageId);
          }}
        />
      </span>
    </div>
  );
}
